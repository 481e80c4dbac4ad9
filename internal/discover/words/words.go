// Package words takes a report apart into the words and code names that say
// what it is about, and knows how usual a word is in any software project.
package words

import (
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
)

// Word is a term, with the identifier that it is the whole or a part of.
type Word struct {
	Term chunk.Term
	Text string
}

// fillers are grammar, and the verbs and labels with which any change is announced.
const fillers = `a about above after again all almost also always am an and another any anything are aren around as at be because been before
	being below between both but by can cannot could couldn currently did didn do does doesn doing don down during each eg either else enough etc even
	ever every for from further get gets got had has hasn have having he her here his how however ie if in instead into is isn it its itself just
	let like ll longer may me might more most much must my need needs neither never no nor not now of off often on once one only onto or other otherwise
	our out over own per please rather re really same see seem seems several shall she should shouldn since so some something sometimes still such than that the their them then there
	these they this those though through thus to too under unless until up upon us use used uses using ve very via was wasn way we well were what when
	whenever where whether which while who whose why will with within without won would yet you your
	add added adding adds allow allows avoid bug bugfix chore closes ensure feat fix fixed fixes fixing improve improved issue make makes pr refactor
	remove removed resolves support update updated`

var fillerSet = sync.OnceValue(func() map[string]bool { return Set(fillers) })

// IsFiller reports whether a word says nothing of what a text is about.
func IsFiller(word string) bool { return fillerSet()[strings.ToLower(word)] }

// Set holds the words of a list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Of lists the words of a text, each once, without fillers, addresses, commit ids and trailers.
func Of(s string) []Word {
	var found []Word
	var terms []chunk.Term
	seen := map[chunk.Term]bool{}
	for name := range text.Identifiers(Clean(s)) {
		if IsFiller(name) || isDigest(name) {
			continue
		}
		terms = chunk.AppendTerms(terms[:0], name)
		for _, term := range terms {
			if !seen[term] {
				seen[term], found = true, append(found, Word{term, name})
			}
		}
	}
	return found
}

// Clean drops what says where and by whom, not what: addresses, handles and trailers.
func Clean(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		if key, _, ok := strings.Cut(strings.ToLower(line), ":"); ok && (strings.HasSuffix(key, "-by") || key == "change-id") {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			isHandle := strings.Contains(field, "@") && !strings.ContainsAny(field, "/`(")
			if !strings.Contains(field, "://") && !isHandle {
				out.WriteString(field)
				out.WriteByte(' ')
			}
		}
		out.WriteByte('\n')
	}
	return strings.Map(func(r rune) rune {
		if r == '’' {
			return '\''
		} else if r > unicode.MaxASCII && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return ' '
		}
		return r
	}, out.String())
}

// isDigest knows hexadecimal ids and versions such as v1.
func isDigest(name string) bool {
	return strings.ContainsAny(name, "0123456789") && (len(name) >= 6 && strings.Trim(name, "0123456789abcdef") == "" ||
		name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "")
}
