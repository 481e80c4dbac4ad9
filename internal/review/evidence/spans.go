package evidence

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/pack"
)

func at(line int) facts.Span { return facts.Span{Start: line, End: line} }

// around is a line with its neighbours, as far as they lie within bounds.
func around(line, reach int, bounds facts.Span) facts.Span {
	return facts.Span{Start: max(line-reach, bounds.Start), End: min(line+reach, bounds.End)}
}

// firstLines is the start of a span.
func firstLines(span facts.Span, most int) facts.Span {
	span.End = min(span.End, span.Start+most-1)
	return span
}

// mergeSpans sorts spans and joins those that touch.
func mergeSpans(spans []facts.Span) []facts.Span {
	spans = slices.DeleteFunc(slices.Clone(spans), func(s facts.Span) bool { return s.Len() <= 0 })
	slices.SortFunc(spans, func(a, b facts.Span) int { return a.Start - b.Start })
	var merged []facts.Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End+1 {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// overlaps reports whether any of the sorted, separate spans shares a line with span.
func overlaps(spans []facts.Span, span facts.Span) bool {
	i, _ := slices.BinarySearchFunc(spans, span.Start, func(s facts.Span, line int) int { return s.End - line })
	return i < len(spans) && spans[i].Start <= span.End
}

func covers(spans []facts.Span, line int) bool { return overlaps(spans, at(line)) }

func countLines(spans []facts.Span) (lines int) {
	for _, span := range spans {
		lines += span.Len()
	}
	return lines
}

// quote is the masked lines of the spans.
func quote(file *excerpt.File, spans ...facts.Span) pack.Form {
	var form pack.Form
	for _, span := range mergeSpans(spans) {
		for i, line := range file.Lines(span) {
			form = append(form, pack.Line{Number: span.Start + i, Text: line})
		}
	}
	return form
}

// shrinking leaves out the forms that are empty or no smaller than the one before.
func shrinking(forms []pack.Form) []pack.Form {
	forms = slices.DeleteFunc(forms, func(form pack.Form) bool { return len(form) == 0 })
	return slices.CompactFunc(forms, func(a, b pack.Form) bool { return len(a) == len(b) })
}

// bridged fills the gaps of a line or two, which cost a reader more as elisions.
func bridged(spans []facts.Span) []facts.Span {
	spans = mergeSpans(spans)
	for i := 1; i < len(spans); i++ {
		if spans[i].Start-spans[i-1].End <= 3 {
			spans[i].Start = spans[i-1].End
		}
	}
	return spans
}

// prose is text as a masked form. Its lines count from start; 0 means that it is no range of a file.
func prose(path, content string, start int) pack.Form {
	var form pack.Form
	for i, line := range text.Lines(secrets.Mask(path, content)) {
		form = append(form, pack.Line{Text: line})
		if start > 0 {
			form[i].Number = start + i
		}
	}
	return form
}

// header is a definition's signature lines, cut short if they are a page of their own.
func header(file *excerpt.File, def *facts.Definition) facts.Span {
	const mostAbove, mostBelow = 4, 14
	span := file.SignatureSpan(def)
	return facts.Span{Start: max(span.Start, def.Line-mostAbove), End: min(span.End, def.Line+mostBelow)}
}

// summary is the first paragraph of a definition's documentation.
func summary(file *excerpt.File, def *facts.Definition) facts.Span {
	const mostLines = 6
	span, started := firstLines(def.Doc, mostLines), false
	if def.Doc.Len() <= mostLines {
		return def.Doc
	}
	for line := span.Start; line <= span.End; line++ {
		if blank := strings.Trim(file.Unmasked(at(line)), " \t/*#\"'") == ""; !blank {
			started = true
		} else if started {
			span.End = line - 1
			break
		}
	}
	return span
}

// body is a definition with its documentation, of which a long one keeps only the summary.
func body(file *excerpt.File, def *facts.Definition) []facts.Span {
	if def.Doc.Len() == 0 || !def.Span.Contains(def.Doc.Start) {
		return []facts.Span{summary(file, def), def.Span}
	}
	return []facts.Span{{Start: def.Span.Start, End: summary(file, def).End}, {Start: def.Doc.End + 1, End: def.Span.End}}
}

// label names a definition for a reader; a test case has only its first line.
func label(def *facts.Definition) string {
	if def.Kind == facts.TestCase {
		return ""
	}
	return def.Qualified()
}
