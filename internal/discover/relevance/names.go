package relevance

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
)

const (
	mostNames    = 40 // of one report that are looked up
	mostEvidence = 8
	// mostPlaces is the number of namesakes beyond which a name points nowhere.
	mostPlaces = 3
)

// How a name fares in the project.
const (
	ignored   = iota
	firm      // it is a file, folder or definition that few projects would have
	declared  // as a dependency
	usual     // it is a file or definition, as in many projects
	mentioned // somewhere, and not defined
	absent
	outcomes
)

// resolver finds what names stand for. It is safe for concurrent use.
type resolver struct {
	view         *index.View
	kept         map[*index.File]bool
	byBase       map[string][]string // files and folders
	dependencies map[string]findings.Evidence
	known        sync.Map // of keywords.Name to target
}

type target struct {
	outcome  int
	evidence []findings.Evidence
}

// resolution is how all the names of one report fared.
type resolution struct {
	counts   [outcomes]float64
	evidence []findings.Evidence
}

// floor is the least relevance of a report that names what only this project has, whatever its other words.
func (r resolution) floor() float64 {
	found := r.counts[firm] + r.counts[declared]
	if found == 0 {
		return 0
	}
	return (0.95 - 0.15/found) * min(1, 1.5*found/(found+r.counts[absent]))
}

func newResolver(view *index.View, files []*index.File) *resolver {
	r := &resolver{view: view, kept: map[*index.File]bool{}, byBase: map[string][]string{}, dependencies: dependenciesOf(view.Snapshot(), files)}
	seen := map[string]bool{".": true}
	for _, file := range files {
		r.kept[file] = true
		for name := file.Path; !seen[name]; name = path.Dir(name) {
			seen[name], r.byBase[path.Base(name)] = true, append(r.byBase[path.Base(name)], name)
		}
		if stem := classify.Stem(file.Path); IsProduct(file) {
			r.byBase[stem] = append(r.byBase[stem], file.Path)
		}
	}
	return r
}

