package check

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// pendingProblem is a problem unless the path is one that git ignores, such as a build's output.
type pendingProblem struct {
	document
	problem Problem
	places  []string
}

// places gives the paths from the root that a mention may mean, the likeliest first.
func places(d document, m knowledge.Mention) []string {
	written := strings.TrimPrefix(m.Path, "@")
	all := []string{path.Join(".", written), path.Join(path.Dir(d.Path), written)}
	if m.Setting == mention.Linked && !strings.HasPrefix(written, "/") || strings.HasPrefix(written, "../") {
		slices.Reverse(all)
	}
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return !snapshot.SafePath(name) && name != "." })
}

func (c *checker) exists(d document, m knowledge.Mention) bool {
	if m.Setting != mention.Linked && len(c.code.Find(m.Path, d.Path)) > 0 || m.Setting == mention.Linked && c.code.Beside(m.Path, d.Path) {
		return true
	}
	return slices.ContainsFunc(places(d, m), func(name string) bool {
		resolved, err := config.Resolve(c.View.Snapshot(), name)
		if err != nil || c.View.Snapshot().Enclosing(name).Mode == snapshot.Submodule {
			return true // it is beyond what we may read
		}
		_, err = os.Lstat(filepath.Join(c.Root, resolved))
		return err == nil
	})
}

func (c *checker) checkPath(d document, m knowledge.Mention) {
	if strings.Contains(m.Path, "*") {
		c.checkGlob(d, m)
		return
	}
	written, rooted := m.Path, strings.HasPrefix(m.Path, "/") && m.Setting != mention.Linked
	if rooted {
		m.Path = m.Path[1:]
	}
	if len(places(d, m)) == 0 || !m.Recorded && isPlaceholder(m.Path) || c.exists(d, m) {
		return
	}
	was, now := c.past.Fate(m.Path, d.Path)
	if m.Setting == mention.Linked && !slices.Contains(places(d, m), was) {
		was, now = "", "" // a link means one place, and what became of a namesake elsewhere is no hint
	}
	// With a slash first it is as often a route or a file of the system, unless it fits the root exactly.
	if rooted && !m.Recorded && (path.Ext(m.Path) == "" && !strings.HasSuffix(m.Path, "/") || was != path.Clean(m.Path) && (was != "" || !c.topExists(d, m))) {
		return
	}
	p := Problem{Kind: missingPath, Line: m.Line, Subject: written, Replacement: now, Message: written + " does not exist"}
	if p.Severity = c.severity(d, m, was); p.Severity == "" {
		return
	}
	switch {
	case now != "":
		p.Message = written + " was renamed to " + now
	case was != "":
		p.Message = written + " no longer exists"
	}
	if m.Setting == mention.Linked {
		p.Kind, p.Message = brokenLink, "broken link: "+p.Message
	}
	where := places(d, m)
	if homes := c.code.Find(path.Dir(path.Clean(m.Path)), d.Path); len(homes) == 1 && m.Setting != mention.Linked {
		where = append(where, path.Join(homes[0], path.Base(m.Path)))
	}
	c.pending = append(c.pending, pendingProblem{d, p, where})
}

