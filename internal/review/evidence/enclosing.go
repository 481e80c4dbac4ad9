package evidence

import (
	"strings"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/pack"
)

// The longest definitions that are shown whole around a change, in lines.
const (
	longestFunction = 120
	longestOther    = 40 // a test, type or value
)

// addEnclosing offers the function or type around each hunk. The packer takes
// out the lines that the diff shows.
func (g *gatherer) addEnclosing() {
	for _, file := range g.files {
		if file.whole {
			continue
		}
		offered := map[*facts.Definition]bool{}
		for _, touched := range file.defs {
			def := touched.Definition
			if def.Kind == facts.Field && def.Parent >= 0 {
				def = &g.View.Facts(file.path).Definitions[def.Parent]
			}
			if !offered[def] && def.Kind != facts.Module {
				offered[def] = true
				g.offerEnclosing(touched, def)
			}
		}
	}
}

func (g *gatherer) offerEnclosing(touched *focusDef, def *facts.Definition) {
	source := g.source.File(touched.file.path)
	window := func(reach int) pack.Form {
		spans := []facts.Span{summary(source, def), header(source, def)}
		for _, line := range touched.touched {
			spans = append(spans, around(line, reach, def.Span))
		}
		return quote(source, bridged(spans)...)
	}
	whole, inTest := body(source, def), g.isTest(touched.file.path, def.Line)
	var forms []pack.Form
	switch length := countLines(whole); {
	case length <= longestOther:
		forms = []pack.Form{quote(source, whole...)}
	case inTest || !touched.code:
	case !def.Kind.Callable():
		spans := []facts.Span{header(source, def)}
		for _, line := range touched.touched[:min(len(touched.touched), longestOther)] {
			spans = append(spans, blockAround(source, line, def.Span))
		}
		forms = []pack.Form{quote(source, bridged(spans)...)}
	case length <= longestFunction:
		forms = []pack.Form{quote(source, whole...), window(12)}
	default:
		forms = []pack.Form{window(35), window(12)}
	}
	score := 1.6 * touched.file.weight
	if inTest || !touched.code {
		score /= 2
	}
	reason := "around the change"
	if touched.file.change == nil {
		reason = "around the named lines"
	}
	g.offer(pack.Candidate{
		Kind: pack.Enclosing, Path: touched.file.path, Symbol: label(def), Reason: reason, Score: score,
		Forms: append(forms, quote(source, header(source, def))),
	})
}

// blockAround is the outermost short block that holds a line of a long type or value, going by indentation.
func blockAround(source *excerpt.File, line int, bounds facts.Span) facts.Span {
	indent := func(line int) int {
		content := source.Unmasked(at(line))
		if code := strings.TrimLeft(content, " \t"); code != "" {
			return len(content) - len(code)
		}
		return 1 << 20 // a blank line ends no block
	}
	block, depth := at(line), indent(line)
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
