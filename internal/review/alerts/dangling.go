package alerts

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// DanglingReference is a proven fault.
var DanglingReference = Kind{
	Name: "dangling_reference", Severity: "high", Description: "code still uses what the change removes or moves",
	check: func(in *Input, out *Found) {
		if in.Change != nil {
			finder := graph.NewDangling(in.Old.Graph, in.New.Graph, in.Change, in.Impact)
			checkLostNames(in, out, finder)
			checkLostFiles(in, out, finder)
		}
	},
}

// Bounds on the work for a change that deletes or moves whole trees.
const (
	mostLostNames = 2000
	mostLostFiles = 200
)

// A loss is a name that code may no longer find where it did.
type loss struct {
	name, story string
	symbol      *resolve.Symbol // in the old graph, if a definition is gone
	from        string          // the old path of the changed file
}

type lostUse struct {
	name string
	place
}

// checkLostNames alerts on uses of what the change removed, renamed or moved.
func checkLostNames(in *Input, out *Found, finder *graph.Dangling) {
	losses := losses(in)
	if len(losses) > mostLostNames {
		out.note(fmt.Sprintf("Remaining uses were not looked for of %s.", text.Count(len(losses)-mostLostNames, "further removed name")))
		losses = losses[:mostLostNames]
	}
	onlyMembers, bySymbol := map[string]bool{}, map[resolve.Symbol]loss{}
	for _, lost := range losses {
		if lost.symbol != nil {
			bySymbol[*lost.symbol] = lost
		}
		others, seen := onlyMembers[lost.name]
		onlyMembers[lost.name] = (others || !seen) && lost.symbol != nil && in.Old.Graph.Definition(*lost.symbol).Owner != ""
	}
	reported, searched := map[lostUse]bool{}, map[string]bool{}
	for i, lost := range losses {
		var dangling []graph.Reference
		if !searched[lost.name] {
			searched[lost.name], dangling = true, finder.Unbound(lost.name, onlyMembers[lost.name])
		}
		traced := lost.symbol != nil && i < impact.MostTraced
		formerUses := sync.OnceValue(func() []graph.Reference { return in.Old.Graph.References(*lost.symbol) })
		if traced {
			dangling = append(dangling, finder.Stranded(*lost.symbol, formerUses)...)
		}
		dangling = slices.DeleteFunc(dangling, func(r graph.Reference) bool {
			use := lostUse{lost.name, place{r.Path, r.Line}}
			known := reported[use]
			reported[use] = true
			return known
		})
		for _, r := range dangling {
			meant := lossBehind(in, r, lost, bySymbol)
			out.raiseFor(causeOfLoss(in, meant), r.Path, r.Line, lost.name+" is still used here, but "+meant.story)
		}
		out.quote(dangling, "still uses "+lost.name+", which is gone", 2)
		if traced && !in.New.DefinedInOver(0, lost.name) {
			quoteFormerUsers(in, out, lost, formerUses(), reported)
		}
	}
}

// lossBehind gives, of several lost definitions with one name, that which a reference led to.
func lossBehind(in *Input, r graph.Reference, first loss, bySymbol map[resolve.Symbol]loss) loss {
	if first.symbol == nil || r.Index < 0 {
		return first
	}
	for _, target := range formerTargets(in, r) {
		if meant := bySymbol[target]; meant.name == first.name {
			return meant
		}
	}
	return first
}

// causeOfLoss is the old path of a file that is deleted or moved with all its names, and else the one name.
func causeOfLoss(in *Input, lost loss) string {
	if file := in.OldFile(lost.from); file != nil && (file.Change.Status == change.Deleted || file.Change.Status == change.Renamed) {
		return lost.from
	}
	return lost.from + " " + lost.name
}

