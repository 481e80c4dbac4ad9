package evidence

import (
	"strings"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// The longest definitions that are shown whole around a change, in lines.
const (
	longestFunction = 120
	longestOther    = 40 // a test, type or value
)

// offerEnclosing offers the function or type around each hunk. The packer takes
// out the lines that the diff shows.
func offerEnclosing(in *Input, out *Offers) {
	for _, file := range in.Files {
		if file.Whole {
			continue
		}
		offered := map[*facts.Definition]bool{}
		for _, touched := range file.Definitions {
			def := touched.Definition
			if def.Kind == facts.Field && def.Parent >= 0 {
				def = &in.New.Facts(file.Path).Definitions[def.Parent]
			}
			if !offered[def] && def.Kind != facts.Module {
				offered[def] = true
				offerAround(in, out, touched, def)
			}
		}
	}
}

func offerAround(in *Input, out *Offers, touched *impact.Definition, def *facts.Definition) {
	source := in.New.Source.File(touched.File.Path)
	window := func(reach int) pack.Form {
		spans := []facts.Span{summary(source, def), header(source, def)}
		for _, line := range touched.Touched {
			spans = append(spans, def.Span.Around(line, reach))
		}
		return quote(source, bridged(spans)...)
	}
	whole, inTest := body(source, def), in.New.IsTest(touched.File.Path, def.Line)
	var forms []pack.Form
	switch length := whole.Lines(); {
	case length <= longestOther:
		forms = []pack.Form{quote(source, whole...)}
	case inTest || !touched.CodeChanged:
	case !def.Kind.Callable():
		spans := []facts.Span{header(source, def)}
		for _, line := range touched.Touched[:min(len(touched.Touched), longestOther)] {
			spans = append(spans, blockAround(source, line, def.Span))
		}
		forms = []pack.Form{quote(source, bridged(spans)...)}
	case length <= longestFunction:
		forms = []pack.Form{quote(source, whole...), window(12)}
	default:
		forms = []pack.Form{window(35), window(12)}
	}
	score := 1.6 * touched.File.Weight
	if inTest || !touched.CodeChanged {
		score /= 2
	}
	reason := "around the change"
	if touched.File.Change == nil {
		reason = "around the named lines"
	}
	out.add(pack.Candidate{
		Kind: pack.Enclosing, Path: touched.File.Path, Symbol: def.Label(), Reason: reason, Score: score,
		Forms: append(forms, quote(source, header(source, def))),
	})
}

// blockAround is the outermost short block that holds a line of a long type or value, going by indentation.
func blockAround(source *excerpt.File, line int, bounds facts.Span) facts.Span {
	indent := func(line int) int {
		content := source.Unmasked(facts.At(line))
		if code := strings.TrimLeft(content, " \t"); code != "" {
			return len(content) - len(code)
		}
		return 1 << 20 // a blank line ends no block
	}
	block, depth := facts.At(line), indent(line)
	for start := line - 1; start > bounds.Start && line-start < longestOther; start-- {
		if indent(start) >= depth {
			continue
		}
		end := block.End
		for depth = indent(start); end < bounds.End && end-start <= longestOther && indent(end) > depth; {
			end++
		}
		if end-start > longestOther {
			break
		}
		block = facts.Span{Start: start, End: end}
	}
	return block
}
