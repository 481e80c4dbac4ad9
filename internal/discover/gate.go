package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/discover/admitted"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
)

// wanted reports whether the candidate would enter the queue, given a score that is high enough.
func (c *candidate) wanted() bool {
	return c.stored == nil || c.stored.Status == findings.Gone || c.stored.Status == findings.Rejected && len(c.newEvidence()) > 0
}

// passes reports whether anything, new or waiting, reaches the threshold.
func (r *run) passes(candidates []*candidate) bool {
	reaches := func(f *findings.Finding) bool { return f.Score >= r.Threshold && r.Focus.Holds(f) }
	return slices.ContainsFunc(r.queue.All, func(f *findings.Finding) bool { return f.Status.Active() && reaches(f) }) ||
		slices.ContainsFunc(candidates, func(c *candidate) bool { return (c.wanted() || c.stored.Status.Active()) && reaches(c.Finding) })
}

// deferred gives the candidates that pass but are not among the best. Those that wait undecided keep their
// places, so that a second run adds nothing until decisions make room.
func (r *run) deferred(candidates []*candidate) map[*candidate]bool {
	ranked := convert.Filter(candidates, func(c *candidate) bool {
		return r.Focus.Holds(c.Finding) && (c.wanted() && c.Score >= r.Threshold || c.stored != nil && c.stored.Status == findings.New)
	})
	score := func(c *candidate) float64 {
		if c.wanted() {
			return c.Score
		}
		return max(c.Score, c.stored.Score)
	}
	slices.SortFunc(ranked, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), convert.Bit(a.wanted())-convert.Bit(b.wanted()), strings.Compare(a.ID, b.ID))
	})
	deferred := map[*candidate]bool{}
	const leastOfAKind, oneIn = 3, 8
	room, placed := cmp.Or(r.Max, DefaultMax), map[string]int{}
	mostOfAKind := max(leastOfAKind, room/oneIn)
	for _, c := range ranked {
		kind := c.doubtfulKind()
		if c.wanted() && (room <= 0 || kind != "" && placed[kind] >= mostOfAKind) {
			deferred[c] = true
			continue
		}
		room--
		placed[kind]++
	}
	return deferred
}

// doubtfulKind is what a candidate shares with others that must not fill the queue: a category that
// can seldom be acted on, or a document that nobody named. It is empty for the rest.
func (c *candidate) doubtfulKind() string {
	switch {
	case c.isInPassing():
		return c.claims[0].Source
	case isOwn(c.Finding) && !admitted.IsDependable(c.Category):
		return c.Category
	}
	return ""
}

// isInPassing reports whether only documents that a scan came across speak of the candidate.
func (c *candidate) isInPassing() bool {
	return len(c.claims) > 0 && !slices.ContainsFunc(c.claims, func(claim *ingest.Claim) bool { return !claim.InPassing })
}

// admit changes the queue, in memory, and sorts the findings into the result.
func (r *run) admit(candidates []*candidate) {
	added, deferred := map[*findings.Finding]bool{}, r.deferred(candidates)
	r.Deferred = len(deferred)
	for _, c := range candidates {
		switch {
		case !r.Focus.Holds(c.Finding), deferred[c]:
		case c.stored != nil && c.stored.Status.Active():
			if c.grew() {
				*c.stored = *c.Finding
				r.queue.Touch(c.stored)
			}
		case c.stored != nil && (!c.wanted() || c.Score < r.Threshold):
			r.Closed = append(r.Closed, c.stored)
		case c.Score < r.Threshold:
			r.Below = append(r.Below, c.Finding)
		case c.stored != nil:
			reason := "its cause is back"
			if c.stored.Status == findings.Rejected {
				reason = "back after its rejection, with new evidence: " + strings.Join(c.newEvidence(), "; ")
			}
			c.Record(findings.Event{Status: findings.New, At: r.Now, Reason: reason})
			*c.stored, added[c.stored] = *c.Finding, true
			r.queue.Touch(c.stored)
		default:
			c.Record(findings.Event{Status: findings.New, At: r.Now})
			added[c.Finding] = true
			r.queue.Add(c.Finding)
		}
	}
	for _, f := range r.queue.All {
		if added[f] {
			r.Added = append(r.Added, f)
		} else if f.Status.Active() && r.Focus.Holds(f) {
			r.Queued = append(r.Queued, f)
		}
	}
	for _, list := range [][]*findings.Finding{r.Added, r.Queued, r.Below, r.Closed, r.Gone} {
		findings.Rank(list)
	}
}

