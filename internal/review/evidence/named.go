package evidence

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerNamedFiles offers what the user named: a range as it stands, and a whole
// file in a form that shrinks to its outline.
func offerNamedFiles(in *Input, out *Offers) {
	for _, file := range in.Files {
		if file.Change != nil {
			continue
		}
		source := in.New.Source.File(file.Path)
		if !file.Whole {
			for _, span := range file.Lines {
				out.add(pack.Candidate{
					Kind: pack.Enclosing, Path: file.Path, Reason: "the named lines", Score: 10,
					Forms: []pack.Form{quote(source, span), quote(source, span.First(100)), quote(source, span.First(20))},
				})
			}
			continue
		}
		parsed := in.New.Facts(file.Path)
		var imports, signatures, summaries []facts.Span
		if parsed == nil || len(parsed.Definitions) == 0 {
			signatures, summaries = []facts.Span{source.All().First(20)}, []facts.Span{source.All().First(100)}
		} else {
			for _, imported := range parsed.Imports {
				imports = append(imports, imported.Span)
			}
			for _, i := range parsed.Outlined() {
				signatures = append(signatures, header(source, &parsed.Definitions[i]))
				summaries = append(summaries, summary(source, &parsed.Definitions[i]))
			}
		}
		documented := append(append(imports, signatures...), summaries...)
		out.add(pack.Candidate{
			Kind: pack.Outline, Path: file.Path, Reason: "named", Score: 4,
			Forms: []pack.Form{
				quote(source, source.All()), quote(source, documented...), quote(source, signatures...),
				quote(source, signatures[:min(len(signatures), 12)]...),
			},
		})
	}
}
