package evidence

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/related"
)

// followReferences leads to the files that use the change, and to those that it uses.
func (g *gatherer) followReferences(files []*focusFile) {
	for _, alert := range g.found.Alerts {
		g.lead(alert.Path, related.Broken, 1, "has an alert: "+alert.Kind)
	}
	traced, _ := g.traced()
	for _, def := range traced {
		g.followUsers(def)
		g.followTrials(def)
	}
	used, reasons := map[string]float64{}, map[string]string{}
	for _, file := range files {
		imports := g.graph.Imports(file.path)
		for _, imported := range imports {
			g.lead(imported, related.Imported, 2/math.Sqrt(float64(len(imports))+3), "imported by "+file.path)
		}
		seen := map[resolve.Symbol]bool{}
		for _, span := range file.shown {
			for _, use := range g.graph.Uses(file.path, span) {
				if !seen[use.Target] && g.isOpen(use.Target.Path) {
					seen[use.Target] = true
					g.followUse(file, use, used, reasons)
				}
			}
		}
		g.followUnbound(file, imports)
	}
	g.leadRelative(used, related.Used, func(path string) string { return reasons[path] })
}

func (g *gatherer) followUsers(def *focusDef) {
	certainty := map[string]float64{}
	for _, r := range g.referencesTo(def.symbol) {
		if r.Certainty == resolve.Resolved {
			certainty[r.Path] = 1
		} else {
			certainty[r.Path] = max(certainty[r.Path], 0.4)
		}
	}
	for path, value := range certainty {
		reason := "uses " + def.Qualified()
		if value < 1 {
			reason = "possibly " + reason
		}
		value *= math.Sqrt(2 / float64(len(certainty)+1))
		g.lead(path, related.Uses, value, reason)
		if def.signature {
			g.lead(path, related.UsesSignature, value, reason+", whose signature changed")
		}
	}
	if def.Kind == facts.Method {
		kin := slices.Concat(g.graph.Overridden(def.symbol), g.graph.Implementations(def.symbol))
		for _, symbol := range kin {
			g.lead(symbol.Path, related.Implements, 1/math.Sqrt(float64(len(kin))), "has a base or an implementation of "+def.Qualified())
		}
	}
}

func (g *gatherer) followTrials(def *focusDef) {
	if !def.Kind.Callable() {
		return
	}
	trials, paths := g.trialsOf(def), map[string]bool{}
	for _, t := range trials {
		paths[t.Path] = true
	}
	for _, t := range trials {
		g.lead(t.Path, related.Exercises, 1/math.Sqrt(float64(len(paths))), t.reason)
	}
}

// followUse weighs a used definition by how few files name it.
func (g *gatherer) followUse(file *focusFile, use graph.Use, used map[string]float64, reasons map[string]string) {
	def, added := g.graph.Definition(use.Target), covers(file.lines, use.Line)
	weight := 1 / math.Sqrt(float64(1+len(g.mentioning(def.Name))))
	if !added || use.Certainty != resolve.Resolved {
		weight /= 3
	}
	if weight > used[use.Target.Path] {
		reasons[use.Target.Path] = "defines " + def.Qualified()
	}
	used[use.Target.Path] += weight
	if added && use.Call && use.Certainty == resolve.Resolved && g.graph.Misfit(file.path, use.Index, use.Target) != "" {
		g.lead(use.Target.Path, related.Lacks, 1, "its "+def.Qualified()+" does not fit a new call")
	}
}

// followUnbound leads to where a name belongs that the added lines use and nothing defines:
// the module that it is imported from, or else the files of what stands beside it on its line.
func (g *gatherer) followUnbound(file *focusFile, imports []string) {
	parsed := g.View.Facts(file.path)
	if parsed == nil || file.change == nil {
		return
	}
	for i, r := range parsed.References {
		if !covers(file.lines, r.Line) || !g.graph.Unbound(file.path, i) {
			continue
		}
		homes := map[string]bool{}
		if from := slices.IndexFunc(parsed.Imports, func(imported facts.Import) bool { return imported.Name == r.Name }); from >= 0 {
			module := parsed.Imports[from].Module
			for _, imported := range imports {
				if strings.HasSuffix(module, classify.Stem(imported)) || strings.HasSuffix(module, path.Base(path.Dir(imported))) && topic(imported) != classify.Stem(imported) {
					homes[imported] = true
				}
			}
		} else if owner, ok := g.graph.Receiver(file.path, i); ok {
			homes[owner] = true
		}
		for home := range maps.Keys(homes) {
			g.lead(home, related.Lacks, 1/float64(len(homes)), "lacks "+r.Name+", which the change uses")
		}
	}
}
