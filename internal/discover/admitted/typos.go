package admitted

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// A spelling is how often a word is written, and where first.
type spelling struct {
	times, line int
	path        string
}

// readProse counts the long words of a line of a comment or document, and finds a short one that is written twice.
func (r *reading) readProse(file string, line int, said string) {
	const shortest = 6
	last := ""
	for word := range strings.FieldsSeq(said) {
		if word == last && text.IsListed(word, " the an to of is be and for with are by we when will from should can ") {
			r.flaws = append(r.flaws, flaw{category: Typo, subject: "words written twice", summary: fmt.Sprintf("%s says %q", file, word+" "+word), path: file, line: line, proof: fmt.Sprintf("says %q", word+" "+word)})
		}
		last, word = word, strings.TrimRight(word, ".,")
		if len(word) >= shortest && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			r.spell(word, spelling{1, line, file})
		}
	}
}

func (r *reading) spell(word string, more spelling) {
	if r.spellings == nil {
		r.spellings = map[string]spelling{}
	}
	known := cmp.Or(r.spellings[word], spelling{line: more.line, path: more.path})
	known.times += more.times
	r.spellings[word] = known
}

// slips lists what a word may have been, had two inner letters not been swapped, a vowel dropped, a letter doubled or a double one halved.
func slips(word string) (meant []string) {
	for i := 1; i < len(word)-2; i++ {
		meant = append(meant, word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:])
		if len(word) >= 8 && i > 1 && i < len(word)-3 {
			for _, vowel := range "aeiou" {
				meant = append(meant, word[:i]+string(vowel)+word[i:])
			}
		}
		// Before an ending, a double letter tells two words apart, or British from American.
		if rest := strings.TrimLeft(word[i:], word[i:i+1]); word[i] == 'r' && i > 3 || !text.IsListed(rest, " ed ing er ers able ation ment ments ") {
			if meant = append(meant, word[:i+1]+word[i:]); word[i] == word[i+1] {
				meant = append(meant, word[:i]+word[i+1:])
			}
		}
	}
	return meant
}

// misspellings needs no dictionary: it finds the rare words that are one slip away from one which the project uses often.
func (p Project) misspellings(all map[string]spelling) (found []flaw) {
	const rare, often = 2, 3
	sorted := slices.Sorted(maps.Keys(all))
	for i, word := range sorted {
		own := all[word]
		// A word that has other forms here is a word.
		if stem := word[:len(word)-2]; own.times > rare || i > 0 && strings.HasPrefix(sorted[i-1], stem) || i+1 < len(sorted) && strings.HasPrefix(sorted[i+1], stem) {
			continue
		}
		for _, meant := range slips(word) {
			if all[meant].times >= often*own.times && len(p.View.Mentioning(meant)) >= 2*len(p.View.Mentioning(word)) && // one writer may repeat a slip
				!strings.HasSuffix(meant, "eable") && p.isOnlyTalkedOf(word) {
				found = append(found, flaw{
					category: Typo, subject: "misspelt words", summary: fmt.Sprintf("%s has %q for %q", own.path, word, meant),
					path: own.path, line: own.line, proof: fmt.Sprintf("has %q for %q", word, meant),
				})
				break
			}
		}
	}
	return found
}
