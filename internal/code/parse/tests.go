package parse

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// testMarks are the annotations, attributes and decorators by which test frameworks find their tests, in every language.
const testMarks = " Test TestCase TestCaseSource TestMethod DataTestMethod TestFixture TestClass Fact Theory SkippableFact SkippableTheory" +
	" ParameterizedTest RepeatedTest TestFactory TestTemplate BeforeEach AfterEach SpringBootTest RunWith pytest "

// testBases end the names of the classes that tests extend.
var testBases = []string{"TestCase", "::Test", "IntegrationTest", "FunSuite", "FunSpec", "FlatSpec", "WordSpec", "StringSpec", "QuickSpec"}

// markTests flags what a framework would run, whatever its file is called, and the class around it, whose other members serve it.
func markTests(defs []facts.Definition, source string) {
	done := 0
	for i := range defs {
		d := &defs[i]
		if d.Signature.From < done || d.Signature.To > len(source) || d.Signature.From > d.Signature.To {
			continue
		}
		if (d.Kind.Callable() || d.Kind == facts.Class) && hasTestMark(marksOf(d, source, done)) {
			d.Flags |= facts.Test
		}
		done = d.Signature.To
		if d.Parent < 0 || defs[d.Parent].Kind != facts.Class {
			continue
		}
		// A product may have a TestCase of its own, so a base alone proves nothing.
		class := &defs[d.Parent]
		isCase := d.Kind == facts.TestCase || d.Kind.Callable() && strings.HasPrefix(d.Name, "test")
		class.FlagIf(d.Kind.Callable() && d.Is(facts.Test) || isCase && extendsTestBase(class, source), facts.Test)
	}
}

// marksOf is the text from a definition's first line, but not before from, up to its signature.
func marksOf(d *facts.Definition, source string, from int) string {
	before := source[from:d.Signature.From]
	name := max(strings.Index(source[d.Signature.From:d.Signature.To], d.Name), 0)
	start := len(before)
	for range d.Line - d.Span.Start - strings.Count(source[d.Signature.From:][:name], "\n") + 1 {
		if start = strings.LastIndexByte(before[:start], '\n'); start < 0 {
			break
		}
	}
	return before[min(start+1, len(before)):]
}

// hasTestMark passes over arguments, which may name anything.
func hasTestMark(marks string) bool {
	if !strings.ContainsAny(marks, "@[") {
		return false
	}
	for line := range strings.Lines(marks) {
		line, _, _ = strings.Cut(line, "//")
		for i, piece := range strings.Split(strings.ReplaceAll(line, "[", "@"), "@") {
			piece, _, _ = strings.Cut(piece, "(")
			piece, _, _ = strings.Cut(piece, "]")
			for name := range text.Identifiers(piece) {
				if i > 0 && text.IsListed(strings.TrimSuffix(name, "Attribute"), testMarks) {
					return true
				}
			}
		}
	}
	return false
}

func extendsTestBase(class *facts.Definition, source string) bool {
	if class.Signature.From > class.Signature.To || class.Signature.To > len(source) {
		return false
	}
	_, bases, _ := strings.Cut(source[class.Signature.From:class.Signature.To], class.Name)
	return text.HasAny(bases, testBases...)
}
