package evidence

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/pack"
)

// addNamedFiles offers what the user named: a range as it stands, and a whole
// file in a form that shrinks to its outline.
func (g *gatherer) addNamedFiles() {
	for _, file := range g.files {
		if file.change != nil {
			continue
		}
		source := g.source.File(file.path)
		if !file.whole {
			for _, span := range file.lines {
				g.offer(pack.Candidate{
					Kind: pack.Enclosing, Path: file.path, Reason: "the named lines", Score: 10,
					Forms: []pack.Form{quote(source, span), quote(source, firstLines(span, 100)), quote(source, firstLines(span, 20))},
				})
			}
			continue
		}
		parsed := g.View.Facts(file.path)
		var imports, signatures, summaries []facts.Span
		if parsed == nil || len(parsed.Definitions) == 0 {
			signatures, summaries = []facts.Span{firstLines(source.All(), 20)}, []facts.Span{firstLines(source.All(), 100)}
		} else {
			for _, imported := range parsed.Imports {
				imports = append(imports, imported.Span)
			}
			for _, i := range Outlined(parsed) {
				signatures = append(signatures, header(source, &parsed.Definitions[i]))
				summaries = append(summaries, summary(source, &parsed.Definitions[i]))
			}
		}
		documented := append(append(imports, signatures...), summaries...)
		g.offer(pack.Candidate{
			Kind: pack.Outline, Path: file.path, Reason: "named", Score: 4,
			Forms: []pack.Form{
				quote(source, source.All()), quote(source, documented...), quote(source, signatures...),
				quote(source, signatures[:min(len(signatures), 12)]...),
			},
		})
	}
}

// Outlined lists the definitions that make up a file's outline: all but those inside a function.
func Outlined(parsed *facts.File) []int {
	var outlined []int
	hidden := make([]bool, len(parsed.Definitions))
	for i, def := range parsed.Definitions {
		if def.Parent >= 0 {
			parent := parsed.Definitions[def.Parent].Kind
			hidden[i] = hidden[def.Parent] || parent.Callable() || parent == facts.TestCase && def.Kind != facts.TestCase
		}
		if !hidden[i] {
			outlined = append(outlined, i)
		}
	}
	return outlined
}
