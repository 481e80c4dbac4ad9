package alerts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// BrokenLink is a fault that no compiler finds.
var BrokenLink = Kind{
	Name: "broken_link", Severity: "high", Description: "a route, template, key or other name in a string no longer leads anywhere",
	check: checkLinks,
}

// mostEnds bounds the names that are checked, for a change that moves whole trees.
const mostEnds = 4000

// A relinking is the ends that a change takes from a file and gives to it.
type relinking struct {
	*impact.File
	lost, gained []links.End
}

func checkLinks(in *Input, out *Found) {
	left := mostEnds
	for _, file := range in.Files {
		if file.Change == nil || file.MachineWritten != "" || classify.Test(file.Path) && classify.FormatOf(file.Path).Kind != classify.Settings || classify.Example(file.Path) {
			continue
		}
		e, before := relinkingOf(in, file), len(out.Alerts)
		if left -= len(e.lost) + len(e.gained); left < 0 {
			out.note("Not every name in the change was checked for broken links.")
			return
		}
		for _, end := range e.lost {
			if end.Role == links.Defines {
				checkLostEnd(in, out, e, end)
			}
		}
		// A rename that stranded its users has had its alerts.
		explained := len(out.Alerts) > before
		for _, end := range e.gained {
			if end.Role == links.Drops {
				checkDrop(in, out, end)
			} else if end.Role == links.Uses && !explained {
				checkNewUse(in, out, e, end)
			}
		}
		checkTemplateFields(in, out, file)
	}
}

func relinkingOf(in *Input, file *impact.File) relinking {
	before, after := in.Old.Links.Ends(file.Change.OldPath, file.OldLines), in.New.Links.Ends(file.Path, file.Lines)
	bare := func(end links.End) links.End { return links.End{Kind: end.Kind, Role: end.Role, Name: end.Name} }
	without := func(ends, others []links.End) []links.End {
		has := map[links.End]bool{}
		for _, other := range others {
			has[bare(other)] = true
		}
		return convert.Filter(ends, func(end links.End) bool { return !has[bare(end)] })
	}
	return relinking{file, convert.UniqueBy(without(before, after), bare), without(after, before)}
}

// replaces reports whether a gained end stands where a lost one did, in the same role.
func (e relinking) replaces(gained, lost links.End) bool {
	return gained.Kind == lost.Kind && gained.Role == lost.Role && slices.ContainsFunc(e.Change.Hunks, func(h change.Hunk) bool {
		oldRun, newRun := h.OldStart <= lost.Line && lost.Line < h.OldStart+h.OldLines, h.NewStart <= gained.Line && gained.Line < h.NewStart+h.NewLines
		return oldRun && newRun && differInAName(lineOf(h, change.Remove, lost.Line), lineOf(h, change.Add, gained.Line))
	})
}

func lineOf(h change.Hunk, op change.Op, number int) string {
	for _, line := range h.Lines {
		if line.Op == op && (op == change.Add && line.New == number || op == change.Remove && line.Old == number) {
			return line.Text
		}
	}
	return ""
}

// differInAName reports whether two lines are the same but for one run without a space.
func differInAName(before, after string) bool {
	was, is := strings.Fields(before), strings.Fields(after)
	differing := 0
	for i := range min(len(was), len(is)) {
		differing += convert.Bit(was[i] != is[i])
	}
	return len(was) == len(is) && differing == 1
}

// isNowhereElse reports whether no other file spells an end's name, so that nothing can be waiting for it.
func isNowhereElse(in *Input, end links.End) bool {
	holders := in.New.Links.Holders(end.Needle())
	return len(holders) < 20 && !slices.ContainsFunc(holders, func(file *index.File) bool {
		return file.Path != end.Path && links.Counts(file) && strings.Contains(in.New.Text(file.Path, in.New.Source.File(file.Path).All()), end.Name)
	})
}

// checkLostEnd alerts on the uses that meant a definition and now mean nothing.
func checkLostEnd(in *Input, out *Found, e relinking, def links.End) {
	if def.Kind == links.Variable && (len(in.New.Mentioning(def.Name)) > 60 || exists(in, def) || isLibraryCall(in, def)) {
		return // nearly every name in a program still exists, which is cheap to see
	}
	story, rivals, isFile := "the change removes it from "+def.Path, 0, def.Name == def.Path
	i := slices.IndexFunc(e.gained, func(gained links.End) bool { return e.replaces(gained, def) })
	switch {
	case isFile && e.Change.Status == change.Renamed:
		story = "the change moves it to " + e.Path
	case isFile:
		story = "the change deletes it"
	case i >= 0 && isUnused(in, e.gained[i], def):
		story = fmt.Sprintf("the change renames it to %s in %s", e.gained[i].Name, e.Path)
		rivals = def.Kind.Rivals * convert.Bit(!def.IsPlain())
	case def.Kind.Certainty == links.Loose, def.IsPlain() && def.Kind.Certainty < links.Closed:
		return
	}
	raiseAt(out, convert.Filter(in.New.Links.Users(def), func(use links.End) bool {
		if classify.Example(use.Path) || classify.Test(use.Path) && (def.Kind.Certainty == links.Loose || in.Adds(use.Path, use.Line)) {
			return false
		}
		if def.Kind == links.Variable && !links.Fills(def.Path, use.Path) || rivals > 0 && readsMember(in, use) {
			return false
		}
		definers, sure := in.New.Links.Definers(use)
		return sure && len(definers) <= rivals && !slices.ContainsFunc(definers, func(other links.End) bool { return other.Path == e.Path && rivals < 3 })
	}), def.Kind.Noun+" "+def.Name, story)
}

