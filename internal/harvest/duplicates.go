package harvest

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// run is the number of words in a row by which text is recognised.
const run = 3

// duplicates indexes what has been said, and where. It only grows, so what one harvest
// takes for a repeat, the next does too.
type duplicates struct {
	seed         maphash.Seed
	runs         map[uint64]string
	fingerprints map[string]string
}

func newDuplicates() *duplicates {
	return &duplicates{maphash.MakeSeed(), map[uint64]string{}, map[string]string{}}
}

// fingerprint names a section by its text, whatever its spacing.
func fingerprint(lines []string) string {
	const enough = 12
	return journal.Sum([]byte(text.Squeeze(strings.Join(lines, " "))))[:enough]
}

// runsOf hashes the runs of each sentence, point, row and line of code, without labels and the emptiest words.
func (k *duplicates) runsOf(blocks []markdown.Block) (runs []uint64) {
	markdown.Walk(blocks, func(b *markdown.Block) {
		if b.Kind == markdown.Heading || b.Kind == markdown.Comment || distill.IsRemark(b.Text) {
			return
		}
		said := b.Text
		if label, rest, found := strings.Cut(strings.Replace(said, ":**", "**:", 1), "**:"); found && strings.HasPrefix(label, "**") && strings.Count(label, " ") <= 1 {
			said = rest
		}
		for _, line := range append(markdown.Sentences(said), b.Lines...) {
			words := slices.DeleteFunc(words.Split(line), isPadding)
			for i := 0; i < len(words) && (i == 0 || i+run <= len(words)); i++ {
				runs = append(runs, maphash.String(k.seed, strings.Join(words[i:min(i+run, len(words))], " ")))
			}
		}
	})
	return runs
}

// isPadding is narrower than words.IsGrammar: a repeat is dropped, and "to" for "from" makes another statement.
var isPadding = words.Set("a an the we our it its is are of that this now also")

func (k *duplicates) add(where, fingerprint string, blocks []markdown.Block) {
	if fingerprint != "" && k.fingerprints[fingerprint] == "" {
		k.fingerprints[fingerprint] = where
	}
	for _, key := range k.runsOf(blocks) {
		k.runs[key] = cmp.Or(k.runs[key], where)
	}
}

func (k *duplicates) addFile(d *knowledge.Document) {
	k.add(d.Path, "", d.Blocks)
	for _, entry := range d.Entries() {
		for _, fingerprint := range entry.Fingerprints {
			k.add(d.Path, fingerprint, nil)
		}
	}
}

// find gives where most of an entry has been said, if anywhere, and whether all of it has.
// One new word makes it new: a changed limit is no repeat of the old one.
func (k *duplicates) find(fingerprint string, blocks []markdown.Block) (where string, repeats bool) {
	if where = k.fingerprints[fingerprint]; where != "" {
		return where, true
	}
	const least = 3
	runs, said, votes := k.runsOf(blocks), 0, map[string]int{}
	for _, key := range runs {
		if place := k.runs[key]; place != "" {
			if said, votes[place] = said+1, votes[place]+1; votes[place] > votes[where] {
				where = place
			}
		}
	}
	if len(runs) < least || said < len(runs) && 2*votes[where] < len(runs) {
		return "", false
	}
	return where, said == len(runs)
}
