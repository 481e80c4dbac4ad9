package facts

// UnitAt is the definition that a reader would say a line is in, or -1: the innermost
// test case, else the outermost function, else the innermost definition. The file may be nil.
func (f *File) UnitAt(line int) int {
	if f == nil {
		return -1
	}
	unit := f.DefinitionAt(line)
	for i := unit; i >= 0; i = f.Definitions[i].Parent {
		switch kind := f.Definitions[i].Kind; {
		case kind == TestCase:
			return i
		case kind.Callable():
			unit = i
		}
	}
	return unit
}

// Outlined lists the definitions that make up a file's outline: all but those inside a function.
func (f *File) Outlined() []int {
	var outlined []int
	hidden := make([]bool, len(f.Definitions))
	for i, def := range f.Definitions {
		if def.Parent >= 0 {
			parent := f.Definitions[def.Parent].Kind
			hidden[i] = hidden[def.Parent] || parent.Callable() || parent == TestCase && def.Kind != TestCase
		}
		if !hidden[i] {
			outlined = append(outlined, i)
		}
	}
	return outlined
}

// Label names a definition for a reader; a test case has only its first line.
func (d *Definition) Label() string {
	if d.Kind == TestCase {
		return ""
	}
	return d.Qualified()
}
