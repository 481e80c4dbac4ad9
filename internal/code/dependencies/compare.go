package dependencies

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
)

// Edit is a changed file. A side that lacks it has no path.
type Edit struct{ Old, New string }

func (e Edit) path() string { return cmp.Or(e.New, e.Old) }

// Report is what a change does to the dependencies of one ecosystem.
type Report struct {
	Ecosystem string
	Family    string   // of the languages that import its packages
	Files     []string // the changed files that were compared, the topmost first
	Changes   []Change // direct before indirect, and then by step
	Notes     []string // what could not be compared, a sentence each

	old, now *side
}

// Compare gives a report for each ecosystem that has a file among the edits.
func Compare(old, now Tree, edits []Edit) (reports []*Report) {
	for _, e := range convert.Unique(convert.All(formats, func(f format) *ecosystem { return f.ecosystem })) {
		if own := convert.Filter(edits, func(edit Edit) bool { return e.lists(edit.path()) }); len(own) > 0 {
			r := &Report{Ecosystem: e.name, Family: e.family, old: newSide(old, e), now: newSide(now, e)}
			r.compare(own)
			reports = append(reports, r)
		}
	}
	return reports
}

// Reaches reports whether the change bears on a source file: it lies in the same project, and no other
// manifest still gives it a package that was removed.
func (r *Report) Reaches(c Change, file string) bool {
	return slices.ContainsFunc(c.Files, func(listed string) bool {
		return within(file, scope(listed)) && !r.now.isApart(path.Dir(file), scope(listed)) &&
			(c.Step != Removed || formatOf(listed).locked || !r.now.supplies(listed, file, c.key))
	})
}

func (r *Report) compare(edits []Edit) {
	var reading sync.WaitGroup // a large lockfile is most of the work
	reading.Go(func() {
		for _, edit := range edits {
			r.old.listing(edit.Old)
		}
	})
	for _, edit := range edits {
		r.now.listing(edit.New)
	}
	reading.Wait()

	var locked, declared []Change
	for _, edit := range r.withSuccessors(edits) {
		file, isLock := edit.path(), r.old.listing(edit.Old).locked || r.now.listing(edit.New).locked
		switch {
		case r.now.faults[edit.New] != nil:
			r.note("Dependencies were not compared in %s, which %v.", file, r.now.faults[edit.New])
		case r.old.faults[edit.Old] != nil:
			r.note("Dependencies were not compared in %s, whose old version %v.", file, r.old.faults[edit.Old])
		case isLock && (edit.Old == "" || edit.New == "") && (r.now.isDeclared(file) || r.old.isDeclared(file)):
			r.note("Locked versions were not compared in %s, which only one side has.", file)
		case isLock:
			changes := r.diff(edit)
			if locked, r.Files = append(locked, changes...), append(r.Files, file); len(changes) == 0 && formatOf(file).locked {
				r.note("No package has another version in %s; its digests and addresses were not compared.", file)
			}
		default:
			declared, r.Files = append(declared, r.diff(edit)...), append(r.Files, file)
		}
	}
	declared = append(declared, r.inherited(edits)...)
	slices.SortStableFunc(r.Files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	r.Changes = merged(r.withoutOwn(slices.Concat(locked, unlocked(rejoined(unmoved(declared)), locked))))
}

func (r *Report) note(format string, values ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, values...))
}

func (r *Report) diff(edit Edit) []Change {
	return r.now.diff(edit.path(), r.old.entries(edit.Old), r.now.entries(edit.New))
}

// withSuccessors pairs a deleted lockfile with the one that another package manager puts in its place.
func (r *Report) withSuccessors(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	for i, added := range edits {
		if added.Old != "" || !r.now.listing(added.New).locked {
			continue
		}
		precedes := func(gone Edit) bool {
			return gone.New == "" && r.old.listing(gone.Old).locked && scope(gone.Old) == scope(added.New)
		}
		if convert.Count(edits, precedes) == 1 {
			at := slices.IndexFunc(edits, precedes)
			edits[i].Old, edits[at].Old = edits[at].Old, ""
		}
	}
	return convert.Filter(edits, func(e Edit) bool { return e.path() != "" })
}

