package standards

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// changedPaths knows the ways in which a rule may name a changed file or its folders.
type changedPaths struct {
	all    []string
	worths map[string]float64
}

func newChangedPaths(paths []focusPath) changedPaths {
	c := changedPaths{worths: map[string]float64{}}
	note := func(name string, worth float64) { c.worths[name] = max(c.worths[name], worth) }
	for _, p := range paths {
		c.all = append(c.all, p.path)
		steps := strings.Split(p.path, "/")
		for from := range steps {
			for to := from + 1; to <= len(steps); to++ {
				// One plain word may be meant as a word.
				switch name := strings.Join(steps[from:to], "/"); {
				case to == len(steps) && strings.ContainsAny(name, "./-_"):
					note(name, worthNamed)
				case strings.ContainsAny(name, "/-_"):
					note(name, worthFolder)
					note(name+"/", worthFolder)
				case from == 0:
					note(name+"/", worthNear)
				}
			}
		}
	}
	return c
}

// worthOf is the worth of a text for the changed files and folders that it names, or has a pattern for.
func (c changedPaths) worthOf(content string) (worth float64) {
	if !strings.ContainsAny(content, "/`") {
		return 0
	}
	for word := range strings.FieldsFuncSeq(content, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[],;:|", r) }) {
		name := strings.TrimPrefix(strings.TrimPrefix(strings.TrimRight(word, "."), "./"), "/")
		isPattern := strings.Contains(name, "*") && strings.Contains(name, "/") && strings.Trim(name, "*/.") != ""
		if isPattern && slices.ContainsFunc(c.all, func(changed string) bool { matched, _ := path.Match(name, changed); return matched }) {
			return worthNamed
		}
		worth = max(worth, c.worths[name])
	}
	return worth
}
