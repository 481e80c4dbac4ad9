package evidence

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	testsEach = 2 // for one changed function
	mostTests = 6 // for the whole change
)

// offerTests offers the few tests that exercise the change, or says that it found none.
func offerTests(in *Input, out *Offers) {
	traced, _ := in.Traced()
	offered := map[*facts.Definition]bool{}
	var untested []string
	for _, def := range traced {
		if !def.Kind.Callable() || def.File.Whole && len(offered) >= mostTests {
			continue
		}
		tests := in.TestsOf(def)
		if _, all := in.New.ReferencesTo(def); all && len(tests) == 0 && !def.File.Whole && !lang.ConventionsOf(def.File.Path).IsSpecial(def.Name) {
			untested = append(untested, def.Qualified())
		}
		// A test in the diff counts, and takes the place of one from outside it.
		for i, t := range tests[:min(len(tests), testsEach)] {
			// What many tests go through is a router or an entry point, and they are about other things.
			if !t.Direct && !t.IsAbout() && len(tests) > mostTests || i > 0 && (!t.Direct || def.Kind == facts.Constructor) {
				break
			}
			if !in.Edits(t.Site) && !offered[t.Unit] && len(offered) < mostTests {
				offered[t.Unit] = true
				out.tie(tie{kind: pack.Test, reason: t.Reason, due: def.Urgency() * (0.8 - 0.2*float64(i))}.at(t.Site))
			}
		}
	}
	if len(untested) > 0 {
		out.note("No test was found that calls " + text.Some(untested, mostNamed) + ", directly or through near callers." + namesakeTests(in, traced))
	}
}

// namesakeTests points at the test files named after the changed files, as a sentence.
func namesakeTests(in *Input, defs []*impact.Definition) string {
	var namesakes []string
	for _, file := range in.New.Files() {
		subject := classify.Subject(file.Path)
		if file.Language == nil || subject == classify.Stem(file.Path) {
			continue
		}
		if slices.ContainsFunc(defs, func(def *impact.Definition) bool { return isTestOf(file.Path, def.File.Path) }) {
			namesakes = append(namesakes, file.Path)
		}
	}
	if len(namesakes) == 0 {
		return ""
	}
	return " By name, see " + text.Some(namesakes, mostNamed) + "."
}

// isTestOf reports whether test is named after file and lies in its folder or in a tree that mirrors it.
func isTestOf(test, file string) bool {
	if classify.Subject(test) != classify.Stem(file) || !classify.Test(test) {
		return false
	}
	folders := strings.Split(file, "/")
	testFolders := strings.Split(test, "/")
	for _, folder := range testFolders[:len(testFolders)-1] {
		if !slices.Contains(folders, folder) && !classify.Test(folder+"/x") && folder != "unit" {
			return false
		}
	}
	return len(testFolders) > 1 || len(folders) == 1
}