// inherited finds the versions that move in unchanged manifests, because a property that they refer to does.
func (r *Report) inherited(edits []Edit) (changes []Change) {
	seen := map[string]bool{}
	for _, edit := range edits {
		seen[edit.path()] = true
	}
	for _, edit := range edits {
		before, after := r.old.listing(edit.Old).properties, r.now.listing(edit.New).properties
		if len(before) == 0 || len(after) == 0 || maps.Equal(before, after) {
			continue
		}
		for _, file := range r.now.manifests(edit.New) {
			if !seen[file] && r.old.has(file) && slices.ContainsFunc(r.now.listing(file).entries, func(e entry) bool { return strings.Contains(e.version, "$") }) {
				changes = append(changes, r.diff(Edit{file, file})...)
			}
			seen[file] = true
		}
	}
	return changes
}

// withoutOwn leaves out the project's own modules, whose versions move with each release.
func (r *Report) withoutOwn(changes []Change) []Change {
	own := map[string]bool{}
	if r.now.ecosystem == maven || r.now.ecosystem == python {
		for _, file := range r.now.manifests(".") {
			own[r.now.key(r.now.listing(file).own)] = true
		}
	}
	return convert.Filter(changes, func(c Change) bool { return !own[c.key] })
}

// unmoved leaves out a version that only went from one manifest to another, as to a central list.
func unmoved(changes []Change) []Change {
	gone, come := map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		if len(c.To) == 0 {
			gone[fmt.Sprint(c.key, c.From)] = true
		}
		if len(c.From) == 0 {
			come[fmt.Sprint(c.key, c.To)] = true
		}
	}
	return convert.Filter(changes, func(c Change) bool {
		switch {
		case len(c.From) > 0 && len(c.To) > 0:
			return true
		case c.Step == Added:
			return !gone[fmt.Sprint(c.key, c.To)]
		}
		return c.Step == Removed && !come[fmt.Sprint(c.key, c.From)]
	})
}

// rejoined makes one step of a package that leaves one manifest for another of the same project.
func rejoined(changes []Change) []Change {
	for i := len(changes) - 1; i >= 0; i-- {
		gone := changes[i]
		if gone.Step != Removed {
			continue
		}
		if at := slices.IndexFunc(changes, func(c Change) bool {
			return c.Step == Added && c.key == gone.key && scope(c.Files[0]) == scope(gone.Files[0]) && len(c.To) > 0 && len(gone.From) > 0
		}); at >= 0 {
			changes[at].From, changes[at].Step = gone.From, stepAmong(gone.From, changes[at].To)
			changes = slices.Delete(changes, i, i+1)
		}
	}
	return changes
}

// unlocked leaves out the changes of a range that a lockfile tells more exactly.
func unlocked(declared, locked []Change) []Change {
	return convert.Filter(declared, func(c Change) bool {
		return !slices.ContainsFunc(locked, func(l Change) bool {
			return l.key == c.key && !l.Indirect && (within(c.Files[0], scope(l.Files[0])) || within(l.Files[0], scope(c.Files[0])))
		})
	})
}

// merged tells once what several files say alike, and sorts.
func merged(changes []Change) (all []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(convert.Bit(a.Indirect)-convert.Bit(b.Indirect), cmp.Compare(a.Step, b.Step), cmp.Compare(a.key, b.key))
	})
	position := map[string]int{}
	for _, c := range changes {
		same := fmt.Sprint(c.key, c.Step, c.From, c.To)
		if i, ok := position[same]; ok {
			all[i].Files = append(all[i].Files, c.Files...)
		} else {
			position[same], all = len(all), append(all, c)
		}
	}
	return all
}
