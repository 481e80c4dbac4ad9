package harvest

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// quoteLength is how much of a line of code a reason shows.
const quoteLength = 60

// quotedCode is the files that a summary names, as they were when it was committed and as they are.
type quotedCode struct {
	view      *index.View
	source    *source
	then, now func() string // squashed
}

func (t *truth) codeQuotedBy(ctx context.Context, s *source) *quotedCode {
	joined := func(read func(name string) string) func() string {
		return sync.OnceValue(func() string {
			names := convert.Unique(convert.All(t.code.About(s.document.Mentions, s.Path), func(symbol knowledge.Symbol) string { return symbol.Path }))
			names = slices.DeleteFunc(names, classify.Prose)
			return squashed(strings.Join(convert.All(names[:min(len(names), maxRead)], read), ""))
		})
	}
	q := &quotedCode{view: t.view, source: s}
	q.now, q.then = joined(q.today), joined(func(name string) string {
		content, _ := t.repo.ReadFile(ctx, s.commit, name, index.MaxFileSize) // a file that was not there yet quotes nothing
		return string(content)
	})
	return q
}

func (q *quotedCode) today(name string) string {
	content, _ := q.view.Snapshot().Text(name) // a folder has no text
	return content
}

// squashed leaves out what a formatter may change.
func squashed(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("'\"`;,\x00", r) {
			return -1
		}
		return r
	}, code)
}

// rewritten objects to a claim if most of what it quoted from the code is there no more. A sketch, which never was, passes.
func (q *quotedCode) rewritten(c distill.Claim) string {
	if c.Recalls || q.source.commit == "" {
		return ""
	}
	taken := convert.Filter(c.Quotes(), func(quote string) bool { return strings.Contains(q.then(), squashed(quote)) })
	gone := slices.DeleteFunc(slices.Clone(taken), q.stands)
	if 2*len(gone) <= len(taken) {
		return ""
	}
	return text.Clip(gone[0], quoteLength) + " is no longer in the code"
}

// stands looks in the summary's files, and then wherever the quote's rarest name is.
func (q *quotedCode) stands(quote string) bool {
	sought := squashed(quote)
	if strings.Contains(q.now(), sought) {
		return true
	}
	var fewest []*index.File
	for name := range text.Identifiers(quote) {
		if files := q.view.Mentioning(name); len(files) > 0 && (fewest == nil || len(files) < len(fewest)) {
			fewest = files
		}
	}
	return len(fewest) > maxRead || slices.ContainsFunc(fewest, func(file *index.File) bool { return strings.Contains(squashed(q.today(file.Path)), sought) })
}
