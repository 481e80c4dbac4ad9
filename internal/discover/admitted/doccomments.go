package admitted

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

var (
	paramTag = text.Pattern(`^(?:[@\\]param(?:\[\w+\])? +(?:\{.*?\} +\[?|\[.*?\] +|[^$]*\$)?(\w+)(?:$|[\s\]=])|:param (?:[^:]+ )?\**(\w+):|<param name="(\w+)"|Parameter (\w+):)`)
	// Under such a heading each parameter starts a line.
	paramHeading = text.Pattern(`^(?:Args|Arguments|Parameters):?$`)
	paramEntry   = text.Pattern("^`?([a-z_]\\w*)`?(?: \\(.*\\))?(?: ?:| -) ")
	takesAny     = text.Pattern(`\*\*\w|\(\*\w|, \*\w|\.\.\.|\barguments\b|func_get_arg|[(,]\s*[{\[]`)
	openingDoc   = text.Pattern(`^(\w+) (?:is|[a-z]+s) `)
)

// misdocumented finds the doc comments that list a parameter which their function lacks, or open with another name than its own.
func (p Project) misdocumented(s *source, parsed *facts.File) (found []flaw) {
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if d.Doc.Start == 0 || d.Doc.End > len(s.lines) || d.Signature.From > d.Signature.To || d.Signature.To > len(s.content) {
			continue
		}
		if name := s.calledOtherwise(d); name != "" && (len(parsed.DefinitionsNamed(name)) > 0 && d.Kind.Callable() && !s.uses(d, name) || mention.Compound(name) && p.isOnlyTalkedOf(name)) {
			found = append(found, p.stale(leftover{path: s.path, name: name, line: d.Doc.Start, said: s.lines[d.Doc.Start-1]}, "calls it "+name, "it documents "+d.Name))
		}
		signature := s.content[d.Signature.From:d.Signature.To]
		overloaded := d.Is(facts.Declaration) && i+1 < len(parsed.Definitions) && parsed.Definitions[i+1].Name == d.Name && parsed.Definitions[i+1].Doc.Start == 0
		if !d.Kind.Callable() || d.Is(facts.Wrapped) || overloaded || len(d.Params) == 0 && !strings.Contains(signature, "()") {
			continue
		}
		for _, l := range s.documentedParams(d) {
			// Some write the type first, or leave the name out.
			if words := strings.Fields(withoutMarks(l.said)); text.HasIdentifier(signature, l.name) || text.HasIdentifier(signature, "_"+l.name) || takesAny().MatchString(signature) ||
				strings.Contains(signature, "$") && !strings.Contains(l.said, "$") || len(words) > 2 && text.HasIdentifier(signature, words[2]) || s.passesOn(d, l.name) ||
				l.name[0] < '_' && !mention.Compound(l.name) {
				continue
			}
			claim := fmt.Sprintf("documents a parameter %s, which %s does not have", l.name, d.Name)
			l.name = d.Name + " " + l.name
			found = append(found, p.stale(l, claim, "the signature is "+text.Squeeze(signature)))
			break
		}
	}
	return found
}

// calledOtherwise gives the name that opens a doc comment which never says its definition's, where the custom is to open with that.
func (s *source) calledOtherwise(d *facts.Definition) string {
	if path.Ext(s.path) != ".go" {
		return ""
	}
	m := openingDoc().FindStringSubmatch(withoutMarks(s.lines[d.Doc.Start-1]))
	// "Path is stored as given" is a sentence about a path.
	if m == nil || !mention.Compound(m[1]) && text.HasAnySuffix(m[0], " is ", " has ", " was ") || strings.EqualFold(m[1], d.Name) || text.HasIdentifier(strings.Join(s.lines[d.Doc.Start-1:max(d.Doc.End, d.Doc.Start)], " "), d.Name) ||
		classify.Test(s.path) && !strings.HasPrefix(m[1], "Test") {
		return ""
	}
	return m[1]
}

func (s *source) uses(d *facts.Definition, name string) bool {
	return slices.ContainsFunc(s.lines[d.Line-1:d.Span.End], func(line string) bool { return text.HasIdentifier(line, name) })
}

// passesOn reports whether a function reads arguments that it does not declare, or makes a function that takes one.
func (s *source) passesOn(d *facts.Definition, name string) bool {
	return slices.ContainsFunc(s.lines[d.Line:max(d.Span.End, d.Line)], func(line string) bool {
		return text.HasAny(line, "arguments[", "arguments.", "func_get_arg") || text.HasAny(line, "def ", "function", "=>") && text.HasIdentifier(line, name)
	})
}

func (s *source) documentedParams(d *facts.Definition) (found []leftover) {
	listed, depth := false, -1
	for line := d.Doc.Start; line <= d.Doc.End; line++ {
		whole := s.lines[line-1]
		said := strings.TrimSpace(strings.TrimLeft(withoutMarks(whole), "#*-"))
		var m []string
		switch {
		case text.HasAny(said, "@callback", "@typedef", "@overload"): // what follows is about another function
			return found
		case text.HasAny(said, "param", "Parameter "):
			m = paramTag().FindStringSubmatch(said)
		case paramHeading().MatchString(said):
			listed, depth = true, -1
		case said == "":
			listed = listed && depth < 0
		case listed && (depth < 0 || depth == strings.Index(whole, said)):
			depth, m = strings.Index(whole, said), paramEntry().FindStringSubmatch(said)
		case strings.Index(whole, said) < depth:
			listed = false
		}
		if m != nil {
			found = append(found, leftover{path: s.path, name: strings.Join(m[1:], ""), line: line, said: whole})
		}
	}
	return found
}