// grew reports whether the candidate has a source, or a source's evidence, that the stored finding lacks.
func (c *candidate) grew() bool {
	return len(c.Sources) > len(c.stored.Sources) || slices.ContainsFunc(c.Evidence, func(e findings.Evidence) bool {
		return e.Kind == findings.Stated && !slices.Contains(c.stored.Evidence, e)
	})
}

// newEvidence says what speaks for a finding now that did not when it was stored.
// The same words in another file, or other words from the same source, are no news.
func (c *candidate) newEvidence() []string {
	var newEvidence []string
	for _, m := range c.Sources[len(c.stored.Sources):] {
		if !slices.ContainsFunc(c.stored.Sources, func(old findings.Mention) bool { return old.Source == m.Source || old.Digest == m.Digest }) {
			newEvidence = append(newEvidence, m.Place()+" reports it too")
		}
	}
	for _, e := range c.Evidence {
		i := slices.IndexFunc(c.stored.Evidence, func(old findings.Evidence) bool { return sameEvidence(old, e) })
		switch {
		case i >= 0 && e.Kind == findings.History:
			// Half as many commits again make it another matter; one more does not.
			if before := c.stored.Evidence[i].Commits; e.Commits >= before+max(leastShared, before/2) && newEvidence == nil {
				newEvidence = append(newEvidence, fmt.Sprintf("%d commits show it now, against %d then", e.Commits, before))
			}
		case i < 0 && e.Kind != findings.Text && e.Kind != findings.Cited && len(c.stored.Evidence) < mostEvidence: // a full list may have lost it
			newEvidence = append(newEvidence, strings.TrimSpace(e.Place()+" "+e.Text))
		}
	}
	return newEvidence[:min(len(newEvidence), 5)]
}

// sameEvidence holds although lines shift and files move.
func sameEvidence(a, b findings.Evidence) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Name != "":
		return a.Name == b.Name
	case a.Kind == findings.Stated:
		return findings.ID(a.Text) == findings.ID(b.Text)
	}
	return a.Path[strings.LastIndexByte(a.Path, '/')+1:] == b.Path[strings.LastIndexByte(b.Path, '/')+1:]
}

// Focus narrows a run to a part of the code, or to a topic. The zero value leaves it open.
type Focus struct {
	Text   string
	IsPath bool // Text is a file or folder, from the root
}

// Holds reports whether a finding is about the path, or has at least half of the topic's words.
func (focus Focus) Holds(f *findings.Finding) bool {
	if focus.Text == "" {
		return true
	}
	if focus.IsPath {
		return slices.ContainsFunc(f.Files(), func(file string) bool {
			return focus.Text == "." || within(file, focus.Text) || within(focus.Text, file)
		})
	}
	topic := keywords.Of(focus.Text)
	shared := convert.Count(keywords.Of(strings.Join(append(f.Files(), f.Category, f.Summary, f.Detail), "\n")), func(word keywords.Word) bool {
		return slices.ContainsFunc(topic, func(wanted keywords.Word) bool { return wanted.Term == word.Term })
	})
	return 2*shared >= len(topic)
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// focusOn takes what names a file or folder as that, and anything else as a topic.
func focusOn(p *project.Project, given string) (Focus, error) {
	if given = strings.TrimSpace(given); given == "" {
		return Focus{}, nil
	}
	located, err := p.Locate(given)
	switch {
	case err == nil:
		return Focus{Text: located, IsPath: true}, nil
	case strings.Contains(given, "/") && !strings.Contains(given, " "):
		return Focus{}, err
	case len(keywords.Of(given)) == 0:
		return Focus{}, usage.Errorf("%q is too vague for a focus; give a file, a folder or a topic", given)
	}
	return Focus{Text: given}, nil
}
