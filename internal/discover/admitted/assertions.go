package admitted

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
)

var (
	// comparesNames takes the two sides of an assertion of equality, where neither calls anything.
	comparesNames = text.Pattern(`(?i)^(?:[\w$>:.-]*(?:equals?|_eq!|same)\((?:t, )?([\w$>.-]+), ([\w$>.-]+)\)|assert ([\w.]+) == ([\w.]+)|expect\(([\w.]+)\)\.to(?:Be|(?:Strict)?Equal)\(([\w.]+)\));?$`)
	// isReflexive knows a test that may compare a value with itself on purpose.
	isReflexive = anyOf(`eq|equal\w*|same|ident\w+|compar\w+|cmp|hash\w*|cached?|memoi[sz]\w+|stable|reflexiv\w+|itself|singleton`)
	// lacksMatcher knows a statement that only names what to check.
	lacksMatcher = text.Pattern(`^(?:await )?(?:expect|assertThat)\((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+\)(?:(?:\.not)?\.to[A-Z]\w+)?;?$`)
	// lacksAssert knows a Python statement that compares and drops the answer, or calls a made-up method of a mock.
	lacksAssert = text.Pattern(`^[\w.]+(?:\(.*\)|\[.*\])? == [^,]*[\w\])"']$|^(?:assert )?[\w.]+\.(?:called_once|called_with|called_once_with|not_called)\b|^[\w.]+\.assert_(?:not_)?called\w*$`)
)

// emptyChecks finds the statements in tests that look like assertions, and cannot fail.
func (s *source) emptyChecks(parsed *facts.File) (found []flaw) {
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if !s.isTest(parsed, i) {
			continue
		}
		name := s.testName(d)
		for line := d.Line; line < d.Span.End; line++ {
			if why := s.whyEmpty(line, name); why != "" {
				found = append(found, flaw{
					category: EmptyCheck, subject: s.path, summary: fmt.Sprintf("In %s, a check of the test %q cannot fail", path.Base(s.path), name),
					path: s.path, line: line + 1, proof: why + ": " + strings.TrimSpace(s.lines[line]),
				})
			}
		}
	}
	return found
}

func (s *source) whyEmpty(line int, test string) string {
	code := strings.TrimSpace(s.lines[line])
	if !text.HasAny(code, "ssert", "expect", "qual", " == ", "called") || !s.startsToken(line, strings.Index(s.lines[line], code)) || !s.standsAlone(line) {
		return ""
	}
	if m := comparesNames().FindStringSubmatch(code); m != nil && slices.Equal([]string{m[1], m[3], m[5]}, []string{m[2], m[4], m[6]}) &&
		strings.Trim(m[1]+m[3]+m[5], "0123456789") != "" && !text.IsListed(m[1]+m[3]+m[5], " true false ") && !strings.Contains(strings.ToLower(code), "not") &&
		!isReflexive().MatchString(strings.Join(words.Parts(test), " ")) {
		return "compares a value with itself"
	}
	switch extension := path.Ext(s.path); {
	case extension == ".py" && lacksAssert().MatchString(code) && !text.HasAny(s.codeBefore(line), "raises", "Raises", "warns", "try:"):
		return "asserts nothing"
	// With a condition in it, or defined here, it may be a plain assertion of that name.
	case text.IsListed(extension, " .js .mjs .jsx .ts .tsx .java ") && lacksMatcher().MatchString(code) && text.HasAny(s.content, ").to", ").is") &&
		!text.HasAny(s.content, "function expect", "const expect", "void expect", "EasyMock") && !text.HasAny(s.lines[line-1], "@ts-", "try"):
		return "calls no matcher"
	}
	return ""
}

// standsAlone reports whether a line neither goes on from the code above nor runs on into that below.
func (s *source) standsAlone(line int) bool {
	next := line + 1
	for next < len(s.lines) && !s.hasCode(next) {
		next++
	}
	return !text.HasAnySuffix(s.codeBefore(line), "(", "[", ",", "\\", "=", "=>", "->", " and", " or") &&
		(next == len(s.lines) || !text.HasAnyPrefix(strings.TrimSpace(s.lines[next]), ".", ")", "]", "and ", "or ", "for "))
}
