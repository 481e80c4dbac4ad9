// Package facts is what one source file defines, imports and refers to: positions and identifiers, never
// source text or literals. A [File] goes in and a record for the cache comes out, and the other way round.
package facts

import "slices"

// Kind is what a definition defines.
type Kind uint8

// The kinds of definition.
const (
	Function Kind = iota + 1
	Method
	Constructor
	Class     // also structs, records and objects
	Interface // also traits and protocols
	Enum
	Type // aliases and other named types
	Field
	Variable
	Constant
	Module // namespaces, modules and blocks that only group members
	Macro
	TestCase // a test without a name of its own, as in it("adds", ...)
)

var kindNames = [...]string{
	"", "function", "method", "constructor", "class", "interface", "enum", "type", "field", "variable", "constant",
	"module", "macro", "test",
}

func (k Kind) String() string { return kindNames[k] }

// Callable reports whether the kind has parameters and a body.
func (k Kind) Callable() bool { return k == Function || k == Method || k == Constructor }

// IsType reports whether values can be of a definition of this kind.
func (k Kind) IsType() bool { return k == Class || k == Interface || k == Enum || k == Type }

// Span is a range of lines, counted from 1, both ends included. The zero value is no range.
type Span struct{ Start, End int }

// Contains reports whether line lies in the span.
func (s Span) Contains(line int) bool { return s.Start <= line && line <= s.End }

// Len is the number of lines in the span.
func (s Span) Len() int {
	if s.Start == 0 {
		return 0
	}
	return s.End - s.Start + 1
}

// Extent is a range of bytes in the decoded text, the end excluded.
type Extent struct{ From, To int }

// File is all that is known of one file.
type File struct {
	Definitions []Definition // in source order, so a parent precedes its children
	Imports     []Import
	References  []Reference // in source order
	Partial     bool        // a syntax error or a limit hid part of the file
	TestOnly    bool        // the file says that it is compiled only for tests

	Package  string    // the package or namespace that the file declares itself part of
	Bindings []Binding // the names that imports bring in
	Exports  []Binding // what other files can take, in languages that list it
	Exprs    []Expr    // indexed by ExprID

	lookup *lookup // nil until the file is complete
}

// Unread gives the facts of a file of which nothing could be parsed.
func Unread() *File { return &File{Partial: true, Exprs: make([]Expr, 1)} }

// Binding gives a name to a value without defining it.
type Binding struct {
	Name   string // or Wildcard, or WholeModule
	Value  ExprID
	Within int // the module definition that it is made in, or -1
}

// The names of bindings that are not identifiers.
const (
	Wildcard    = "*" // every member of the value, each under its own name
	WholeModule = "=" // the value stands for the module, as with module.exports
)

// Definition is a named piece of a file. Parameters and local variables are
// not definitions; functions and classes inside a function are.
type Definition struct {
	Name      string
	Owner     string // the type or class that it is a member of, wherever that is declared
	Kind      Kind
	Parent    int    // index of the definition around it, or -1
	Line      int    // the line that holds its name
	Span      Span   // all of it, with decorators and without the comment above
	Doc       Span   // its doc comment or docstring
	Signature Extent // from its first keyword to where its body or value starts
	Exported  bool
	Params    []Param // as a caller sees them, so without a receiver

	Flags      Flags
	Type       ExprID   // a callable's result, a variable's value, or a value of the type that this one renames
	Receiver   ExprID   // a value of the type that it adds to, when it is written outside that type
	Bases      []ExprID // a value of each type that it extends, implements or embeds; for a function, what else it is
	TypeParams []ExprID // each an OpTypeParam
}

// Flags are what else is known of a definition.
type Flags uint32

// The flags of a definition.
const (
	Static      Flags = 1 << iota // belongs to its type, not to an instance
	Property                      // a callable that is called by reading it, or a field that has accessors
	Declaration                   // a callable without a body: abstract, an overload or a prototype
	Wrapped                       // a decorator or a declared type may give it other parameters
	Alias                         // another name for Type, not a type of its own
	Open                          // has members that no source declares
	Reopened                      // one of several parts of a type or namespace, perhaps in other files
	Embedded                      // a field that is named after its type
	Assigned                      // a field that is made inside a method
	Provider                      // a function whose result is given to parameters of its name
	Test                          // a test, or code that is compiled only for tests
	Extension                     // its first parameter takes the receiver
	Overriding                    // says that it replaces a member of a base
	Convertible                   // a type that values of other types turn into, and back
	Derived                       // made from another definition of its name, as a setter may be from its getter
	Accessors                     // stands also for the methods that a framework derives from its name
	Singleton                     // a class whose name is also its only instance
	Component                     // stands for its file, which tags refer to; its lines are those of the props
)

