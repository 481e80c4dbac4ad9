package related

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
	"github.com/dossier/dossier/internal/review/impact"
)

// followReferences leads to the files that use the change, and to those that it uses.
func followReferences(in *Input, out *collector, files []*impact.File) {
	for _, alert := range in.Alerts {
		out.lead(alert.Path, Broken, 1, "has an alert: "+alert.Kind)
	}
	traced, _ := in.Traced()
	for _, def := range traced {
		followUsers(in, out, def)
		followTests(in, out, def)
	}
	used, reasons := map[string]float64{}, map[string]string{}
	for _, file := range files {
		imports := in.New.Graph.Imports(file.Path)
		for _, imported := range imports {
			out.lead(imported, Imported, 2/math.Sqrt(float64(len(imports))+3), "imported by "+file.Path)
		}
		seen := map[resolve.Symbol]bool{}
		for _, span := range file.Shown {
			for _, use := range in.New.Graph.Uses(file.Path, span) {
				if !seen[use.Target] && in.isOpen(use.Target.Path) {
					seen[use.Target] = true
					followUse(in, out, file, use, used, reasons)
				}
			}
		}
		followUnbound(in, out, file, imports)
	}
	out.leadRelative(used, Used, func(path string) string { return reasons[path] })
}

func followUsers(in *Input, out *collector, def *impact.Definition) {
	certainty := map[string]float64{}
	references, _ := in.New.ReferencesTo(def)
	for _, r := range references {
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
		out.lead(path, Uses, value, reason)
		if def.SignatureChanged {
			out.lead(path, UsesSignature, value, reason+", whose signature changed")
		}
	}
	if def.Kind == facts.Method {
		kin := slices.Concat(in.New.Graph.Overridden(def.Symbol), in.New.Graph.Implementations(def.Symbol))
		for _, symbol := range kin {
			out.lead(symbol.Path, Implements, 1/math.Sqrt(float64(len(kin))), "has a base or an implementation of "+def.Qualified())
		}
	}
}

func followTests(in *Input, out *collector, def *impact.Definition) {
	if !def.Kind.Callable() {
		return
	}
	tests, paths := in.TestsOf(def), map[string]bool{}
	for _, t := range tests {
		paths[t.Path] = true
	}
	for _, t := range tests {
		out.lead(t.Path, Exercises, 1/math.Sqrt(float64(len(paths))), t.Reason)
	}
}

// followUse weighs a used definition by how few files name it.
func followUse(in *Input, out *collector, file *impact.File, use graph.Use, used map[string]float64, reasons map[string]string) {
	def, added := in.New.Graph.Definition(use.Target), file.Lines.Covers(use.Line)
	weight := 1 / math.Sqrt(float64(1+len(in.New.Mentioning(def.Name))))
	if !added || use.Certainty != resolve.Resolved {
		weight /= 3
	}
	if weight > used[use.Target.Path] {
		reasons[use.Target.Path] = "defines " + def.Qualified()
	}
	used[use.Target.Path] += weight
	if added && use.Call && use.Certainty == resolve.Resolved && in.New.Graph.Misfit(file.Path, use.Index, use.Target) != "" {
		out.lead(use.Target.Path, Lacks, 1, "its "+def.Qualified()+" does not fit a new call")
	}
}

// followUnbound leads to where a name belongs that the added lines use and nothing defines:
// the module that it is imported from, or else the files of what stands beside it on its line.
func followUnbound(in *Input, out *collector, file *impact.File, imports []string) {
	parsed := in.New.Facts(file.Path)
	if parsed == nil || file.Change == nil {
		return
	}
	for i, r := range parsed.References {
		if !file.Lines.Covers(r.Line) || !in.New.Graph.Unbound(file.Path, i) {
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
		} else if owner, ok := in.New.Graph.Receiver(file.Path, i); ok {
			homes[owner] = true
		}
		for home := range maps.Keys(homes) {
			out.lead(home, Lacks, 1/float64(len(homes)), "lacks "+r.Name+", which the change uses")
		}
	}
}
