package admitted

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// A runtime is what a project's code runs on, and whose oldest supported version a manifest states.
type runtime struct {
	name       string
	extensions string
	manifests  []string              // the ends of their names
	oldest     func() *regexp.Regexp // in a manifest
	spoken     func() *regexp.Regexp // a version in a comment
	sign       string                // what every guard has
	guard      func() *regexp.Regexp // asks whether the version is below one, or at least that
}

func spoken(names string) func() *regexp.Regexp {
	return text.Pattern(`(?i)\b(?:` + names + `)(?: (?:version|is|to|of|reaches|at least|[<>=]+))* ?v?(\d+(?:\.\d+)*)\b`)
}

var runtimes = []runtime{
	{"Python", " .py ", []string{"pyproject.toml", "setup.py", "setup.cfg"}, text.Pattern(`(?m)(?:requires-python|python_requires|^python) *= *["']?(?:>=|\^) *([\d.]+)`),
		spoken(`python|py`), "version_info", text.Pattern(`\bsys\.version_info(?:\[:\d\])? *(?:<|>=) *\((\d+), *(\d+)(?:, *(\d+))?`)},
	{"Ruby", " .rb ", []string{".gemspec"}, text.Pattern(`required_ruby_version *=.*?>= *([\d.]+)`),
		spoken(`ruby`), "RUBY_VERSION", text.Pattern(`RUBY_VERSION\)? *(?:<|>=) *(?:Gem::Version\.new\()?["']([\d.]+)`)},
	{"PHP", " .php ", []string{"composer.json"}, text.Pattern(`"php": *"[\^>=~]+ *([\d.]+)`),
		spoken(`php`), "PHP_VERSION_ID", text.Pattern(`PHP_VERSION_ID *(?:<|>=) *(\d)_?(\d\d)_?(\d\d)\b`)},
	{"Go", " .go ", []string{"go.mod"}, text.Pattern(`(?m)^go ([\d.]+)`),
		spoken(`go|golang`), "//go:build", text.Pattern(`^//go:build !?go([\d.]+)\s*$`)},
	{"Rust", " .rs ", []string{"Cargo.toml"}, text.Pattern(`(?m)^rust-version *= *"([\d.]+)`),
		spoken(`rustc?|msrv`), "rustversion::", text.Pattern(`rustversion::(?:since|before)\(([\d.]+)\)`)},
	{"Node.js", " .js .mjs .cjs .ts .mts ", []string{"package.json"}, text.Pattern(`"node": *"[\^>=~]+ *v?([\d.]+)`),
		spoken(`node(?:\.?js)?`), "ajor", text.Pattern(`(?i)\bnode_?major\w* *(?:<|>=) *(\d+)\b`)},
}

// A floor is the oldest version of a runtime that the code below a manifest supports.
type floor struct {
	*runtime
	manifest, version string
}

// floors lists them, the deepest first.
func (p Project) floors() (found []floor) {
	for _, file := range p.View.Files() {
		for i := range runtimes {
			if r := &runtimes[i]; text.HasAnySuffix(file.Path, r.manifests...) {
				content, _ := p.View.Snapshot().Text(file.Path)
				if m := r.oldest().FindStringSubmatch(content); m != nil {
					found = append(found, floor{r, file.Path, m[1]})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b floor) int { return strings.Count(b.manifest, "/") - strings.Count(a.manifest, "/") })
	return found
}

// compare tells how a version lies to the floor, as far as the version goes: 3 is neither below nor above 3.9.
func (f floor) compare(parts ...string) int {
	numbers := func(version string) []int {
		return convert.All(strings.Split(strings.Trim(version, "."), "."), func(part string) int {
			n, _ := strconv.Atoi(part) // the patterns take only digits
			return n
		})
	}
	version := numbers(strings.Join(parts, "."))
	return slices.Compare(version, append(numbers(f.version), make([]int, len(version))...)[:len(version)])
}

var (
	// awaitsRuntime knows a comment on code that is there only until a version is required.
	awaitsRuntime = text.Pattern(`(?i)\b(?:todo|fixme)\b|\b(?:remov|delet|drop|replac|simplif|switch|use)\w*\b.*\b(?:when|once|after)\b|\b(?:when|once)\b.*\b(?:drop|requir|minimum|msrv)`)
	endsSupport   = anyOf(`drop\w*|eol|end.of.life|no longer|stop\w*|remov\w+ support|support\w* (?:\w+ ){0,4}(?:removed|ends?)|sunset\w*|unsupported|only`)
	raisesFloor   = anyOf(`requir\w+|minimum|min|msrv|bump\w*|at least|upgrad\w+|lowest|oldest`)
	// refusesToRun knows a guard that tells the user of an older version so.
	refusesToRun = text.Pattern(`(?i)\b(?:raise|throw|exit|die|abort|fail|errors?|warn\w*|\w*support\w*)\b`)
)

// obsolete finds the guards and notes that wait for a version of the runtime which the manifest already requires.
func (s *source) obsolete(floors []floor) (found []flaw) {
	at := slices.IndexFunc(floors, func(f floor) bool {
		folder, _ := path.Split(f.manifest)
		return strings.HasPrefix(s.path, folder) && path.Ext(s.path) != "" && text.IsListed(path.Ext(s.path), f.extensions)
	})
	if at < 0 {
		return nil
	}
	f := floors[at]
	for i, line := range s.lines {
		w := flaw{category: ObsoleteCode, path: s.path, line: i + 1}
		if strings.Contains(line, f.sign) && (s.hasCode(i) || strings.HasPrefix(line, f.sign)) {
			if m := f.guard().FindStringSubmatch(line); m != nil && f.compare(m[1:]...) <= 0 && !refusesToRun().MatchString(strings.Join(s.lines[i:min(i+6, len(s.lines))], " ")) {
				w.subject, w.summary = strings.Join(m[1:], " ")+" "+f.name, fmt.Sprintf("A check of the version of %s in %s always gives the same answer", f.name, s.path)
			}
		} else if said := s.comment(i); strings.ContainsAny(said, "0123456789") {
			m := f.spoken().FindStringSubmatch(said)
			if m == nil {
				continue
			}
			around := s.comment(i-1) + " " + said + " " + s.comment(i+1)
			if order := f.compare(m[1]); awaitsRuntime().MatchString(around) && (order < 0 && (endsSupport().MatchString(around) || raisesFloor().MatchString(around)) ||
				order == 0 && raisesFloor().MatchString(around) && !endsSupport().MatchString(around) && !strings.Contains(strings.ReplaceAll(said, ">=", ""), ">")) {
				w.subject, w.summary = f.name+" "+m[1], fmt.Sprintf("What a note in %s waits for has come: %s", path.Base(s.path), text.Squeeze(around))
			}
		}
		if w.summary != "" {
			w.proof = fmt.Sprintf("has %q, but %s requires %s %s", withoutMarks(line), f.manifest, f.name, f.version)
			found = append(found, w)
		}
	}
	return found
}
