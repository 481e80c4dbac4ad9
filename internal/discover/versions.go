package discover

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/dependencies"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// inUse is a project's packages, by their names in lower case and by the last parts of those.
type inUse map[string][]dependencies.Use

func packageKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func packagesOf(snap *snapshot.Snapshot) inUse {
	packages := inUse{}
	paths := convert.All(snap.Files(), func(file snapshot.File) string { return file.Path })
	for _, use := range dependencies.InUse(dependencies.Tree{Paths: paths, Text: snap.Text}) {
		key := packageKey(use.Name)
		packages[key] = append(packages[key], use)
		if last := key[strings.LastIndexAny(key, "/:")+1:]; last != key && key[0] != '@' {
			packages[last] = append(packages[last], use)
		}
	}
	return packages
}

// A rangeForm is one way to write which versions are affected. V stands for a version.
type rangeForm struct {
	words *regexp.Regexp
	span  func(versions []string) dependencies.Span
}

const (
	versionPattern = `v?(\d+(?:\.\d+)*)(?:\.[x*])?`
	fromWords      = `(?:>=?|≥|from|since|after|starting (?:with|in|from))`
	belowWords     = `(?:<|before|below|prior to|older than|earlier than|less than|(?:fixed|patched|resolved) in|to be upgraded to)(?: versions?)?`
	throughWords   = `(?:<=|≤|through|up to(?: and including)?)(?: versions?)?`
)

type noticePatterns struct {
	forms                      []rangeForm
	name, filler, joiner       *regexp.Regexp
	labelled, upgrade, version *regexp.Regexp
}

var notices = sync.OnceValue(func() noticePatterns {
	form := func(words string, span func([]string) dependencies.Span) rangeForm {
		return rangeForm{regexp.MustCompile(`^` + strings.ReplaceAll(words, "V", versionPattern)), span}
	}
	between := func(end func(string) dependencies.Span) func([]string) dependencies.Span {
		return func(v []string) dependencies.Span {
			return dependencies.Span{From: dependencies.Since(v[0]).From, Below: end(v[1]).Below}
		}
	}
	one := func(span func(string) dependencies.Span) func([]string) dependencies.Span {
		return func(v []string) dependencies.Span { return span(v[0]) }
	}
	return noticePatterns{
		forms: []rangeForm{
			form(fromWords+`? ?V,? ?(?:and |but )?`+belowWords+` ?V`, between(dependencies.Before)),
			form(`(?:between|`+fromWords+`)? ?V,? ?(?:`+throughWords+`|to|-|–) ?V`, between(dependencies.Through)),
			form(`between V and V`, between(dependencies.Through)),
			form(throughWords+` ?V`, one(dependencies.Through)),
			form(belowWords+` ?V`, one(dependencies.Before)),
			form(`V (?:and|or) (?:earlier|older|below|lower|prior)`, one(dependencies.Through)),
			form(`V(?:\+| (?:and|or) (?:later|newer|above|higher))`, one(dependencies.Since)),
			form(fromWords+` ?V`, one(dependencies.Since)),
			// A flaw of one version is often in the older ones too.
			form(`V (?:(?:is|are) (?:now )?(?:deprecated|vulnerable|affected|unsupported|unmaintained|no longer|end.of.life|eol)|(?:has|contains) an? |reache[sd] )`, one(dependencies.Through)),
		},
		name:     regexp.MustCompile(`@?\w(?:[\w./:-]*\w)?`),
		filler:   regexp.MustCompile("^(?:[\\s`'\"(:,@]|(?:versions?|releases?|package|library|crate|gem|module|in)\\s)*"),
		joiner:   regexp.MustCompile(`^(?:[\s,;|]|and\b|or\b)*`),
		labelled: regexp.MustCompile(`(?:(?:affected|vulnerable) versions?|affects(?: versions?)?)[: ]+|\b(?:fixed|patched) in `),
		upgrade:  regexp.MustCompile(`\b(?:upgrade|update|bump) ` + "`?(\\S+?)`?" + ` (?:from \S+ )?to ` + versionPattern),
		version:  regexp.MustCompile(`\d\.[\dx]|[<>=v] ?\d`),
	}
})

// spansAt reads the ranges that a text begins with.
func spansAt(said string) (spans []dependencies.Span) {
	for said = said[len(notices().filler.FindString(said)):]; ; said = said[len(notices().joiner.FindString(said)):] {
		i := slices.IndexFunc(notices().forms, func(f rangeForm) bool { return f.words.MatchString(said) })
		if i < 0 {
			return spans
		}
		m := notices().forms[i].words.FindStringSubmatch(said)
		if said = said[len(m[0]):]; !notices().version.MatchString(m[0]) || text.HasAnyPrefix(strings.TrimSpace(said), "%", "ms", "sec", "min", "kb", "mb", "gb") {
			return spans // a quantity
		}
		spans = append(spans, notices().forms[i].span(m[1:]))
	}
}

// checkVersions holds the ranges that a notice gives against the packages in use. It gives one that may be
// affected, or else why the project is spared. A text without ranges gives neither.
func checkVersions(packages func() inUse, summary, rest string) (hit *dependencies.Use, spared string) {
	summary = strings.ToLower(summary)
	said := summary + "\n" + strings.ToLower(rest)
	if !notices().version.MatchString(said) {
		return nil, ""
	}
	affected := map[string][]dependencies.Span{}
	var named, subjects []string
	for _, at := range notices().name.FindAllStringIndex(said, -1) {
		if key := packageKey(said[at[0]:at[1]]); packages()[key] != nil {
			affected[key], named = append(affected[key], spansAt(said[at[1]:])...), append(named, key)
			if at[0] < len(summary) {
				subjects = append(subjects, key)
			}
		}
	}
	for _, m := range notices().upgrade.FindAllStringSubmatch(summary, -1) {
		affected[packageKey(m[1])] = append(affected[packageKey(m[1])], dependencies.Before(m[2]))
	}
	if subjects = convert.Unique(subjects); len(subjects) == 1 && affected[subjects[0]] == nil {
		for _, at := range notices().labelled.FindAllStringIndex(said, -1) {
			affected[subjects[0]] = slices.Concat(affected[subjects[0]], spansAt(said[at[0]:]), spansAt(said[at[1]:]))
		}
	}
	for _, key := range convert.Unique(named) {
		for _, use := range packages()[key] {
			if slices.ContainsFunc(affected[key], use.Span.Overlaps) {
				return &use, ""
			} else if affected[key] != nil && slices.Contains(subjects, key) {
				spared = fmt.Sprintf("%s has %s %s, which is not affected", use.File, use.Name, use.Version)
			}
		}
	}
	return nil, spared
}

func (r *run) checkVersions(c *ingest.Claim) (hit *dependencies.Use, spared string) {
	return checkVersions(r.packages, c.Affects+" \n"+c.Summary, c.Detail)
}

// dropSpared takes from the sources the notices about versions that are not in use.
func (r *run) dropSpared() {
	for i := range r.Result.Sources {
		source := &r.Result.Sources[i]
		var reasons []string
		source.Claims = slices.DeleteFunc(source.Claims, func(c ingest.Claim) bool {
			_, why := r.checkVersions(&c)
			if why != "" {
				reasons = append(reasons, why)
			}
			return why != ""
		})
		if reasons != nil {
			source.Note = strings.TrimPrefix(fmt.Sprintf("%s; left out %s about other versions: %s", source.Note, text.Count(len(reasons), "notice"), text.Some(convert.Unique(reasons), 3)), "; ")
		}
	}
}
