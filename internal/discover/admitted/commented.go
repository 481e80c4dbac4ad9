package admitted

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

// A block is comment lines that look like code.
type block struct {
	path        string
	line, count int
	longest     string // as the file has it
}

var statement = text.Pattern(`[;{}(\[]$|\w\(.*\)[:,]?$|^[\w.@$]+ :?= |^[})\]]+,?$|^end$|^(?:assert\w*|return|def|import) `)

// blocks leaves out those with a word of explanation, which are kept on purpose.
func (s *source) blocks() (found []block) {
	const leastLines = 3
	for i := 0; i < len(s.lines); i++ {
		b, statements := block{path: s.path, line: i + 1}, 0
		for ; i < len(s.lines) && !s.hasCode(i) && strings.TrimSpace(s.lines[i]) != ""; i++ {
			said := s.comment(i)
			if b.count += convert.Bit(said != ""); said != "" && statement().MatchString(said) {
				if statements++; len(s.lines[i]) > len(b.longest) {
					b.longest = s.lines[i]
				}
			} else if b.count == 1 && said != "" { // prose, or an example that prose leads to
				statements = -len(s.lines)
			}
		}
		if statements >= leastLines && 10*statements >= 7*b.count && !text.HasAny(strings.Join(s.lines[max(b.line-3, 0):i], " "), "TODO", "FIXME", "ebug", "print") {
			found = append(found, b)
		}
	}
	return found
}

// commentedOut gives the blocks that were code, until a commit switched them off years ago.
func (p Project) commentedOut(ctx context.Context, blocks []block) (found []flaw) {
	for _, b := range blocks[:min(len(blocks), mostDated)] {
		edits := p.History.EditsWith(ctx, b.path, b.longest)
		if len(edits) == 0 || p.age(edits[len(edits)-1].Date) < 2*year {
			continue
		}
		edit, code := edits[len(edits)-1], withoutMarks(b.longest)
		live := func(version history.Version) (n int) { // the same line may stand elsewhere in the file
			s := newSource(b.path, p.History.Text(ctx, version), p.View.Syntax(b.path))
			for i, line := range s.lines {
				n += convert.Bit(s.hasCode(i) && strings.TrimSpace(line) == code)
			}
			return n
		}
		if live(edit.Before) > live(edit.Version) {
			found = append(found, flaw{
				category: CommentedCode, subject: b.path, summary: fmt.Sprintf("Code in %s has been commented out since %d", path.Base(b.path), edit.Date.Year()), path: b.path, line: b.line,
				proof: fmt.Sprintf("starts %d lines that %s on %s turned into a comment", b.count, git.Short(edit.Commit), edit.Date.Format(time.DateOnly)),
			})
		}
	}
	return found
}