func (r *resolver) resolve(report Report) (found resolution) {
	var names []keywords.Name
	for _, stated := range report.Paths {
		stated, _, _ = strings.Cut(strings.ReplaceAll(stated, `\`, "/"), ":")
		names = append(names, keywords.Name{Text: path.Clean(stated), Shape: keywords.Path})
	}
	text := report.Summary + "\n" + report.Detail
	libraries := sync.OnceValue(func() []string { return libraryNames(text) })
	var byOutcome [outcomes][]findings.Evidence
	looked := 0
	for _, name := range append(names, keywords.Names(text)...) {
		t := target{}
		if e, ok := r.dependencies[strings.ToLower(name.Text)]; ok && (!keywords.IsUsual(name.Text) || slices.Contains(libraries(), name.Text)) {
			t = target{declared, []findings.Evidence{e}}
		} else if name.Shape != keywords.Plain && looked < mostNames {
			t, looked = r.lookUp(name), looked+1
		}
		if t.evidence == nil || !slices.Contains(byOutcome[t.outcome], t.evidence[0]) {
			found.counts[t.outcome]++
			byOutcome[t.outcome] = append(byOutcome[t.outcome], t.evidence...)
		}
	}
	found.evidence = slices.Concat(byOutcome[:]...)
	found.evidence = slices.Clip(found.evidence[:min(len(found.evidence), mostEvidence)])
	return found
}

func (r *resolver) lookUp(name keywords.Name) target {
	if t, ok := r.known.Load(name); ok {
		return t.(target)
	}
	t := target{}
	if name.Shape == keywords.Path {
		t = r.file(name.Text)
	}
	if t.evidence == nil && path.Ext(name.Text) == "" || name.Shape != keywords.Path {
		t = r.symbol(name)
	}
	if t.evidence == nil && name.Shape == keywords.Code && strings.ContainsAny(name.Text, ".:") { // a module, as in shop.cart
		if module := r.file(strings.Join(keywords.Segments(name.Text), "/")); module.evidence != nil {
			t = module
		}
	}
	r.known.Store(name, t)
	return t
}

// file finds the files or folders that a path is, or is the end of. It may also be longer, as in a stack trace.
func (r *resolver) file(name string) target {
	var matches []string
	for _, candidate := range r.byBase[path.Base(name)] {
		bare := strings.TrimSuffix(candidate, path.Ext(candidate))
		if candidate == name {
			matches = []string{candidate}
			break
		} else if strings.HasSuffix(candidate, "/"+name) || strings.HasSuffix("/"+bare, "/"+name) || strings.Contains(candidate, "/") && strings.HasSuffix(name, "/"+candidate) {
			matches = append(matches, candidate)
		}
	}
	switch {
	case len(matches) == 0:
		return target{outcome: absent}
	case len(matches) > mostPlaces:
		return target{outcome: usual}
	}
	t := target{outcome: usual}
	for _, match := range matches {
		text := "is named"
		if len(matches) > 1 {
			text = fmt.Sprintf("is one of %d that %s may name", len(matches), name)
		}
		t.evidence = append(t.evidence, findings.Evidence{Kind: findings.File, Path: match, Text: text})
		if !isCommonplace(match) {
			t.outcome = firm
		}
	}
	return t
}

// isCommonplace knows the files and folders that most projects have.
func isCommonplace(name string) bool {
	stem := strings.ToLower(strings.Trim(classify.Stem(name), "_"))
	if !strings.Contains(name, "/") && !chunk.SyntaxOf(name).IsProgram() {
		return name[0] == '.' || keywords.IsUsual(stem) || classify.Manifest(name)
	}
	return name[0] == '.' || classify.Manifest(name) || slices.Contains([]string{"index", "main", "init", "mod", "lib", "readme", "conf", "conftest"}, stem)
}

func (r *resolver) symbol(name keywords.Name) target {
	parts := keywords.Segments(name.Text)
	if len(parts) == 0 || strings.Contains(name.Text, "-") && name.Shape != keywords.Code {
		return target{}
	}
	last, owner := parts[len(parts)-1], ""
	if len(parts) > 1 {
		owner = parts[len(parts)-2]
	}
	found, owned := r.definitions(last, owner, name.Shape == keywords.Capitalized)
	distinct := !keywords.IsUsual(last)
	switch {
	case owned || len(found) > 0 && distinct && name.Shape != keywords.Capitalized && !isDunder(last):
		return target{firm, found[:min(len(found), mostPlaces)]}
	case len(found) > 0 && len(found) <= mostPlaces && owner == "":
		return target{usual, found}
	case name.Shape == keywords.Capitalized && !distinct:
		return target{}
	case slices.ContainsFunc(r.view.Mentioning(last), func(file *index.File) bool { return r.kept[file] && (owner == "" || file.Mentions(owner)) }):
		return target{outcome: mentioned}
	}
	return target{outcome: absent}
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// definitions lists those of a name, product code first. If some belong to the owner, it gives only these.
func (r *resolver) definitions(name, owner string, onlyTypes bool) (found []findings.Evidence, owned bool) {
	const mostFiles = 50
	var inProduct, elsewhere, ofOwner []findings.Evidence
	files := r.view.Defining(name)
	for _, file := range files[:min(len(files), mostFiles)] {
		parsed := r.view.Facts(file.Path)
		if parsed == nil || !r.kept[file] {
			continue
		}
		for i := range parsed.Definitions {
			d := &parsed.Definitions[i]
			if d.Name != name || d.Kind == facts.Constructor && d.Owner == name || onlyTypes && !slices.Contains([]facts.Kind{facts.Class, facts.Interface, facts.Enum, facts.Type}, d.Kind) {
				continue
			}
			e := findings.Evidence{Kind: findings.Symbol, Path: file.Path, Line: d.Line, Name: d.Qualified(), Text: "defines " + d.Qualified()}
			switch home := cmp.Or(d.Owner, classify.Stem(file.Path)); {
			case !IsProduct(file):
				elsewhere = append(elsewhere, e)
			case owner != "" && (strings.EqualFold(owner, home) || d.Owner == "" && owner == cmp.Or(parsed.Package, path.Base(path.Dir(file.Path)))):
				ofOwner = append(ofOwner, e)
			default:
				inProduct = append(inProduct, e)
			}
		}
	}
	if found, owned = ofOwner, ofOwner != nil; !owned {
		if found = inProduct; found == nil && !keywords.IsUsual(name) {
			found = elsewhere
		}
	}
	found = slices.CompactFunc(found, func(a, b findings.Evidence) bool { return a.Path == b.Path && a.Name == b.Name }) // overloads
	for i := range found {
		if len(found) > 1 {
			found[i].Text += fmt.Sprintf(", one of %d with that name", len(found))
		}
	}
	return found, owned
}
