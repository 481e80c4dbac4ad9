package evidence

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

const (
	// mostLostNames bounds the work for a change that deletes whole packages.
	mostLostNames = 2000
	// mostAlertSites is how many sites of one alerted name are quoted.
	mostAlertSites = 4
)

// A loss is a name that code may no longer find where it did.
type loss struct {
	name, story string
	symbol      *resolve.Symbol // in the old graph, if a definition is gone
}

type lostUse struct {
	name string
	place
}

// checkDangling alerts on uses of what the change removed, renamed or moved.
// The proof is that a reference names nothing now, and did name something before.
func (g *gatherer) checkDangling() {
	losses := g.losses()
	if len(losses) > mostLostNames {
		g.note(fmt.Sprintf("Remaining uses were not looked for of %s.", text.Count(len(losses)-mostLostNames, "further removed name")))
		losses = losses[:mostLostNames]
	}
	onlyMembers := map[string]bool{}
	for _, lost := range losses {
		others, seen := onlyMembers[lost.name]
		onlyMembers[lost.name] = (others || !seen) && lost.symbol != nil && g.oldGraph.Definition(*lost.symbol).Owner != ""
	}
	reported, searched := map[lostUse]bool{}, map[string]bool{}
	for i, lost := range losses {
		var dangling []graph.Reference
		if !searched[lost.name] {
			searched[lost.name], dangling = true, g.newlyUnbound(lost.name, onlyMembers[lost.name])
		}
		traced := lost.symbol != nil && i < mostTraced
		formerUses := sync.OnceValue(func() []graph.Reference { return g.oldGraph.References(*lost.symbol) })
		if traced && !g.mayBeReplaced(*lost.symbol) {
			dangling = append(dangling, g.orphansOf(*lost.symbol, formerUses())...)
		}
		dangling = slices.DeleteFunc(dangling, func(r graph.Reference) bool {
			use := lostUse{lost.name, place{r.Path, r.Line}}
			known := reported[use]
			reported[use] = true
			return known
		})
		for _, r := range dangling {
			g.alert(DanglingReference, r.Path, r.Line, lost.name+" is still used here, but "+lost.story)
		}
		g.offerAlertSites(dangling, "still uses "+lost.name+", which is gone", 2)
		if traced && len(g.View.Defining(lost.name)) == 0 {
			g.offerFormerUsers(lost, formerUses(), reported)
		}
	}
}

// losses lists removed definitions first, then names that an import or a move may have taken away.
func (g *gatherer) losses() []loss {
	var removed, others []loss
	for _, file := range g.files {
		if file.change == nil {
			continue
		}
		old := g.OldView.Facts(file.change.OldPath)
		if old == nil {
			continue
		}
		for _, symbol := range file.removed {
			def := g.oldGraph.Definition(symbol)
			removed = append(removed, loss{def.Name, fmt.Sprintf("the change removes %s from %s", def.Qualified(), symbol.Path), &symbol})
		}
		for _, def := range file.defs {
			if def.old != nil && def.old.Exported && !def.Exported {
				others = append(others, loss{name: def.Name, story: file.path + " no longer exports it"})
			}
		}
		if file.change.Status == change.Renamed {
			others = append(others, topLevel(old, fmt.Sprintf("the change moves %s to %s", file.change.OldPath, file.path))...)
		}
		if parsed := g.View.Facts(file.path); parsed != nil && parsed.Package != old.Package {
			others = append(others, movedTypes(file.change.OldPath, old, parsed.Package)...)
		}
		others = append(others, g.lostImports(file, old)...)
	}
	return append(removed, others...)
}

func topLevel(parsed *facts.File, story string) (losses []loss) {
	if parsed == nil {
		return nil
	}
	for _, def := range parsed.Definitions {
		if def.Parent < 0 && def.Kind != facts.TestCase {
			losses = append(losses, loss{name: def.Name, story: story})
		}
	}
	return losses
}

// movedTypes lists the types of a file that has declared itself part of another package or namespace.
func movedTypes(oldPath string, old *facts.File, to string) (losses []loss) {
	for i, def := range old.Definitions {
		if def.Kind.IsType() && def.Owner == "" {
			losses = append(losses, loss{def.Name, fmt.Sprintf("the change moves it from %s to %s", old.Package, to), &resolve.Symbol{Path: oldPath, Index: i}})
		}
	}
	return losses
}

