package discover

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/discover/admitted"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
)

// causes tells why a stored finding no longer holds. It says nothing of what this run did not look at.
type causes struct {
	*run
	met        map[string]bool // by id and digest: a source or the code shows it in this run
	exhaustive map[string]bool // the sources whose silence counts
	renamed    func() map[string]string
}

// retire marks the waiting findings whose cause is gone, and drops the candidates that would bring such a one back.
func (r *run) retire(candidates []*candidate) []*candidate {
	c := causes{r, map[string]bool{}, map[string]bool{}, sync.OnceValue(r.History.Names)}
	for _, candidate := range candidates {
		c.met[candidate.ID] = true
		for _, claim := range candidate.claims {
			c.met[digestOf(claim)] = true
		}
	}
	for _, f := range r.admissions {
		c.met[f.ID] = true
	}
	for _, source := range r.Result.Sources {
		c.exhaustive[source.Source] = source.Status == ingest.StatusRead && !source.Partial
	}
	for _, f := range r.queue.All {
		if !f.Status.Active() || !r.Focus.Holds(f) || isReopened(f) {
			continue
		}
		if why := c.gone(f); why != "" {
			f.Record(findings.Event{Status: findings.Gone, At: r.Now, Reason: why})
			r.queue.Touch(f)
			r.Gone = append(r.Gone, f)
		}
	}
	return slices.DeleteFunc(candidates, func(candidate *candidate) bool {
		return candidate.stored != nil && candidate.stored.Status == findings.Gone && (slices.Contains(r.Gone, candidate.stored) || c.gone(candidate.stored) != "")
	})
}

// isReopened knows a finding that a person accepted after a run had called it gone.
func isReopened(f *findings.Finding) bool {
	n := len(f.History)
	return f.Status == findings.Open && n >= 2 && f.History[n-2].Status == findings.Gone
}

func (c causes) gone(f *findings.Finding) string {
	if isOwn(f) {
		return c.ownGone(f)
	}
	files := f.Files()
	symbols := convert.Filter(f.Evidence, func(e findings.Evidence) bool { return e.Kind == findings.Symbol })
	defined := slices.ContainsFunc(symbols, func(e findings.Evidence) bool {
		return len(c.View.Defining(e.Name[strings.LastIndexByte(e.Name, '.')+1:])) > 0 || c.isUnread(e.Path)
	})
	switch {
	case slices.ContainsFunc(f.Evidence, findings.IsFirm) && !defined && !slices.ContainsFunc(files, c.exists):
		return files[0] + " is gone"
	case len(symbols) > 0 && !defined && !c.met[f.ID]:
		return symbols[0].Name + " is no longer defined"
	}
	if _, why := checkVersions(c.packages, f.Summary, f.Detail); why != "" && !c.met[f.ID] {
		return why
	}
	if !c.met[f.ID] && len(f.Sources) > 0 && !slices.ContainsFunc(f.Sources, func(m findings.Mention) bool { return !c.exhaustive[m.Source] || c.met[m.Digest] }) {
		return f.Sources[0].Source + " no longer lists it as open"
	}
	return ""
}

func (c causes) ownGone(f *findings.Finding) string {
	files := f.Files()
	if len(files) == 0 || slices.ContainsFunc(files, c.isUnread) {
		return ""
	}
	switch f.Category {
	case hiddenCoupling:
		pair := files[:min(len(files), 2)]
		if i := slices.IndexFunc(pair, func(file string) bool { return c.View.File(file) == nil }); i >= 0 {
			return pair[i] + " is gone"
		} else if slices.ContainsFunc(c.Activity.Pairs, func(p history.Pair) bool { return !p.Hidden && slices.Equal(pair, []string{p.A, p.B}) }) {
			return "the code now shows the tie between the two"
		}
	case untestedHotspot:
		if c.View.File(files[0]) == nil {
			return files[0] + " is gone"
		} else if !c.met[f.ID] && !c.tests().misses(files[0]) {
			return "a test now reaches " + files[0]
		}
	case admitted.Note, admitted.SkippedTest, admitted.DuplicateTest, admitted.HiddenTest, admitted.EmptyCheck, admitted.ObsoleteCode, admitted.Typo:
		if c.minesCode() && !c.met[f.ID] {
			return "the code no longer has it"
		}
	case admitted.RepeatedFixes, admitted.UntestedFix, admitted.RevertedFix, admitted.UnusedCode, admitted.StaleComment, admitted.StaleSetting, admitted.DeadLink, admitted.CommentedCode:
		if c.minesCode() && !c.met[f.ID] && c.History.Commits > 0 && !c.History.Shallow {
			return "the code and its recent history no longer show it"
		}
	}
	return ""
}

// exists follows renames.
func (c causes) exists(file string) bool {
	snap := c.View.Snapshot()
	for _, name := range []string{file, c.renamed()[file]} {
		if _, found := snap.Lookup(name); found || name != "" && len(snap.Under(name)) > 0 {
			return true
		}
	}
	return false
}

// isUnread knows a file that is there, but that the index lacks.
func (c causes) isUnread(file string) bool {
	_, found := c.View.Snapshot().Lookup(file)
	return found && c.View.File(file) == nil
}
