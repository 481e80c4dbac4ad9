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
	longestFunction = 200
	longestOther    = 40 // a test, type or value
)

// offerEnclosing offers the function or type around each hunk. The packer weaves the two together.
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
	window := func(reach int) facts.Spans {
		spans := []facts.Span{summary(source, def), header(source, def)}
		for _, line := range touched.Touched {
			spans = append(spans, def.Span.Around(line, reach))
		}
		return bridged(spans)
	}
	whole, inTest := facts.Merge([]facts.Span{summary(source, def), def.Span}), in.New.IsTest(touched.File.Path, def.Line)
	t := tie{kind: pack.Enclosing, reason: "around the change", due: 1.6 * touched.File.Weight, path: touched.File.Path, unit: def}
	switch length := whole.Lines(); {
	case length <= longestOther:
		t.briefs = []facts.Spans{whole}
	case inTest || !touched.CodeChanged:
	case !def.Kind.Callable():
		spans := []facts.Span{header(source, def)}
		for _, line := range touched.Touched[:min(len(touched.Touched), longestOther)] {
			spans = append(spans, blockAround(source, line, def.Span))
		}
		t.briefs = []facts.Spans{bridged(spans)}
	case length <= longestFunction:
		t.briefs = []facts.Spans{whole, window(25), window(12)}
	default:
		t.briefs, t.clue, t.strength = []facts.Spans{window(25), window(12)}, Encloses, touched.File.Weight
	}
	if t.briefs = append(t.briefs, facts.Spans{header(source, def)}); inTest || !touched.CodeChanged {
		t.due /= 2
	}
	if touched.File.Change == nil {
		t.reason = "around the named lines"
	}
	out.tie(t)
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