// severity is empty for a path that is probably not meant to exist. was is the file that it once meant.
func (c *checker) severity(d document, m knowledge.Mention, was string) string {
	says := wordingAround(d, m)
	nested := strings.Contains(strings.Trim(strings.TrimPrefix(m.Path, "./"), "/"), "/")
	leads := m.Setting == mention.Linked && !isTemplate(d.Path) ||
		d.isKnowledge && knowledge.IsNavigation(d.Path) && m.Setting == mention.Quoted && strings.HasSuffix(m.Path, ".md")
	switch {
	case m.Recorded:
		return Error
	case m.Setting == mention.Linked && !strings.ContainsAny(m.Path, "./"):
		return "" // a stand-in such as (url)
	case says.pastTense && m.Setting != mention.Linked:
		return ""
	case leads && (says.planned || was == "" && (says.example || strings.HasPrefix(m.Path, "/") && path.Ext(m.Path) == "")):
		return Warning // yet to be written, made up, or a page of a site
	case leads:
		return Error
	case was != "" && (nested || isOwnName(m.Path)) && !classify.Vendored(was) && !classify.Fixture(was):
		if says.hypothetical || isTemplate(d.Path) || !nested && m.Setting != mention.Quoted && !says.directs {
			return Warning
		}
		return Error
	case !m.NamesFile() || says.hypothetical || isTemplate(d.Path):
		return ""
	// Of files that never existed, settings and data are often the reader's to make. Code is not, nor is what they are sent to read.
	case says.directs && classify.Prose(m.Path), lang.Detect(m.Path) != nil && c.topExists(d, m) && (says.directs || m.Setting == mention.Quoted && c.code.Beside(path.Dir(m.Path), d.Path)):
		return Error
	case c.topExists(d, m):
		return Warning
	}
	return ""
}

// isOwnName tells a bare file name that is surely the project's from one such as config.json, which could be anyone's.
func isOwnName(name string) bool {
	return lang.Detect(name) != nil && !slices.Contains([]string{"index", "main", "node", "next", "vue"}, strings.ToLower(classify.Stem(name))) ||
		slices.Contains([]string{".sh", ".md"}, path.Ext(name))
}

func (c *checker) topExists(d document, m knowledge.Mention) bool {
	top, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(m.Path, "./"), "@"), "/")
	return c.code.Beside(top, d.Path)
}

// checkGlob looks only at a pattern that starts in one of the project's folders, or in one that it had.
func (c *checker) checkGlob(d document, m knowledge.Mention) {
	literal, _, _ := strings.Cut(m.Path, "*")
	folder := path.Dir(literal)
	says := wordingAround(d, m)
	if m.Setting != mention.Quoted || !snapshot.SafePath(folder) || isPlaceholder(literal) || says.hypothetical || says.pastTense || isTemplate(d.Path) {
		return
	}
	p := Problem{Severity: Warning, Kind: emptyGlob, Line: m.Line, Subject: m.Path, Message: m.Path + " matches no file"}
	homes := c.code.Find(folder, d.Path)
	for _, home := range homes {
		patterns, err := glob.Compile([]string{strings.TrimPrefix(m.Path[len(folder):], "/")}, glob.AtTop)
		if err != nil || slices.ContainsFunc(c.View.Snapshot().Under(home), func(f snapshot.File) bool {
			return patterns.Matches(f.Path[len(home)+1:]) || patterns.Matches(path.Base(f.Path))
		}) {
			return
		}
	}
	if len(homes) == 0 {
		was, now := c.past.Fate(folder, d.Path)
		if was != folder {
			return
		}
		if p.Severity = Error; now != "" {
			p.Replacement = now + m.Path[len(folder):]
			p.Message += "; " + folder + " was renamed to " + now
		}
	}
	c.pending = append(c.pending, pendingProblem{d, p, []string{strings.ReplaceAll(m.Path, "*", "x")}})
}

// settlePaths asks git about all the paths at once.
func (c *checker) settlePaths(ctx context.Context) {
	ignored := map[string]bool{}
	if c.Git != nil {
		var paths []string
		for _, d := range c.pending {
			for _, name := range d.places {
				if resolved, err := config.Resolve(c.View.Snapshot(), name); err == nil && resolved == name {
					paths = append(paths, name, name+"/")
				}
			}
		}
		listed, _ := c.Git.Ignored(ctx, paths) // without an answer, every one is reported
		for _, name := range listed {
			ignored[strings.TrimSuffix(name, "/")] = true
		}
	}
	for _, d := range c.pending {
		if d.problem.Replacement != "" || !slices.ContainsFunc(d.places, func(name string) bool { return ignored[name] }) {
			c.report(d.document, d.problem)
		}
	}
}
