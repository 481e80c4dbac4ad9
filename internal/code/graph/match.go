package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

func kindOf(r *facts.Reference) Kind {
	switch r.Use {
	case facts.Call:
		return KindCall
	case facts.Imported:
		return KindImport
	}
	return KindUse
}

// consider adds a reference to what was found, unless it is ruled out.
func (q *search) consider(f *resolve.File, index int) {
	r := &f.References[index]
	m := q.Resolve(f, r)
	h := hit{Reference: Reference{f.Path, r.Line, index, kindOf(r), resolve.Possible}}
	definition := q.target.Get()
	if slices.Contains(m.Targets, q.target) {
		if f == q.target.File && r.Line == definition.Line && definition.Is(facts.Assigned) {
			return
		}
		if !m.Ambiguous || q.target.IsType() {
			h.Certainty = resolve.Resolved
		}
	} else if r.Name != definition.Name {
		return
	} else if certainty := q.dispatch(f, r, m); certainty != "" {
		h.Kind, h.Certainty = KindDispatch, certainty
	} else if !m.Open || !q.couldName(f, r) {
		return
	}
	if h.test = classify.Test(f.Path) || f.InTest(r.Line); h.Certainty == resolve.Possible {
		h.likelihood = q.likelihood(f, r, m)
	}
	q.found = append(q.found, h)
}

// couldName reports whether a reference that leads nowhere known has a form that fits the target.
func (q *search) couldName(f *resolve.File, r *facts.Reference) bool {
	definition, e := q.target.Get(), &f.Exprs[r.Target]
	own, overloading := f.Layout.(resolve.Overloading)
	switch {
	case definition.Kind == facts.Constructor || resolve.IsLocal(q.target):
		return false
	case overloading:
		return own.CouldName(f, r, q.target)
	case f.Structural && q.Calls.Misfit(f, r, q.target) != "",
		f.Structural && !q.Eval.Named(f.At(r.Target)).Has(resolve.UnknownKind) && !q.target.File.Partial && r.Use != facts.Call,
		e.Op == facts.OpMember && !selectionFits(e.N, q.target):
		return false
	case e.Op != facts.OpMember:
		return !q.target.IsMember() || f.ImplicitThis
	case q.target.IsMember() || definition.Owner != "":
		return true
	}
	// Only a module has the top-level definitions as members.
	switch owner := &f.Exprs[e.A]; {
	case owner.Op == facts.OpModule:
		return true
	case f.Typed && !f.KeysAreMembers:
		return false
	}
	return resolve.IsDistinctive(definition.Name) && q.Calls.Misfit(f, r, q.target) == ""
}

// likelihood ranks a possible reference.
func (q *search) likelihood(f *resolve.File, r *facts.Reference, m resolve.Resolution) int {
	definition, home := q.target.Get(), q.target.File
	score := 0
	add := func(points int, holds bool) {
		if holds {
			score += points
		}
	}
	owner := strings.ToLower(definition.Owner)
	receiver := strings.ToLower(strings.Trim(f.Exprs[f.Exprs[r.Target].A].Name, "_#"))
	add(8, m.Ambiguous)
	add(4, q.Calls.Misfit(f, r, q.target) == "" && (r.Use == facts.Call) == definition.Kind.Callable())
	add(3, owner != "" && receiver != "" && (strings.Contains(owner, receiver) || strings.Contains(receiver, owner)))
	add(2, f == home || owner != "" && len(f.ReferencesNamed(definition.Owner)) > 0)
	add(2, !q.Eval.Named(f.At(r.Target)).Has(resolve.ExternalKind))
	add(1, path.Dir(f.Path) == path.Dir(home.Path))
	return score
}

// selectionFits reports whether the syntax of a member's use, as its N gives it, allows a definition.
func selectionFits(how int32, d resolve.Def) bool {
	switch definition := d.Get(); how {
	case facts.ReadsField:
		return !definition.Kind.Callable() || definition.Is(facts.Property)
	case facts.CallsMethod:
		return definition.Kind != facts.Field && (!d.File.ExplicitSelf || !definition.Is(facts.Static))
	}
	return true
}
