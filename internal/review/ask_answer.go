package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	longestLine = 400 // bytes
	// noteTokens is kept free for the sentence that ends an answer.
	noteTokens = 20
)

// A desk answers what a model asks about one part, and shows no line twice.
type desk struct {
	job    *Job
	view   *index.View
	source *excerpt.Reader
	room   int // the tokens that are left

	changed, quoted map[string]bool // by path
	seen            map[fileLine]bool
}

type fileLine struct {
	path string
	line int
}

func newDesk(j *Job, part Part, room int) *desk {
	d := &desk{job: j, source: excerpt.NewReader(j.Files), room: room, changed: map[string]bool{}, quoted: map[string]bool{}, seen: map[fileLine]bool{}}
	for _, file := range part.ChangedFiles() {
		d.changed[file.Path] = true
	}
	for _, item := range part.Packed.Items {
		// Rules are quoted from the target, and history from the past.
		if kind := pack.Kind(item.Kind); kind == pack.Standard || kind == pack.History || kind == pack.Knowledge {
			continue
		}
		d.quoted[item.Path] = true
		for i, row := range strings.Split(item.Text, "\n") {
			if i < len(item.LineNumbers) && (pack.Kind(item.Kind) != pack.Diff || !strings.HasPrefix(row, "-")) {
				d.seen[fileLine{item.Path, item.LineNumbers[i]}] = true
			}
		}
	}
	return d
}

// A draft is the answer to one ask, as it grows.
type draft struct {
	*Asked
	text    string
	pending []passage
	cut     int // passages that are not shown whole
}

func (a *draft) firstLength() int {
	if len(a.pending) == 0 {
		return 0
	}
	return a.pending[0].span.Len()
}

// answer gives the text for the model, and notes in each ask what it got. The asks take turns, so that the first cannot use up the room.
func (d *desk) answer(ctx context.Context, asks []Asked) (answers string, err error) {
	if d.view, err = d.job.View(ctx); err != nil {
		return "", err
	}
	var drafts []*draft
	for i := range asks {
		next := &draft{Asked: &asks[i], text: "## You asked for " + markdown.AsCode(asks[i].String()) + "\n\n"}
		cost := tokens.Count(next.text) + noteTokens
		if i >= mostAsks || cost > d.room {
			next.Note = "not answered, for lack of room"
			continue
		}
		if next.pending, next.Note, err = d.find(ctx, asks[i]); err != nil {
			return "", err
		}
		if len(next.pending) > 0 {
			next.Note = ""
		}
		d.room, drafts = d.room-cost, append(drafts, next)
	}
	// An ask's first passage is cut if it must be. The short ones go first, and leave what they do not need to the long.
	for i, next := range slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int { return a.firstLength() - b.firstLength() }) {
		d.show(next, d.room/(len(drafts)-i), true)
	}
	for range mostDefinitions + mostUses {
		for _, next := range drafts {
			d.show(next, d.room/2, false)
		}
	}
	for _, done := range drafts {
		if done.cut += len(slices.DeleteFunc(done.pending, d.isSeen)); done.cut > 0 {
			done.Note = text.Count(done.cut, "passage") + " cut or left out, for lack of room"
		} else if done.Note == "" && len(done.Shown) == 0 {
			done.Note = "all of it is shown already"
		}
		if done.Note != "" {
			done.text += "(" + done.Note + ")\n\n"
		}
		done.Tokens, answers = tokens.Count(done.text), answers+done.text
	}
	if len(drafts) < len(asks) {
		answers += "There is no room to answer the rest.\n\n"
	}
	return answers, nil
}

func (d *desk) isSeen(p passage) bool {
	for i, row := range d.source.File(p.path).Lines(p.span) {
		if !d.seen[fileLine{p.path, p.span.Start + i}] && !markdown.IsBlank(row) {
			return false
		}
	}
	return true
}

// show adds a draft's next passage that has something new.
func (d *desk) show(to *draft, room int, mayCut bool) {
	for len(to.pending) > 0 && d.isSeen(to.pending[0]) {
		to.pending = to.pending[1:]
	}
	if len(to.pending) == 0 {
		return
	}
	p := to.pending[0]
	to.pending = to.pending[1:]
	p.span.End = min(p.span.End, p.span.Start+room) // a line is at least a token
	block, shown := d.quote(p)
	cost := tokens.Count(block)
	if cost > room {
		to.cut++
	}
	for ; cost > room; cost = tokens.Count(block) {
		if p.span.End = p.span.Start + (p.span.Len()-1)*room/cost - 1; !mayCut || p.span.End < p.span.Start {
			return
		}
		block, shown = d.quote(p)
	}
	for line := p.span.Start; line <= p.span.End; line++ {
		d.seen[fileLine{p.path, line}] = true
	}
	d.room, to.text, to.Shown = d.room-cost, to.text+block, append(to.Shown, shown...)
}

// quote gives a passage's lines that the model has not seen, masked and numbered.
func (d *desk) quote(p passage) (block string, shown []Lines) {
	var rows []string
	for i, row := range d.source.File(p.path).Lines(p.span) {
		line := p.span.Start + i
		continues := len(shown) > 0 && shown[len(shown)-1].EndLine == line-1
		switch {
		case !d.seen[fileLine{p.path, line}]:
			if !continues {
				shown = append(shown, Lines{p.path, line, line})
			}
			shown[len(shown)-1].EndLine = line
			rows = append(rows, fmt.Sprintf("%d| %s", line, text.Visible(text.Clip(row, longestLine))))
		case continues || i == 0:
			rows = append(rows, "… (shown already)")
		}
	}
	heading := markdown.AsCode(fmt.Sprintf("%s:%d-%d", p.path, p.span.Start, p.span.End)) + " " + text.OneLine(text.Clip(p.what, longestAsk))
	return strings.TrimSpace(heading) + "\n" + strings.Join(markdown.Fenced("", rows), "\n") + "\n\n", shown
}
