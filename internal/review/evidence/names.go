package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// A name is an identifier of the changed lines.
type name struct {
	weight         float64 // from 0 to 1; the rarer, the more
	added, removed bool
	quoted         bool // a string holds it
	referred       bool // it is no keyword and no local variable
	paths          []string
}

// isTelling leaves out the plain words that any code has, such as a builtin or a library's method.
func (n *name) isTelling(id string) bool {
	const rare = 0.35
	return n.weight > 0 && (n.quoted || len(words.Parts(id)) > 1) || n.referred && n.weight >= rare
}

// nameWeights is the identifiers of the changed lines outside tests.
type nameWeights map[string]*name

func changedNames(in *Input) nameWeights {
	const most = 300
	names, files := nameWeights{}, float64(len(in.New.Files())+1)
	add := func(file *impact.File, side *impact.Side, path string, spans facts.Spans) {
		added := side == in.New
		for _, line := range slices.Concat(convert.All(spans, func(span facts.Span) []impact.CodeLine { return impact.CodeLines(side.Text(path, span), 1) })...) {
			for id := range text.Identifiers(line.Text) {
				if names[id] == nil && len(id) > 2 && len(names) < most {
					names[id] = &name{weight: max(0, 1-math.Log(float64(max(len(in.New.Mentioning(id)), 1)))/math.Log(files/3+2))}
				}
				if n := names[id]; n != nil {
					n.added, n.removed, n.quoted = n.added || added, n.removed || !added, n.quoted || isQuoted(line.Text, id)
					n.paths = slices.Compact(append(n.paths, file.Path))
				}
			}
		}
		if parsed := side.Facts(path); parsed != nil {
			for _, r := range parsed.References {
				if n := names[r.Name]; n != nil && spans.Covers(r.Line) {
					n.referred = true
				}
			}
		}
	}
	for _, file := range in.Files {
		if in.New.Facts(file.Path) == nil || in.New.IsTestFile(file.Path) || file.Whole {
			continue
		}
		if add(file, in.New, file.Path, file.Lines); len(file.OldLines) > 0 {
			add(file, in.Old, file.Change.OldPath, file.OldLines)
		}
	}
	return names
}

// isQuoted reports whether a name is all of a string or a symbol, as a key is.
func isQuoted(code, id string) bool {
	return strings.Contains(code, `"`+id+`"`) || strings.Contains(code, "'"+id+"'") || strings.Contains(code, " :"+id) || strings.Contains(code, "(:"+id)
}

// inProse reports whether a name stands only in a sentence: a string of several words, or a comment at the line's end.
func inProse(code, id string) bool {
	before, _, _ := strings.Cut(code, id)
	return strings.Contains(before, " // ") || strings.Contains(before, " # ") || strings.Count(before, `"`)%2 == 1 && len(words.Parts(id)) < 2 && !isQuoted(code, id)
}

func (w nameWeights) heldBy(code string) (sum float64) {
	var counted []*name
	for id := range text.Identifiers(code) {
		if n := w[id]; n != nil && n.weight > 0 && !slices.Contains(counted, n) {
			sum, counted = sum+n.weight, append(counted, n)
		}
	}
	return sum
}

// offerNamesakes covers the rare names that lead to no definition: a key, a library's flag, a value that is handed along.
func offerNamesakes(in *Input, out *Offers) {
	const mostNames, mostFiles, mostRead = 40, 14, 40
	resolved := map[string]bool{}
	for _, use := range in.Uses() {
		id := in.New.Graph.Definition(use.Target).Name
		resolved[id] = resolved[id] || use.Proven
	}
	for _, def := range in.ChangedCode() {
		resolved[def.Name] = true
	}
	var ids []string
	for id, n := range out.names {
		if n.isTelling(id) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int {
		return cmp.Or(cmp.Compare(out.names[b].weight, out.names[a].weight), strings.Compare(a, b))
	})
	read := map[string]bool{}
	for _, id := range ids[:min(len(ids), mostNames)] {
		n, holders := out.names[id], in.New.Mentioning(id)
		if len(holders) <= 4*mostFiles {
			holders = convert.Filter(holders, func(file *index.File) bool { return impact.RoleWeight(file.Path) > 0.7 })
		}
		paths, unread := slices.Clone(n.paths), len(holders)
		// A plain word means the same thing only within a file, or as a key.
		for _, file := range holders[:len(holders)*convert.Bit(len(holders) <= mostFiles && (len(words.Parts(id)) > 1 || n.quoted || !n.added))] {
			isForeign := file.Language != in.New.File(n.paths[0]).Language
			if unread--; !slices.Contains(paths, file.Path) && (!resolved[id] || n.quoted || isForeign) && (read[file.Path] || len(read) < mostRead) {
				read[file.Path], paths = true, append(paths, file.Path)
			}
		}
		sites := sitesOutside(in, spelledIn(in.New, paths, id, resolved[id]))
		for _, s := range sites[:len(sites)*convert.Bit(len(sites) <= mostUsers)] {
			t := tie{kind: pack.Usage, clue: AlsoNames, strength: rarity(unread/2 + len(sites)), reason: "also names " + id}
			if n.quoted || isQuoted(in.New.Text(s.Path, facts.At(s.Line)), id) {
				t.clue = SharesKey
			}
			if n.added && n.removed {
				t.strength /= 2
			}
			out.tie(t.at(s))
		}
	}
}

// spelledIn finds a name in code. Of one whose references are known, only what they leave out is new.
func spelledIn(side *impact.Side, paths []string, id string, onlyQuoted bool) (references []graph.Reference) {
	for _, path := range paths {
		parsed, source := side.Facts(path), side.Source.File(path)
		for _, span := range source.LinesWith(id) {
			number, line := span.Start, source.Unmasked(span)+"\n"
			if !text.HasIdentifier(line, id) || impact.IsBlankOrComment(line) || inProse(line, id) || onlyQuoted && !isQuoted(line, id) {
				continue
			}
			if parsed == nil || !slices.ContainsFunc(parsed.Imports, func(i facts.Import) bool { return i.Span.Contains(number) }) {
				references = append(references, graph.Reference{Path: path, Line: number, Index: -1})
			}
		}
	}
	return references
}
