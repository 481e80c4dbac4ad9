package mcpserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
)

const (
	// defaultBudget keeps a reply below the size at which clients warn or cut it.
	defaultBudget  = 8000
	smallestBudget = 800
	// frameTokens covers what is said around a page.
	frameTokens = 80
	// keptBytes bounds the answers that cursors point into. The newest is kept whatever its size.
	keptBytes = 8 << 20
)

const changedSince = "[Files have changed since page 1. This page is of the earlier state; call without cursor for the present one.]\n\n"

// answer is a tool's whole text, at one snapshot.
type answer struct {
	id             string
	tool, worktree string
	snapshot       string
	bytes          int // its size when it was kept
	room           int // tokens a page
	later          later

	writing sync.Mutex // guards what follows
	pages   []string
	written int // of the later texts
}

func (a *answer) add(texts []string) {
	for _, whole := range texts {
		a.pages = append(a.pages, paginate(text.Visible(whole), a.room)...)
	}
}

func (a *answer) length() int { return len(a.pages) + a.later.count - a.written }

// page is the page of that number, from 1, with the way to the next.
func (a *answer) page(ctx context.Context, number int) (string, error) {
	a.writing.Lock()
	defer a.writing.Unlock()
	if number > a.length() {
		return "", fmt.Errorf("that cursor is past the last page, which is page %d", a.length())
	}
	if missing := number - len(a.pages); missing > 0 {
		// Each batch has a fixed cost, so a client that has read far gets as many again.
		to := min(a.written+max(missing, a.written), a.later.count)
		texts, err := a.later.write(ctx, a.written, to)
		if err != nil {
			return "", err
		}
		a.add(texts)
		a.written = to
	}
	content := strings.TrimRight(a.pages[number-1], "\n")
	switch {
	case a.length() == 1:
		return content, nil
	case number == a.length():
		return fmt.Sprintf("%s\n\n[Page %d of %[2]d.]", content, number), nil
	}
	return fmt.Sprintf("%s\n\n[Page %d of %d. For more, call %s with cursor \"%s-%d\".]", content, number, a.length(), a.tool, a.id, number+1), nil
}

// size takes each page that is still to be written for a full one.
func (a *answer) size() int {
	const usual = 4 // bytes a token
	bytes := a.later.count * a.room * usual
	for _, page := range a.pages {
		bytes += len(page)
	}
	return bytes
}

// paginate cuts a text into pages of at most room tokens: between paragraphs
// where that leaves a page half full, else between lines, else anywhere.
func paginate(whole string, room int) (pages []string) {
	for {
		end := fitting(whole, room)
		if pages, whole = append(pages, whole[:end]), whole[end:]; strings.TrimSpace(whole) == "" {
			return pages
		}
	}
}

// fitting is the length of the start of s that goes on one page.
func fitting(s string, room int) int {
	if len(s) <= room { // no token is shorter than a byte
		return len(s)
	}
	const generous = 8 // bytes a token; what lies beyond is not worth counting
	end := min(len(s), generous*room)
	for {
		if end < len(s) {
			end = boundaryBefore(s, end)
		}
		count := tokens.Count(s[:end])
		if count <= room {
			return end
		}
		end = end * room / count
	}
}

func boundaryBefore(s string, end int) int {
	for _, separator := range []string{"\n\n", "\n"} {
		if at := strings.LastIndex(s[:end], separator); at > end/2 {
			return at + len(separator)
		}
	}
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return end
}

// answerStore holds the latest answers of several pages.
type answerStore struct {
	mu      sync.Mutex
	answers []*answer // the least recently used first
	bytes   int
}

// keep gives the answer an id that no other client can guess.
func (s *answerStore) keep(a *answer) {
	a.id, a.bytes = strings.ToLower(rand.Text()[:12]), a.size()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers, s.bytes = append(s.answers, a), s.bytes+a.bytes
	for s.bytes > keptBytes && len(s.answers) > 1 {
		s.bytes -= s.answers[0].bytes
		s.answers = slices.Delete(s.answers, 0, 1)
	}
}

// find gives the answer and the page that a cursor names, or nil.
func (s *answerStore) find(cursor string) (*answer, int) {
	id, page, _ := strings.Cut(strings.Trim(cursor, `" `), "-")
	number, _ := strconv.Atoi(page) // 0 on an error, which is no page
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.answers, func(a *answer) bool { return a.id == id })
	if i < 0 || number < 1 {
		return nil, 0
	}
	a := s.answers[i]
	s.answers = append(slices.Delete(s.answers, i, i+1), a)
	return a, number
}
