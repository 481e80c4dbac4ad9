package admitted

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
)

var (
	// readsOwnName knows a test whose input may be found by its name.
	readsOwnName = text.Pattern(`(?i)\bt\.Name\(|getName\(|test_?name|methodName|__name__|__method__|golden|\bdoTest\(\)|@MethodSource(?:\(\))?\s`)
	// repeatsOnPurpose knows the name of a test that shows what an earlier one leaves behind.
	repeatsOnPurpose = anyOf(`again|second|another|twice|still|subsequent|repeat\w*|isolat\w+|leak\w*`)
)

// twins finds the tests of one suite that differ only in their names, and those that a later one of the same name replaces.
func (s *source) twins(parsed *facts.File) (found []flaw) {
	const leastLines = 3
	type key struct {
		parent      int
		owner, text string
	}
	byBody, byName := map[key]*facts.Definition{}, map[key]*facts.Definition{}
	leadIns, lastEnd := map[*facts.Definition]string{}, map[int]int{} // the latter by parent
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		after := lastEnd[d.Parent]
		if d.Kind.Callable() || d.Kind == facts.TestCase {
			lastEnd[d.Parent] = d.Span.End
		}
		if !s.isTest(parsed, i) {
			continue
		}
		name := s.testName(d)
		named, alike := key{d.Parent, d.Owner, name}, key{d.Parent, d.Owner, s.without(d, name)}
		namesake, twin := byName[named], byBody[alike]
		byName[named], byBody[alike], leadIns[d] = d, d, s.leadIn(d, after)
		switch {
		case namesake != nil && d.Kind != facts.TestCase && text.IsListed(path.Ext(s.path), " .py .rb ") && !strings.Contains(s.content, "overload") && s.inOneBlock(namesake, d):
			found = append(found, flaw{
				category: HiddenTest, subject: path.Base(s.path) + " " + name, summary: fmt.Sprintf("The test %s in %s never runs", name, s.path),
				path: s.path, line: namesake.Line, proof: fmt.Sprintf("defines it, and line %d defines that name again", d.Line),
			})
		case twin != nil && leadIns[d] == leadIns[twin] && strings.Count(alike.text, "\n") >= leastLines && s.inOneBlock(twin, d) && !readsOwnName().MatchString(alike.text) &&
			!repeatsOnPurpose().MatchString(strings.Join(words.Parts(name), " ")) && (name == s.testName(twin) || withoutDigits(name) != withoutDigits(s.testName(twin))):
			summary := fmt.Sprintf("In %s, the test %q is a copy of %q", path.Base(s.path), name, s.testName(twin))
			if name == s.testName(twin) {
				summary = fmt.Sprintf("In %s, the test %q stands twice", path.Base(s.path), name)
			}
			found = append(found, flaw{
				category: DuplicateTest, subject: s.path, summary: summary,
				path: s.path, line: d.Line, proof: fmt.Sprintf("%q has the same code as the test at line %d", name, twin.Line),
			})
		}
	}
	return found
}

// isTest knows a single test, as against a suite or a helper.
func (s *source) isTest(parsed *facts.File, i int) bool {
	d := &parsed.Definitions[i]
	if d.Kind == facts.TestCase {
		return !holdsTests(parsed, i) && s.testName(d) != ""
	}
	return d.Kind.Callable() && (d.Parent < 0 || !parsed.Definitions[d.Parent].Kind.Callable()) &&
		(strings.HasPrefix(strings.ToLower(d.Name), "test") || text.HasAny(strings.Join(s.lines[d.Span.Start-1:d.Line], " "), "@Test", "test]", "[Fact", "[Test"))
}

func (s *source) testName(d *facts.Definition) string {
	if d.Kind == facts.TestCase {
		return cmp.Or(firstString(s.lines[d.Line-1]), d.Name)
	}
	return d.Name
}

