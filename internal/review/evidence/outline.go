package evidence

import (
	"github.com/dossier/dossier/internal/code/lang"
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
		facts := g.View.Facts(file.path)
		var imports, signatures, summaries []lang.Span
		if facts == nil || len(facts.Definitions) == 0 {
			signatures, summaries = []lang.Span{firstLines(source.All(), 20)}, []lang.Span{firstLines(source.All(), 100)}
		} else {
			for _, imported := range facts.Imports {
				imports = append(imports, imported.Span)
			}
			for _, i := range Outlined(facts) {
				signatures = append(signatures, header(source, &facts.Definitions[i]))
				summaries = append(summaries, summary(source, &facts.Definitions[i]))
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
func Outlined(facts *lang.Facts) []int {
	var outlined []int
	hidden := make([]bool, len(facts.Definitions))
	for i, def := range facts.Definitions {
		if def.Parent >= 0 {
			parent := facts.Definitions[def.Parent].Kind
			hidden[i] = hidden[def.Parent] || parent.Callable() || parent == lang.TestCase && def.Kind != lang.TestCase
		}
		if !hidden[i] {
			outlined = append(outlined, i)
		}
	}
	return outlined
}