// losses lists removed definitions first, then names that an import or a move may have taken away.
func losses(in *Input) []loss {
	var removed, others []loss
	for _, file := range in.Files {
		if file.Change == nil {
			continue
		}
		old := in.Old.Facts(file.Change.OldPath)
		if old == nil {
			continue
		}
		for _, symbol := range file.Removed {
			def := in.Old.Graph.Definition(symbol)
			removed = append(removed, loss{def.Name, fmt.Sprintf("the change removes %s from %s", def.Qualified(), symbol.Path), &symbol, symbol.Path})
		}
		first := len(others)
		for _, def := range file.Definitions {
			if def.Old != nil && def.Old.Exported && !def.Exported {
				others = append(others, loss{name: def.Name, story: file.Path + " no longer exports it"})
			}
		}
		if file.Change.Status == change.Renamed {
			others = append(others, topLevel(old, fmt.Sprintf("the change moves %s to %s", file.Change.OldPath, file.Path))...)
		}
		if parsed := in.New.Facts(file.Path); parsed != nil && parsed.Package != old.Package {
			others = append(others, movedTypes(file.Change.OldPath, old, parsed.Package)...)
		}
		others = append(others, lostImports(in, file, old)...)
		for i := first; i < len(others); i++ {
			others[i].from = file.Change.OldPath
		}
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
			losses = append(losses, loss{def.Name, fmt.Sprintf("the change moves it from %s to %s", old.Package, to), &resolve.Symbol{Path: oldPath, Index: i}, oldPath})
		}
	}
	return losses
}

// lostImports covers a file's own use of an import, and others' use of it as a re-export.
func lostImports(in *Input, file *impact.File, old *facts.File) (losses []loss) {
	story := file.Path + " no longer imports or exports it"
	var kept []facts.Import
	if parsed := in.New.Facts(file.Path); parsed != nil {
		kept = parsed.Imports
	}
	for _, imported := range old.Imports {
		if !file.OldLines.Overlaps(imported.Span) || slices.ContainsFunc(kept, func(k facts.Import) bool {
			return k.Module == imported.Module && k.Name == imported.Name && k.Alias == imported.Alias
		}) {
			continue
		}
		switch {
		case imported.Alias != "":
			losses = append(losses, loss{name: imported.Alias, story: story})
		case imported.Name == facts.Wildcard:
			for _, path := range in.Old.Graph.Imports(file.Change.OldPath) {
				if !slices.Contains(in.New.Graph.Imports(file.Path), path) {
					losses = append(losses, topLevel(in.Old.Facts(path), story)...)
				}
			}
		case imported.Name != "":
			losses = append(losses, loss{name: imported.Name, story: story})
		}
	}
	return losses
}

// quoteFormerUsers shows the unchanged lines that used a removed definition but
// are not provably broken: templates, name matches, and calls that something else may now serve.
func quoteFormerUsers(in *Input, out *Found, lost loss, formerUses []graph.Reference, reported map[lostUse]bool) {
	var users []graph.Reference
	for _, r := range formerUses {
		path, line := in.LineAfter(r.Path, r.Line)
		if line > 0 && r.Kind != graph.KindDispatch && !reported[lostUse{lost.name, place{path, line}}] {
			r.Path, r.Line = path, line
			users = append(users, r)
		}
	}
	out.quote(users, "possibly still uses "+lost.name+", which is gone", 1)
}

// checkLostFiles alerts on imports of a removed or moved file that take no name from it, such as an #include.
func checkLostFiles(in *Input, out *Found, finder *graph.Dangling) {
	lost := slices.DeleteFunc(slices.Clone(in.ChangedFiles()), func(file change.File) bool {
		return file.Status != change.Deleted && file.Status != change.Renamed || in.Old.Language(file.OldPath) == nil
	})
	if len(lost) > mostLostFiles {
		out.note(fmt.Sprintf("Remaining imports were not looked for of %s.", text.Count(len(lost)-mostLostFiles, "further moved or removed file")))
	}
	for _, file := range lost[:min(len(lost), mostLostFiles)] {
		story := "the change removes " + file.OldPath
		if file.Status == change.Renamed {
			story = fmt.Sprintf("the change moves %s to %s", file.OldPath, file.Path)
		}
		for importer, imported := range finder.Imports(file) {
			if !slices.ContainsFunc(out.Alerts, func(a Alert) bool { return a.Path == importer && imported.Span.Contains(a.Line) }) {
				out.raiseFor(file.OldPath, importer, imported.Span.Start, imported.Module+" is still imported here, but "+story)
			}
		}
	}
}
