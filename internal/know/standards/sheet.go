package standards

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
)

// Sizes of files, in bytes.
const (
	tinyFile  = 300 // nobody writes so little but to state a rule
	shortFile = 2 * sectionBytes
)

// A sheet is a rule file or a guide, cut into points, with the lines that a change gets of it.
type sheet struct {
	choice
	page     *page
	passages []*passage
	size     int
	english  bool // else the tables cannot tell what it is about
	quoted   func() map[string]int

	shown  []shownLine
	opened bool // any line is shown
}

func newSheet(c choice, p *page) *sheet {
	sh := &sheet{choice: c, page: p, passages: p.passages(), shown: make([]shownLine, len(p.lines))}
	sh.quoted = sync.OnceValue(sh.countQuoted)
	var all, inEnglish int // bytes of prose
	for _, ps := range sh.passages {
		sh.size += ps.size
		for _, pt := range ps.points {
			if pt.describe(); pt.has(english) {
				inEnglish += len(pt.text)
			}
			if pt.kind != markdown.Code {
				all += len(pt.text)
			}
		}
	}
	sh.english = inEnglish >= all/5
	return sh
}

// isScoped reports whether the file was written for the changed paths, or has been found to be about them.
func (sh *sheet) isScoped() bool {
	return sh.nearness > 0 && !sh.isBackground() || sh.named || sh.root().scope.Mode == byTopic
}

// isBackground reports whether the file describes the project, as a README or a manifest that a rule imports does.
func (sh *sheet) isBackground() bool {
	return sh.kind == kindGuide && sh.importer != nil || isReadme(sh.name) && sh.dialect == &plain && sh.inFolder
}

func isReadme(name string) bool { return strings.EqualFold(classify.Stem(name), "readme") }

// isFolderReadme reports whether the file only counts because it lies in a tool's folder of rules.
func (e *entry) isFolderReadme() bool {
	return isReadme(e.name) && e.importer == nil && e.dialect != &plain
}

// topic is the file's name, where its author chose that and not a tool.
func (sh *sheet) topic() string {
	base := strings.ToLower(path.Base(sh.name))
	fixed := slices.ContainsFunc(sh.dialect.files, func(file string) bool { return strings.HasPrefix(base, strings.ToLower(path.Base(file))) })
	if d, _ := dialectOf(base); fixed || d != nil || sh.inline != "" || sh.priority < priorityReference || sh.isBackground() {
		return ""
	}
	return subject(sh.name)
}

// title is the heading that the whole file is under, which names the project more often than a subject.
func (sh *sheet) title() *passage {
	if len(sh.passages) < 2 || slices.ContainsFunc(sh.passages[2:], func(ps *passage) bool { return ps.level == 1 }) || sh.passages[1].level > 1 {
		return nil
	}
	return sh.passages[1]
}

// precedence adds to a point's worth: for its source's priority, or for being in a main or nested rule file and not one on a topic.
func (sh *sheet) precedence() float64 {
	const step = 0.2
	switch {
	case sh.priority < priorityReference:
		return 2 * step
	case sh.kind == kindRule && (sh.nearness > 0 || sh.topic() == ""):
		return step
	}
	return 0
}
