package facts

import "slices"

// At is the span of one line.
func At(line int) Span { return Span{line, line} }

// First is the start of the span.
func (s Span) First(most int) Span { return Span{s.Start, min(s.End, s.Start+most-1)} }

// Around is a line with its neighbours, as far as they lie within the span.
func (s Span) Around(line, reach int) Span {
	return Span{max(line-reach, s.Start), min(line+reach, s.End)}
}

// Spans is a list of spans. Overlaps and Covers need it sorted and separate, as [Merge] leaves it.
type Spans []Span

// Merge sorts spans and joins those that touch.
func Merge(spans []Span) (merged Spans) {
	spans = slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.Len() <= 0 })
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End+1 {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Overlaps reports whether any of the spans shares a line with span.
func (spans Spans) Overlaps(span Span) bool {
	i, _ := slices.BinarySearchFunc(spans, span.Start, func(s Span, line int) int { return s.End - line })
	return i < len(spans) && spans[i].Start <= span.End
}

// Covers reports whether any of the spans holds the line.
func (spans Spans) Covers(line int) bool { return spans.Overlaps(At(line)) }

// Lines counts the lines of all the spans.
func (spans Spans) Lines() (lines int) {
	for _, span := range spans {
		lines += span.Len()
	}
	return lines
}
