package admitted

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func (p Project) staleFinding(l leftover, claim, proof string) *findings.Finding {
	where := "A comment in " + p.around(l.path, l.line)
	if classify.Prose(l.path) {
		where = l.path
	}
	return &findings.Finding{
		ID: findings.ID(StaleComment, path.Base(l.path), l.name), Category: StaleComment,
		Summary:  where + " " + claim,
		Detail:   "The text does not match the code, and misleads whoever reads it. Give it today's name, or take that part out.",
		Evidence: []findings.Evidence{{Kind: findings.File, Path: l.path, Line: l.line, Text: fmt.Sprintf("says %q, but %s", withoutMarks(l.said), proof)}},
		Parts:    findings.Parts{Relevance: 0.8 - 0.04*float64(convert.Bit(p.inTest(l.path, l.line))), Impact: 0.35},
	}
}

func (p Project) goneFinding(l leftover, from string, edit history.Edit) *findings.Finding {
	return p.staleFinding(l, "describes "+l.name+", which is gone",
		fmt.Sprintf("%s on %s took the name out of %s", git.Short(edit.Commit), edit.Date.Format(time.DateOnly), from))
}

var (
	paramTag   = text.Pattern(`^(?:[@\\]param(?:\[\w+\])? +(?:\{.*?\} +\[?|\[.*?\] +|[^$]*\$)?(\w+)(?:$|[\s\]=])|:param (?:[^:]+ )?\**(\w+):|<param name="(\w+)")`)
	takesAny   = text.Pattern(`\*\*\w|\(\*\w|, \*\w|\.\.\.|\barguments\b|func_get_arg|[(,]\s*[{\[]`)
	openingDoc = text.Pattern(`^(\w+) (?:is|[a-z]+s) `)
)

// misdocumented finds the doc comments that list a parameter which their function lacks, or open with a name that nothing has.
func (p Project) misdocumented(s *source, parsed *facts.File) (found []*findings.Finding) {
	for i := range parsed.Definitions {
		d := &parsed.Definitions[i]
		if d.Doc.Start == 0 || d.Doc.End > len(s.lines) || d.Signature.From > d.Signature.To || d.Signature.To > len(s.content) {
			continue
		}
		first := s.lines[d.Doc.Start-1]
		if m := openingDoc().FindStringSubmatch(withoutMarks(first)); m != nil && path.Ext(s.path) == ".go" && // where a doc comment opens with its name
			mention.Compound(m[1]) && !strings.EqualFold(m[1], d.Name) && !text.HasIdentifier(strings.Join(s.lines[d.Doc.Start:max(d.Doc.End, d.Doc.Start)], " "), d.Name) &&
			!text.HasIdentifier(first, d.Name) && p.isOnlyTalkedOf(m[1]) {
			l := leftover{path: s.path, name: m[1], line: d.Doc.Start, said: first}
			found = append(found, p.staleFinding(l, "calls it "+l.name, "it documents "+d.Name+", and no code has that name"))
		}
		if !d.Kind.Callable() || len(d.Params) == 0 || d.Is(facts.Wrapped) {
			continue
		}
		signature := s.content[d.Signature.From:d.Signature.To]
		for line := d.Doc.Start; line <= d.Doc.End && !takesAny().MatchString(signature); line++ {
			said := withoutMarks(s.lines[line-1])
			if text.HasAny(said, "@callback", "@typedef", "@overload") { // what follows is about another function
				break
			}
			m := paramTag().FindStringSubmatch(said)
			if m == nil {
				continue
			}
			name := m[1] + m[2] + m[3]
			// Some write the type first, or leave the name out.
			if words := strings.Fields(said); text.HasIdentifier(signature, name) || text.HasIdentifier(signature, "_"+name) || strings.Contains(signature, "$") && !strings.Contains(said, "$") ||
				len(words) > 2 && text.HasIdentifier(signature, words[2]) || text.HasAny(strings.Join(s.lines[d.Line-1:d.Span.End], " "), "arguments[", "arguments.", "func_get_arg") {
				continue
			}
			l := leftover{path: s.path, name: d.Name + " " + name, line: line, said: s.lines[line-1]}
			found = append(found, p.staleFinding(l, fmt.Sprintf("documents a parameter %s, which %s does not have", name, d.Name), "the signature is "+text.Squeeze(signature)))
			break
		}
	}
	return found
}

// goneElsewhere gives the lines that name what another file defined when they were written. It reads a few old versions of each file.
func (p Project) goneElsewhere(ctx context.Context, comments []leftover) (found []*findings.Finding, err error) {
	const samples, mostRead = 4, 6000
	byName := map[string][]leftover{}
	for _, l := range comments {
		byName[l.name] = append(byName[l.name], l)
	}
	type version struct {
		key, path string
		since     []history.Edit
	}
	var versions []version
	texts, read := map[string]string{}, 0
	for _, file := range slices.Compact(slices.Sorted(maps.Values(p.History.Names()))) { // deleted ones too
		if len(byName) == 0 || read >= mostRead || !p.View.Syntax(file).IsProgram() || mayTest(file) || classify.Example(file) || classify.Vendored(file) {
			continue
		}
		edits := p.History.Edits(file)
		for i := len(edits) - 1; i > 0; i -= len(edits)/samples + 1 {
			read++
			content := p.History.Text(ctx, edits[i].Version)
			for name := range text.Identifiers(content) {
				if byName[name] != nil {
					v := version{edits[i].Commit + "/" + file, file, edits[:i+1]}
					versions, texts[v.key] = append(versions, v), content
					break
				}
			}
		}
	}
	then, err := p.View.At(ctx, snapshot.FromMap(texts))
	if err != nil {
		return nil, err
	}
	for _, v := range versions {
		parsed := then.Facts(v.key)
		for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
			name := parsed.Definitions[i].Name
			if byName[name] == nil {
				continue
			}
			edit, gone := p.lastWith(ctx, v.since, leftover{path: v.path, name: name}, 1)
			if at := slices.IndexFunc(byName[name], func(l leftover) bool {
				own := p.History.EditsWith(ctx, l.path, l.said)
				return gone && (p.View.File(v.path) != nil || p.age(edit.Date) < window) && len(own) > 0 && own[len(own)-1].Date.Before(edit.Date)
			}); at >= 0 {
				found = append(found, p.goneFinding(byName[name][at], v.path, edit))
			}
			delete(byName, name)
		}
	}
	return found, nil
}

// isMaintained reports whether a file's comments and private names are the project's to keep right.
func (p Project) isMaintained(file string) bool { return p.isProduct(file) || classify.Test(file) }
