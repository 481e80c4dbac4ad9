package harvest

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/harvest/distill"
)

const (
	// opening is the bytes in which a document says what it is about.
	opening = 700
	// sameSubject is the likeness from which two openings are on one subject.
	sameSubject = 0.3
	// maxAccounts bounds the documents that are read; the newest are.
	maxAccounts = 2000
)

// An account is a document as it was first committed. So a clean-up changes no later run's judgement.
type account struct {
	path   string
	age    int // the commits since
	terms  []string
	weight float64
}

// retellings finds the documents on a summary's subject.
type retellings struct {
	byPath map[string]*account
	byTerm map[string][]*account
}

func (t *truth) loadRetellings(ctx context.Context, knowledgeFolder string) *retellings {
	var all []*account
	for _, name := range slices.Compact(slices.Sorted(maps.Values(t.history.Names()))) {
		if isMarkdown(name) && !classify.Vendored(name) && !under(name, knowledgeFolder) {
			if versions := t.history.Versions(name); len(versions) > 0 {
				all = append(all, &account{path: name, age: t.ages[versions[len(versions)-1].Commit]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *account) int { return a.age - b.age })
	all = all[:min(len(all), maxAccounts)]
	r := &retellings{byPath: map[string]*account{}, byTerm: map[string][]*account{}}
	for _, a := range all {
		versions := t.history.Versions(a.path)
		content := t.history.Text(ctx, versions[len(versions)-1])
		r.byPath[a.path], a.terms = a, slices.Sorted(maps.Keys(distill.TermsOf(classify.Stem(a.path)+"\n"+content[:min(len(content), opening)])))
		a.terms = slices.DeleteFunc(a.terms, func(term string) bool { return len(term) < 3 || term[0] <= '9' }) // a date is no subject
		for _, term := range a.terms {
			r.byTerm[term] = append(r.byTerm[term], a)
		}
	}
	for _, a := range all {
		for _, term := range a.terms {
			a.weight += r.rarity(term)
		}
	}
	return r
}

func (r *retellings) rarity(term string) float64 {
	return math.Log(float64(len(r.byPath)) / float64(len(r.byTerm[term])))
}

// of names the likest document that took up the summary's subject again, if any did.
// One that was committed with it is its companion. Two or more are attempts, of which none is known to be the last.
func (r *retellings) of(s *source) string {
	own := r.byPath[s.Path]
	if own == nil {
		return ""
	}
	likeness := map[*account]float64{}
	for _, term := range own.terms {
		rarity := r.rarity(term)
		for _, other := range r.byTerm[term] {
			if other != own && other.age <= own.age && rarity > 0 {
				likeness[other] += rarity / math.Sqrt(own.weight*other.weight)
			}
		}
	}
	maps.DeleteFunc(likeness, func(_ *account, share float64) bool { return share < sameSubject })
	others := slices.Collect(maps.Keys(likeness))
	if len(others) == 0 || len(others) == 1 && others[0].age == own.age {
		return ""
	}
	return slices.MinFunc(others, func(a, b *account) int {
		return cmp.Or(cmp.Compare(likeness[b], likeness[a]), cmp.Compare(a.path, b.path))
	}).path
}
