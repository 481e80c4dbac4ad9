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

// quote is the masked lines of the spans.
func quote(file *excerpt.File, spans ...facts.Span) pack.Form {
	var form pack.Form
	for _, span := range facts.Merge(spans) {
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
	spans = facts.Merge(spans)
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
	span, started := def.Doc.First(mostLines), false
	if def.Doc.Len() <= mostLines {
		return def.Doc
	}
	for line := span.Start; line <= span.End; line++ {
		if blank := strings.Trim(file.Unmasked(facts.At(line)), " \t/*#\"'") == ""; !blank {
			started = true
		} else if started {
			span.End = line - 1
			break
		}
	}
	return span
}