// lostImports covers a file's own use of an import, and others' use of it as a re-export.
func (g *gatherer) lostImports(file *focusFile, old *facts.File) (losses []loss) {
	story := file.path + " no longer imports or exports it"
	var kept []facts.Import
	if parsed := g.View.Facts(file.path); parsed != nil {
		kept = parsed.Imports
	}
	for _, imported := range old.Imports {
		if !overlaps(file.oldLines, imported.Span) || slices.ContainsFunc(kept, func(k facts.Import) bool {
			return k.Module == imported.Module && k.Name == imported.Name && k.Alias == imported.Alias
		}) {
			continue
		}
		switch {
		case imported.Alias != "":
			losses = append(losses, loss{name: imported.Alias, story: story})
		case imported.Name == facts.Wildcard:
			for _, path := range g.oldGraph.Imports(file.change.OldPath) {
				if !slices.Contains(g.graph.Imports(file.path), path) {
					losses = append(losses, topLevel(g.OldView.Facts(path), story)...)
				}
			}
		case imported.Name != "":
			losses = append(losses, loss{name: imported.Name, story: story})
		}
	}
	return losses
}

// isSpecial reports whether the language itself calls, and may provide, a method such as __enter__.
func isSpecial(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// newlyUnbound finds the references to a name that the change left without a definition.
func (g *gatherer) newlyUnbound(name string, wasMember bool) (dangling []graph.Reference) {
	if isSpecial(name) {
		return nil
	}
	for _, file := range g.mentioning(name) {
		parsed := g.View.Facts(file.Path)
		if parsed == nil {
			continue
		}
		for i, r := range parsed.References {
			if r.Name != name || !g.graph.Unbound(file.Path, i) {
				continue
			}
			// A module that no manifest declares may be an optional dependency.
			if module := g.graph.Library(file.Path, i); module != "" && !g.removesModule(module) {
				continue
			}
			oldPath, old := g.referenceBefore(file.Path, &parsed.References[i])
			switch {
			case old >= 0 && g.oldGraph.Unbound(oldPath, old):
			case old < 0 && wasMember && parsed.Exprs[r.Target].Op != facts.OpMember: // a new line may mean a global of that name
			case g.graph.GainsLibrary(file.Path, g.oldGraph, oldPath):
			default:
				dangling = append(dangling, graph.Reference{Path: file.Path, Line: r.Line, Index: i, Certainty: resolve.Resolved})
			}
		}
	}
	return dangling
}

func (g *gatherer) removesModule(name string) bool {
	return slices.ContainsFunc(g.Change.Files, func(file change.File) bool {
		return (file.Status == change.Deleted || file.Status == change.Renamed) &&
			(classify.Stem(file.OldPath) == name || strings.Contains("/"+file.OldPath, "/"+name+"/"))
	})
}

// offerFormerUsers shows the unchanged lines that used a removed definition but
// are not provably broken: templates, name matches, and calls that something else may now serve.
func (g *gatherer) offerFormerUsers(lost loss, formerUses []graph.Reference, reported map[lostUse]bool) {
	var users []graph.Reference
	for _, r := range formerUses {
		path, line := g.lineAfter(r.Path, r.Line)
		if line > 0 && r.Kind != graph.KindDispatch && !reported[lostUse{lost.name, place{path, line}}] {
			r.Path, r.Line = path, line
			users = append(users, r)
		}
	}
	g.offerAlertSites(users, "possibly still uses "+lost.name+", which is gone", 1)
}

// offerAlertSites quotes the first few places that an alert is about.
func (g *gatherer) offerAlertSites(references []graph.Reference, reason string, score float64) {
	references = slices.DeleteFunc(slices.Clone(references), func(r graph.Reference) bool { return g.inFocus(r.Path, r.Line) })
	sites := g.spread(g.sitesOf(references), "")
	for _, s := range sites[:min(len(sites), mostAlertSites)] {
		g.offerSite(pack.Caller, s, reason, score*roleWeight(s.Path), longestCaller)
	}
}