// without is a definition's text less its name, with the tags of its comment, which may say where its data comes from.
func (s *source) without(d *facts.Definition, name string) string {
	whole := strings.Join(s.lines[d.Span.Start-1:d.Line-1], "\n") + strings.Replace(strings.Join(s.lines[d.Line-1:d.Span.End], "\n"), name, "", 1)
	for i := d.Span.Start - 2; s.comment(i) != "" || i >= 0 && strings.TrimSpace(s.lines[i]) == "*/"; i-- {
		if strings.HasPrefix(s.comment(i), "@") {
			whole += s.comment(i)
		}
	}
	return whole
}

// leadIn is the code that stands right above a test and below a line, such as its attributes or a call that gives it data.
func (s *source) leadIn(d *facts.Definition, after int) (code string) {
	depth, inside := text.Indentation(s.lines[d.Line-1]), false
	for i := d.Span.Start - 2; i >= after; i-- {
		if line := strings.TrimSpace(s.lines[i]); s.hasCode(i) {
			if text.Indentation(s.lines[i]) < depth || code == "" && (line == "end" || line[0] == '}') { // another block ends
				break
			}
			code, inside = line+code, text.Indentation(s.lines[i]) > depth
		} else if line == "" && !inside && (code != "" || len(d.Params) == 0 || path.Ext(s.path) != ".rb") { // Ruby's data may stand apart
			break
		}
	}
	return code
}

var asserts = text.Pattern(`(?m)^\s*(?:self\.|\$this->|self::)?(?:assert|verify\(|require\.)|\bt\.(?:Fatal|Error)`)

// unmarked finds the functions among tests that make assertions, but that no runner finds and nothing calls.
func (p Project) unmarked(s *source, parsed *facts.File) (found []flaw) {
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if d.Kind != facts.Function && d.Kind != facts.Method || len(d.Params) > 0 || d.Is(facts.Overriding|facts.Static) || !p.inTest(s.path, d.Line) || !mention.Compound(d.Name) {
			continue
		}
		var test *facts.Definition // one beside it
		for j := range parsed.Definitions {
			if parsed.Definitions[j].Parent == d.Parent && parsed.Definitions[j].Kind != facts.TestCase && s.isTest(parsed, j) {
				test = &parsed.Definitions[j]
			}
		}
		isMarked := func(d *facts.Definition) bool {
			return text.HasAny(strings.Join(s.lines[max(min(d.Span.Start, cmp.Or(d.Doc.Start, d.Line))-2, 0):d.Line], " "), "@", "[")
		}
		// Where tests are found by their names, one that is named so runs.
		if test == nil || isMarked(d) || s.isTest(parsed, i) && (path.Ext(s.path) != ".java" || !isMarked(test)) || setsUp().MatchString(d.Name) ||
			!asserts().MatchString(strings.Join(s.lines[d.Line:max(d.Span.End, d.Line)], "\n")) || strings.Count(s.content, d.Name) > 1 || len(p.View.Mentioning(d.Name)) > 1 {
			continue
		}
		found = append(found, flaw{
			category: HiddenTest, subject: s.path, summary: fmt.Sprintf("The test %s in %s never runs", d.Name, path.Base(s.path)),
			path: s.path, line: d.Line, proof: fmt.Sprintf("%s makes assertions, but nothing calls it, and it is not named or marked as %s is", d.Name, test.Name),
		})
	}
	return found
}

var setsUp = text.Pattern(`(?i)set_?up|tear_?down|^(?:assert|refute|before|after|_)`)

// inOneBlock reports whether no condition or loop ends between two definitions.
func (s *source) inOneBlock(a, b *facts.Definition) bool {
	depth := text.Indentation(s.lines[a.Line-1])
	for i := a.Span.End; i < b.Line; i++ {
		if s.hasCode(i) && text.Indentation(s.lines[i]) < depth {
			return false
		}
	}
	return depth == text.Indentation(s.lines[b.Line-1])
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
