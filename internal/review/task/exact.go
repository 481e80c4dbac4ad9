package task

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/related"
)

// followFrames leads to the paths that the task gives, and from a test's frame on to what it calls.
func (f *finder) followFrames() {
	if len(f.frames) == 0 {
		return
	}
	byName := map[string][]string{}
	for _, file := range f.Code.Files() {
		byName[path.Base(file.Path)] = append(byName[path.Base(file.Path)], file.Path)
	}
	depth := 0.0
	for _, given := range f.frames {
		paths := meant(f.outOfModuleCache(given.path), byName[path.Base(given.path)])
		for _, file := range paths {
			share := 1 / float64(len(paths))
			if given.line == 0 {
				f.lead(file, PathGiven, share*f.prominence(given.path), "the task names it")
				continue
			}
			line := min(given.line, f.Code.File(file).Lines)
			f.leadTo(file, line, InFrame, share/(1+depth/4), fmt.Sprintf("the task points at line %d", given.line))
			if f.Code.IsTest(file, line) {
				f.followCalls(file, f.Code.UnitSpan(file, line), InFrame, 0.7*share, "the failing test calls ")
			}
		}
		depth += float64(convert.Bit(len(paths) > 0 && given.line > 0 && !classify.Test(paths[0])))
	}
}

var cachedModule = text.Pattern(`/pkg/mod/([^@]+)@[^/]+/(.+)`)

// outOfModuleCache gives the project's own path for a frame from someone who uses it as a Go module.
func (f *finder) outOfModuleCache(given string) string {
	if groups := cachedModule().FindStringSubmatch(given); groups != nil &&
		slices.Contains(f.Code.Source.File("go.mod").UnmaskedLines(), "module "+groups[1]) {
		return groups[2]
	}
	return given
}

// testFailure is how test runners say it.
var testFailure = text.Pattern(`\bFAIL(?:ED)?\b|\bAssertion[A-Z]\w+|\bFailure:|\bpanicked at\b|[●✕]`)

// ranking puts the code under a failing test ahead of it: the task is sure of the test, but the fault is seldom there.
func (f *finder) ranking(most int) related.Files {
	const codeChance, testChance = 0.6, 0.4
	files := f.leads.Rank(Weights, related.Most)
	if code := slices.IndexFunc(files, func(file related.File) bool { return !classify.Test(file.Path) }); code > 0 && files[code].Score > 0 && testFailure().MatchString(f.Text) {
		lift := max(codeChance/files[code].Score, 1)
		for i, file := range files {
			if files[i].Score = file.Score * lift; classify.Test(file.Path) {
				files[i].Score = min(file.Score, testChance)
			}
		}
		slices.SortStableFunc(files, func(a, b related.File) int { return cmp.Compare(b.Score, a.Score) })
	}
	return files[:min(len(files), most)]
}

// prominence is less for what a long task says only in passing.
func (t *Task) prominence(said string) float64 {
	const short = 400 // bytes
	if len(t.Body) < short || strings.Contains(t.Title, said) {
		return 1
	}
	return 0.35
}

// meant picks the namesakes that share the most folders with a path from anywhere.
func meant(given string, namesakes []string) (best []string) {
	parts, most := strings.Split(strings.TrimPrefix(given, "./"), "/"), 0
	isLibrary := classify.Vendored(given) || text.HasAny(given, "site-packages/", "/gems/", "/pkg/mod/", "/lib/python", "/go/src/", "/.cargo/", "/rustc/")
	for _, file := range namesakes {
		own, shared := strings.Split(file, "/"), 0
		for shared < min(len(own), len(parts)) && own[len(own)-1-shared] == parts[len(parts)-1-shared] {
			shared++
		}
		if shared == 1 && (isLibrary || len(own) > 1 && len(parts) > 1) || shared < most {
			continue
		}
		if shared > most {
			best, most = nil, shared
		}
		best = append(best, file)
	}
	return best
}

// followCalls leads to the product's functions that some lines refer to.
func (f *finder) followCalls(file string, span facts.Span, clue Clue, strength float64, verb string) {
	var targets []resolve.Symbol
	for _, use := range f.Code.Graph.Uses(file, span) {
		if def := f.Code.Graph.Definition(use.Target); use.Certainty == resolve.Resolved && def.Kind.Callable() && !f.Code.IsTest(use.Target.Path, def.Line) {
			targets = append(targets, use.Target)
		}
	}
	targets = convert.Unique(targets)
	for _, target := range targets {
		def := f.Code.Graph.Definition(target)
		f.leadTo(target.Path, def.Line, clue, strength/math.Pow(float64(len(targets)), 0.3), verb+def.Qualified())
	}
}

// followNames leads to where the task's names are defined, and to the few files that hold them in any spelling.
func (f *finder) followNames() {
	defines, holds, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, name := range slices.Backward(f.names) {
		symbols := f.definitionsOf(name)
		for _, symbol := range symbols {
			def := f.Code.Graph.Definition(symbol)
			share := 1 / float64(len(symbols)) / float64(1+convert.Bit(def.Kind == facts.Field))
			defines[symbol.Path] += share * (0.5 + f.prominence(name))
			f.leadTo(symbol.Path, def.Line, Defines, share/2, "defines "+def.Qualified())
			if def.Kind.Callable() && f.Code.IsTest(symbol.Path, def.Line) && len(symbols) == 1 {
				f.followCalls(symbol.Path, def.Span, Defines, 0.7, def.Name+" calls ")
			}
		}
		holders, rivals := f.holdersOf(name)
		for _, file := range holders {
			holds[file.Path], reasons[file.Path] = holds[file.Path]+math.Pow(float64(max(rivals, 1)), -0.7), "names "+name
		}
	}
	for file, sum := range defines {
		if lead := f.leads[file]; lead != nil {
			f.lead(file, Defines, 1.5*sum/(sum+1), lead.reasons[Defines])
		}
	}
	for file, sum := range holds {
		f.lead(file, Holds, 1.5*sum/(sum+1), reasons[file])
	}
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// definitionsOf gives none for a name that has many.
func (f *finder) definitionsOf(name string) []resolve.Symbol {
	const most = 12
	if name == lastPart(name) && f.Code.DefinedInOver(most, name) {
		return nil
	}
	symbols := f.Code.Graph.Lookup(name)
	return symbols[:len(symbols)*convert.Bit(len(symbols) <= 2*most)]
}

// holdersOf gives none for a common name. The rivals are those that are the product's own.
func (f *finder) holdersOf(name string) (holders []*index.File, rivals int) {
	const most = 60
	if holders = f.Code.Links.Holders(lastPart(name)); len(holders) < 3*most {
		if rivals = convert.Count(holders, func(file *index.File) bool { return isOwn(file.Path) }); rivals <= most {
			return holders, rivals
		}
	}
	return nil, 0
}

// isOwn leaves out tests, documents and further locales, which repeat what the product says.
func isOwn(path string) bool { return impact.RoleWeight(path) > 0.7 && !links.IsOtherLocale(path) }
