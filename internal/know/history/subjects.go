package history

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

// termSize is the bytes of a hashed term.
const termSize = 4

// TermsOf lists the distinct terms by which a subject is known: its words, their pairs, as in "add setting", and its
// numbers, which may be issues'.
func TermsOf(subject string) (terms []chunk.Term) {
	var previous chunk.Term
	for name := range text.Identifiers(subject) {
		if words.IsStop(name) {
			continue
		}
		if terms = chunk.AppendTerms(terms, name); len(terms) > 0 {
			whole := terms[len(terms)-1]
			if previous != 0 {
				terms = append(terms, previous*31+whole)
			}
			previous = whole
		}
	}
	for _, word := range words.Split(subject) {
		if len(word) > 2 && strings.Trim(word, "0123456789") == "" {
			terms = append(terms, chunk.Term(words.Hash(word)))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func termsOf(subject string) string {
	const longest = 300 // bytes
	var packed []byte
	for _, term := range TermsOf(text.Clip(subject, longest)) {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(term))
	}
	return string(packed)
}

// Worded is a commit whose subject has some wanted terms.
type Worded struct {
	Commit
	ID     string
	Has    []int // their places in the set
	Length int   // all its subject's terms

	source *commit
}

// Wording lists, newest first, the commits whose subjects have any of the terms, and counts all
// that were looked at. Sweeps, releases and bots' commits are left out.
func (h *History) Wording(set *chunk.TermSet) (found []Worded, of int) {
	for i := range h.commits {
		c := &h.commits[i]
		if !c.counted {
			continue
		}
		var has []int
		for packed := c.record.terms; len(packed) >= termSize; packed = packed[termSize:] {
			if place := set.Index(chunk.Term(binary.LittleEndian.Uint32([]byte(packed[:termSize])))); place >= 0 {
				has = append(has, place)
			}
		}
		if of++; has != nil {
			found = append(found, Worded{c.Commit, c.record.id, has, len(c.record.terms) / termSize, c})
		}
	}
	return found, of
}

// Starting finds the commit whose id starts so, among those that were read.
func (h *History) Starting(prefix string) (Commit, bool) {
	if i := slices.IndexFunc(h.commits, func(c commit) bool { return strings.HasPrefix(c.record.id, prefix) }); i >= 0 {
		return h.commits[i].Commit, true
	}
	return Commit{}, false
}

// Describe reads a commit's message, and lists the files that it added.
func (h *History) Describe(ctx context.Context, w Worded) (origin Origin, added []string, ok bool) {
	for i, e := range w.source.record.edits {
		if e.added && e.from == "" {
			added = append(added, w.source.present[i])
		}
	}
	origin, ok = h.origin(ctx, w.source.record)
	return origin, added, ok
}
