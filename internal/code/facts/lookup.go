package facts

import (
	"slices"
	"sync"
)

// lookup has the tables that spare each question a walk over all of a file's definitions.
// They are built on first use.
type lookup struct {
	linesOnce, namesOnce sync.Once
	lines                []lineFacts
	names                map[string][]int
}

// Complete lets a file keep what it works out. Once it has been asked, its definitions must not change.
func Complete(f File) *File {
	f.lookup = &lookup{}
	return &f
}

func (f *File) tables() *lookup {
	if f.lookup == nil {
		return &lookup{}
	}
	return f.lookup
}

// lineFacts is what holds one line; -1 is no definition.
type lineFacts struct {
	innermost, component int32
	inTest               bool
}

var bareLine = lineFacts{innermost: -1, component: -1}

func (f *File) line(number int) lineFacts {
	t := f.tables()
	t.linesOnce.Do(func() { t.lines = f.tabulateLines() })
	if number < 1 || number >= len(t.lines) {
		return bareLine
	}
	return t.lines[number]
}

func (f *File) tabulateLines() []lineFacts {
	last := 0
	for i := range f.Definitions {
		last = max(last, f.Definitions[i].Span.End, f.Definitions[i].Doc.End)
	}
	lines := slices.Repeat([]lineFacts{bareLine}, last+1)
	for i := range f.Definitions {
		d := &f.Definitions[i]
		for _, span := range []Span{d.Span, d.Doc} {
			for n := max(span.Start, 1); n <= span.End && !d.Is(Assigned); n++ {
				// Members that share the line of their owner's name do not take it over.
				if held := lines[n].innermost; held < 0 || f.Definitions[held].Line != n {
					lines[n].innermost = int32(i)
				}
			}
		}
		for n := max(d.Span.Start, 1); n <= d.Span.End; n++ {
			lines[n].inTest = lines[n].inTest || d.Kind == TestCase || d.Is(Test)
			if d.Is(Component) && lines[n].component < 0 {
				lines[n].component = int32(i)
			}
		}
	}
	return lines
}

// DefinitionAt returns the innermost definition whose span or doc holds the
// line, or -1. A field that a method's statement makes belongs to the method.
func (f *File) DefinitionAt(line int) int { return int(f.line(line).innermost) }

// InTest reports whether the line is in a test, which may live in the file that it tests.
func (f *File) InTest(line int) bool { return f.line(line).inTest }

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
	if component := f.line(line).component; component >= 0 && (unit < 0 || !f.Definitions[unit].Kind.Callable()) {
		return int(component)
	}
	return unit
}

// DefinitionsNamed lists the indexes of the definitions of a name, at any depth. The caller must not change the list.
func (f *File) DefinitionsNamed(name string) []int {
	t := f.tables()
	t.namesOnce.Do(func() {
		t.names = make(map[string][]int, len(f.Definitions))
		for i := range f.Definitions {
			t.names[f.Definitions[i].Name] = append(t.names[f.Definitions[i].Name], i)
		}
	})
	return t.names[name]
}

// StandsAlone reports whether a definition, or another of its name beside it, is more than a declaration or Derived.
func (f *File) StandsAlone(index int) bool {
	d := &f.Definitions[index]
	return slices.ContainsFunc(f.DefinitionsNamed(d.Name), func(i int) bool {
		other := &f.Definitions[i]
		return other.Parent == d.Parent && other.Owner == d.Owner && !other.Is(Declaration|Derived)
	})
}
