package distill

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
)

// cue is a set of things that wording suggests.
type cue uint64

// What a heading or a label announces.
const (
	todo    cue = 1 << iota
	status      // how far the work got, and how well
	files       // what was touched
	links       // where to read on
	diary       // what was done, which may hide knowledge
	general     // anything at all
	choice      // a way that was considered
	open        // faults that are not mended
	trial       // how to try this one piece of work, or take it back
	advice      // reasons or traps, and nothing else
	trouble
	howTo
	sample
	facts
	idea
	// The parts of an error's story, when one is the whole of a label.
	symptom
	cause
	remedy
	lesson
	// What a sentence does.
	plans
	chats
	boasts
	explains
	aims // a purpose or a consequence, which praise has too
	warns
	denies // which a list of features does too
	owes   // "due to", a reason only in a whole sentence
	moot   // there was nothing to mend
	wishes
	blames  // it says what led to a fault
	futile  // a cure that was none
	recalls // it speaks of what is no more
	decides
	fails
	// How a sentence starts.
	logs
	orders
	checks
	continues
	outdated // it brings in code that is not to be copied
)

const (
	story    = symptom | cause | remedy | lesson
	noise    = todo | status | files | links | open | trial
	reasoned = explains | aims | warns | denies | decides
	kindCues = trouble | howTo | sample | facts | idea
)

func (c cue) has(some cue) bool { return c&some != 0 }

// A lexicon finds phrases. In its lists, commas part them and * ends a stem.
type lexicon map[string][]phrase // by the first bytes of the first word

type phrase struct {
	words []string
	stem  bool
	cue   cue
}

func keyOf(word string) string { return word[:min(len(word), 3)] }

func newLexicon(lists map[cue]string) func() lexicon {
	return sync.OnceValue(func() lexicon {
		l := lexicon{}
		for c, list := range lists {
			for written := range strings.SplitSeq(list, ",") {
				words := words.Split(written)
				l[keyOf(words[0])] = append(l[keyOf(words[0])], phrase{words, strings.HasSuffix(written, "*"), c})
			}
		}
		return l
	})
}

// starting gives the cues of the longest phrases with which the words start, and their length.
func (l lexicon) starting(words []string) (found cue, length int) {
	if len(words) == 0 {
		return 0, 0
	}
	for _, p := range l[keyOf(words[0])] {
		last := len(p.words) - 1
		if last >= len(words) || len(p.words) < length || !slices.Equal(p.words[:last], words[:last]) ||
			words[last] != p.words[last] && (!p.stem || !strings.HasPrefix(words[last], p.words[last])) {
			continue
		}
		if len(p.words) > length {
			found, length = 0, len(p.words)
		}
		found |= p.cue
	}
	return found, length
}

// within gives the cues of the phrases among the words, and how many words are in none.
func (l lexicon) within(words []string) (found cue, others int) {
	for len(words) > 0 {
		c, length := l.starting(words)
		if found |= c; length == 0 {
			others++
		}
		words = words[max(1, length):]
	}
	return found, others
}

// proseWords leaves out code spans, whose words are no cue.
func proseWords(s string) []string {
	var found []string
	for span, isCode := range markdown.Spans(s) {
		if isCode {
			found = append(found, "`")
		} else {
			found = append(found, words.Split(span)...)
		}
	}
	return found
}

// headingCues reads a title. Words such as "status" and "notes" count only where little else is said.
func headingCues(title string) cue {
	found, _ := headingWords().within(proseWords(title))
	title, _, _ = strings.Cut(title, " (")
	if alone, others := loneWords().within(proseWords(title)); others == 0 {
		found |= alone
	}
	return found
}

// roleOf gives what a label announces, if it says nothing else.
func roleOf(label string) cue {
	label, _, _ = strings.Cut(label, "(")
	words := slices.DeleteFunc(proseWords(label), func(word string) bool { return word[0] <= '9' })
	if found, others := labelWords().within(words); others == 0 && (!found.has(symptom) || !found.has(remedy)) { // "Issues fixed" is neither
		for _, role := range []cue{lesson, remedy, cause, symptom} {
			if found.has(role) {
				return role
			}
		}
	}
	return headingCues(label) & noise
}
