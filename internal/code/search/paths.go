package search

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/words"
)

// pathWord is a word of a query, or a part of a name in it, in lower case.
type pathWord struct{ text, stem string }

func (q *question) addPathWords(name string) {
	for _, part := range parts(name) {
		w := pathWord{part, words.Stem(part)}
		if len(q.words) < mostWords && !slices.ContainsFunc(q.words, func(known pathWord) bool { return known.stem == w.stem }) {
			q.words = append(q.words, w)
		}
	}
}

// parts lists the words of a name that have two letters or more.
func parts(name string) []string {
	return slices.DeleteFunc(words.Parts(name), func(part string) bool { return len(part) < 2 })
}

// covers is the share of a part of a path that the word accounts for: all of
// "config" for "configuration", and some of "healthchecks" for "checking".
func (w pathWord) covers(part string) float64 {
	switch {
	case part[0] == w.text[0] && (len(part) >= 3 && strings.HasPrefix(w.text, strings.TrimSuffix(part, "s")) || words.Stem(part) == w.stem):
		return 1
	case len(w.stem) >= 4 && strings.Contains(part, w.stem):
		return min(1, float64(len(w.text))/float64(len(part)))
	}
	return 0
}

// wordSet has a bit for each of a question's words.
type wordSet uint32

// inName finds the words in the name of a file or folder, and the share of it that they make up.
func (q *question) inName(name string) (found wordSet, share float64) {
	count := 0
	for _, part := range parts(name) {
		covered := 0.0
		for i, w := range q.words {
			if c := w.covers(part); c > 0 {
				found, covered = found|1<<i, covered+c
			}
		}
		if covered < 1 && slices.Contains(q.compounds, part) {
			covered = 1
		}
		share, count = share+min(1, covered), count+1
	}
	return found, share / float64(max(count, 1))
}

// pathMatcher compares paths with a question. Files in order share the work on their folder.
type pathMatcher struct {
	*question
	dir      string
	inFolder wordSet
	ofFolder float64
}

// match gives the share of the query that is in a file's name or folder,
// and the share of the file's name that is in the query.
func (m *pathMatcher) match(file string) (ofQuery, ofName float64) {
	if dir, _ := path.Split(file); dir != m.dir {
		m.dir = dir
		m.inFolder, m.ofFolder = m.inName(path.Base(dir))
	}
	found, ofName := m.inFolder, m.ofFolder
	if stem := classify.Stem(file); stem != "index" && stem != "mod" && stem != "__init__" {
		found, ofName = m.inName(stem)
	}
	return float64(bits.OnesCount32(uint32(found|m.inFolder))) / float64(max(len(m.words), 1)), ofName
}