// Is reports whether the definition has any of the flags.
func (d *Definition) Is(flags Flags) bool { return d.Flags&flags != 0 }

// FlagIf gives the definition the flags if the condition holds.
func (d *Definition) FlagIf(condition bool, flags Flags) {
	if condition {
		d.Flags |= flags
	}
}

// Qualified is the name with its owner, as in "Cart.Total".
func (d *Definition) Qualified() string {
	if d.Owner == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// Param is one parameter of a callable.
type Param struct {
	Name        string
	Optional    bool
	Variadic    bool // takes the remaining arguments; with KeywordOnly, the remaining named ones
	KeywordOnly bool
	Type        ExprID
}

// Import is one name or module that a file takes from another.
type Import struct {
	Module string // as written: "net/http", "./cart", "..models"
	Name   string // what is taken from the module; empty for the module itself
	Alias  string // the name that it has here, where that differs
	Span   Span
	Flags  ImportFlags
}

// ImportFlags are what else is known of an import.
type ImportFlags uint8

// The flags of an import.
const (
	Submodule ImportFlags = 1 << iota // it makes the file part of the program
	ForTests                          // it is compiled only for tests
)

// Use is how a reference uses its name.
type Use uint8

// The uses of a name.
const (
	Mention Use = iota
	Call
	Imported
)

// Reference is one use of a name that is not a parameter or local variable.
type Reference struct {
	Name string
	Line int
	Use  Use

	Spread bool   // a call whose arguments cannot be counted
	Args   uint16 // a call's positional arguments
	// Extra says more of a call's arguments: it is the OpCall itself, an OpRecord
	// of the named ones, or an OpTuple of a single one that may give several values.
	Extra  ExprID
	Target ExprID // what the name stands for
}

// EachRoot visits every expression that is not part of another.
func (f *File) EachRoot(visit func(*ExprID)) {
	for i := range f.Definitions {
		d := &f.Definitions[i]
		visit(&d.Type)
		visit(&d.Receiver)
		d.Params, d.Bases, d.TypeParams = slices.Clone(d.Params), slices.Clone(d.Bases), slices.Clone(d.TypeParams)
		for j := range d.Params {
			visit(&d.Params[j].Type)
		}
		for _, list := range [][]ExprID{d.Bases, d.TypeParams} {
			for j := range list {
				visit(&list[j])
			}
		}
	}
	for i := range f.References {
		visit(&f.References[i].Target)
		visit(&f.References[i].Extra)
	}
	for _, list := range [][]Binding{f.Bindings, f.Exports} {
		for i := range list {
			visit(&list[i].Value)
		}
	}
}

// At is the span of one line.
func At(line int) Span { return Span{line, line} }

// First is the start of the span.
func (s Span) First(most int) Span { return Span{s.Start, min(s.End, s.Start+most-1)} }

// Around is a line with its neighbours, as far as they lie within the span.
func (s Span) Around(line, reach int) Span {
	return Span{max(line-reach, s.Start), min(line+reach, s.End)}
}

// Spans is a list of spans. Overlaps and Covers need it sorted and separate, as [Merge] leaves it.
type Spans []Span

// Merge sorts spans and joins those that touch.
func Merge(spans []Span) (merged Spans) {
	spans = slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.Len() <= 0 })
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End+1 {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Overlaps reports whether any of the spans shares a line with span.
func (spans Spans) Overlaps(span Span) bool {
	i, _ := slices.BinarySearchFunc(spans, span.Start, func(s Span, line int) int { return s.End - line })
	return i < len(spans) && spans[i].Start <= span.End
}

// Covers reports whether any of the spans holds the line.
func (spans Spans) Covers(line int) bool { return spans.Overlaps(At(line)) }

// Lines counts the lines of all the spans.
func (spans Spans) Lines() (lines int) {
	for _, span := range spans {
		lines += span.Len()
	}
	return lines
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