// isLibraryCall reports whether a line only called a name, which the project never defined.
func isLibraryCall(in *Input, def links.End) bool {
	return strings.Contains(in.Old.Text(def.Path, facts.At(def.Line)), def.Name+"(") && len(in.Old.Graph.Lookup(def.Name)) == 0
}

// readsMember reports whether a template takes a name from an object, and some type still has such a member.
func readsMember(in *Input, use links.End) bool {
	return links.IsTemplate(use.Path) && text.HasAny(in.New.Text(use.Path, facts.At(use.Line)), "."+use.Name, "->"+use.Name) && len(in.New.Graph.Lookup(use.Name)) > 0
}

// isUnused reports whether nothing has followed a definition to its new name.
func isUnused(in *Input, renamed, old links.End) bool {
	if renamed.Kind.Certainty == links.Loose && old.IsPlain() && renamed.IsPlain() {
		return isNowhereElse(in, renamed)
	}
	return !slices.ContainsFunc(in.New.Links.Users(renamed), func(use links.End) bool { return use.Path != renamed.Path || use.Line != renamed.Line })
}

func checkDrop(in *Input, out *Found, drop links.End) {
	uses := convert.Filter(in.New.Links.Users(drop), func(use links.End) bool { return !classify.Test(use.Path) })
	noun := map[bool]string{true: "column ", false: "table "}[strings.Contains(drop.Name, ".")]
	raiseAt(out, uses, noun+drop.Name, drop.Path+" drops it")
}

func exists(in *Input, use links.End) bool {
	if use.Kind == links.Variable && !slices.ContainsFunc(in.New.Links.Holders(use.Name), func(file *index.File) bool { return links.IsTemplate(file.Path) }) {
		return true // no template could miss it
	}
	definers, sure := in.New.Links.Definers(use)
	return len(definers) > 0 || !sure
}

// raiseAt leaves out the lines that have an alert already.
func raiseAt(out *Found, uses []links.End, what, story string) {
	var places []graph.Reference
	for _, use := range uses {
		if !slices.ContainsFunc(out.Alerts, func(a Alert) bool { return a.Path == use.Path && a.Line == use.Line }) {
			out.raise(use.Path, use.Line, fmt.Sprintf("the %s is still used here, but %s", what, story))
			places = append(places, graph.Reference{Path: use.Path, Line: use.Line, Index: -1})
		}
	}
	out.quoteLinks(places, "still uses the "+what+", which is gone")
}

// checkNewUse alerts only where the project is seen to define such names: the one that this replaces, or those beside it.
func checkNewUse(in *Input, out *Found, e relinking, use links.End) {
	i := slices.IndexFunc(e.lost, func(lost links.End) bool { return e.replaces(use, lost) })
	if use.Kind.Certainty < links.Closed && (i < 0 || !isNowhereElse(in, use)) || exists(in, use) || hasFallback(in, use) {
		return
	}
	var known []links.End
	if i >= 0 {
		known, _ = in.New.Links.Definers(e.lost[i])
	}
	if len(known) == 0 && (use.Kind.Certainty < links.Closed || !peersResolve(in, use)) || slices.ContainsFunc(out.Alerts, func(a Alert) bool { return a.Path == use.Path && a.Line == use.Line }) {
		return
	}
	message := fmt.Sprintf("nothing defines the %s %s", use.Kind.Noun, use.Name)
	if len(known) > 0 {
		message += fmt.Sprintf("; %s:%d still has %s", known[0].Path, known[0].Line, e.lost[i].Name)
		out.quoteLinks(convert.All(known, func(def links.End) graph.Reference { return graph.Reference{Path: def.Path, Line: def.Line, Index: -1} }),
			"defines the "+use.Kind.Noun+" "+e.lost[i].Name+", which the change no longer uses")
	}
	out.raise(use.Path, use.Line, message)
}

func hasFallback(in *Input, use links.End) bool {
	return text.HasAny(in.New.Text(use.Path, facts.At(use.Line)), "default:", ":default", "defaultValue", "scope:", ":scope", "ignore missing")
}

// peersResolve reports whether all the other names of its kind in a use's file are defined in the project, and there are some.
func peersResolve(in *Input, use links.End) bool {
	const least, most = 2, 12
	peers := convert.UniqueBy(convert.Filter(in.New.Links.EndsOfKind(use.Kind, use.Path, facts.Spans{in.New.Source.File(use.Path).All()}), func(peer links.End) bool {
		return peer.Role == links.Uses && !in.Adds(peer.Path, peer.Line)
	}), func(peer links.End) string { return peer.Name })
	return len(peers) >= least && !slices.ContainsFunc(peers[:min(len(peers), most)], func(peer links.End) bool { return peer.Name == use.Name || !exists(in, peer) })
}
