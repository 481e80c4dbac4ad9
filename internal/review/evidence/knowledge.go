package evidence

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// How an entry bears on the subject. Among the standards, these rank just under a rule that is scoped to the file.
const (
	knowsSymbol = 69
	knowsFile   = 62
	knowsUse    = 45
	knowsFolder = 30

	maxKnowledge = 10
	// smallFolder is the most files that a folder can have and be one subject.
	smallFolder = 25
)

// librarian matches entries to the subject. Old is how the code was before a change.
type librarian struct {
	*gatherer
	code, old *knowledge.Code
	past      func() *knowledge.Past
	touched   map[knowledge.Symbol]bool
	used      map[string]bool // the identifiers of the added lines
	names     map[string]bool // the last identifier of any name that could match
	ends      map[string]bool // the last step of any path that could
}

// addKnowledge offers the entries that are about a file or a definition that the subject touches.
func (g *gatherer) addKnowledge() {
	if len(g.Rules.Under(g.Config.Knowledge)) == 0 {
		return
	}
	l := g.newLibrarian()
	pages, skipped := knowledge.Load(g.Rules, g.Config.Knowledge, g.Config.Excludes, l.mayBear)
	for _, skip := range skipped {
		g.note(skip.Path + ": " + skip.Reason + ".")
	}
	var found []pack.Candidate
	for _, page := range pages {
		if knowledge.IsNavigation(page.Path) || g.byPath[page.Path] != nil && g.Change == nil {
			continue
		}
		for _, entry := range page.Entries() {
			if score, reason := l.bearing(entry); score > 0 {
				found = append(found, l.candidate(entry, score, reason))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b pack.Candidate) int { return cmp.Compare(b.Score, a.Score) })
	for _, candidate := range found[:min(len(found), maxKnowledge)] {
		g.offer(candidate)
	}
	if more := len(found) - maxKnowledge; more > 0 {
		g.note(fmt.Sprintf("Knowledge about these files goes on in %s, the first in %s.", text.Count(more, "more section"), found[maxKnowledge].Path))
	}
}

func (g *gatherer) newLibrarian() *librarian {
	l := &librarian{gatherer: g, code: knowledge.NewCode(g.View), touched: map[knowledge.Symbol]bool{}, used: map[string]bool{}, names: map[string]bool{}, ends: map[string]bool{}}
	if l.old = l.code; g.OldView != nil {
		l.old = knowledge.NewCode(g.OldView)
	}
	names := g.History.Names()
	l.past = sync.OnceValue(func() *knowledge.Past { return knowledge.NewPast(l.code, names) })
	for name, last := range names {
		if file := cmp.Or(g.byOldPath[last], g.byPath[last]); file != nil {
			names[name], l.ends[path.Base(name)] = file.path, true
		}
	}
	touch := func(file *focusFile, owner, name string) {
		for _, s := range []knowledge.Symbol{{Owner: owner, Name: name}, {Name: owner}} {
			s.Path, l.names[knowledge.Bare(s.Name)] = file.path, s.Name != ""
			l.touched[s] = s.Name != ""
		}
	}
	for _, file := range g.files {
		if file.change != nil && file.change.OldPath != "" {
			names[file.change.OldPath], l.ends[path.Base(file.change.OldPath)] = file.path, true
		}
		l.ends[path.Base(file.path)] = true
		for folder := path.Dir(file.path); strings.Contains(folder, "/") && len(g.View.Snapshot().Under(folder)) <= smallFolder; folder = path.Dir(folder) {
			l.ends[path.Base(folder)] = true
		}
		for _, def := range file.defs {
			touch(file, def.Owner, def.Name)
		}
		for _, symbol := range file.removed {
			def := g.oldGraph.Definition(symbol)
			touch(file, def.Owner, def.Name)
		}
		l.noteUses(file)
	}
	return l
}

func (l *librarian) noteUses(file *focusFile) {
	if file.change == nil || l.View.Facts(file.path) == nil {
		return
	}
	for _, span := range file.lines {
		for name := range text.Identifiers(l.source.File(file.path).Unmasked(span)) {
			if knowledge.Compound(name) {
				l.used[name], l.names[name] = true, true
			}
		}
	}
}

// mayBear saves parsing a file that has none of the words by which it could match.
func (l *librarian) mayBear(content string) bool {
	const mostSought = 50 // past it, searching costs more than parsing
	for end := range l.ends {
		if len(l.ends) > mostSought || strings.Contains(content, end) {
			return true
		}
	}
	// Not text.Identifiers, which would join a name to the Chinese around it.
	for name := range strings.FieldsFuncSeq(content, func(r rune) bool { return r > unicode.MaxASCII || !text.IsWordByte(byte(r)) }) {
		if l.names[name] {
			return true
		}
	}
	return false
}

// bearing gives the strongest tie between an entry and the subject, or 0.
func (l *librarian) bearing(entry knowledge.Entry) (score float64, reason string) {
	mentions := slices.DeleteFunc(slices.Clone(entry.Subjects), func(m knowledge.Mention) bool {
		_, name := m.Parts()
		// In a file that people wrote, a path in a code block is mostly a command to run.
		return m.Name != "" && !l.names[knowledge.Bare(name)] || m.Name == "" && m.Setting == knowledge.InCode
	})
	if !slices.ContainsFunc(mentions, func(m knowledge.Mention) bool { return m.Name != "" || l.ends[path.Base(m.Path)] }) {
		return 0, ""
	}
	about := slices.Concat(l.code.About(mentions, entry.Path), l.old.About(mentions, entry.Path))
	for _, m := range mentions {
		if m.Name == "" && l.ends[path.Base(m.Path)] && (m.Recorded || m.NamesFile()) && len(l.code.Find(m.Path, entry.Path)) == 0 {
			_, now := l.past().Fate(m.Path, entry.Path)
			about = append(about, knowledge.Symbol{Path: now})
		}
	}
	for _, s := range about {
		if tie, why := l.tie(s); tie > score {
			score, reason = tie, why
		}
	}
	if score > 0 && entry.Fingerprint == "" {
		score -= float64(min(len(entry.Subjects), 100)) / 10 // the more it names, the less it is about any one
	}
	return score, reason
}

func (l *librarian) tie(s knowledge.Symbol) (float64, string) {
	file := cmp.Or(l.byPath[s.Path], l.byOldPath[s.Path])
	name := knowledge.Symbol{Owner: s.Owner, Name: s.Name}.String()
	switch {
	case s.Path == "":
	case s.Name == "" && file != nil:
		return knowsFile, "is about " + file.path
	case s.Name == "":
		if n := len(l.View.Snapshot().Under(s.Path)); n <= smallFolder && strings.Contains(s.Path, "/") &&
			slices.ContainsFunc(l.files, func(f *focusFile) bool { return strings.HasPrefix(f.path, s.Path+"/") }) {
			return knowsFolder, "is about " + s.Path + "/"
		}
	case file != nil && l.touched[knowledge.Symbol{Path: file.path, Owner: s.Owner, Name: s.Name}]:
		return knowsSymbol, "is about " + name
	case l.used[knowledge.Bare(s.Name)]:
		return knowsUse, "is about " + name + ", which the change names"
	}
	return 0, ""
}

func (l *librarian) candidate(entry knowledge.Entry, score float64, reason string) pack.Candidate {
	if stale := l.staleness(entry); len(stale) > 0 {
		const most = 3
		reason += "; stale: " + strings.Join(stale[:min(len(stale), most)], ", ")
	}
	whole := prose(entry.Path, strings.Join(entry.Lines[entry.From-1:entry.To], "\n"), entry.From)
	filler := func(line pack.Line) bool { return !knowledge.Shown(line.Text) || strings.Trim(line.Text, "- ") == "" }
	for len(whole) > 0 && filler(whole[len(whole)-1]) {
		whole = whole[:len(whole)-1]
	}
	for len(whole) > 0 && filler(whole[0]) {
		whole = whole[1:]
	}
	forms := []pack.Form{whole}
	// An entry that does not fit shrinks to its first blocks, and never to part of one.
	const short = 15
	for _, b := range slices.Backward(entry.Blocks) {
		if len(whole) > 2*short && !b.Numbered && b.To >= whole[0].Number && b.To < whole[0].Number+short {
			forms = append(forms, whole[:b.To-whole[0].Number+1])
			break
		}
	}
	return pack.Candidate{Kind: pack.Knowledge, Path: entry.Path, Symbol: text.Clip(prose(entry.Path, entry.Title+"\n", 0)[0].Text, 120), Reason: reason, Language: "markdown", Score: score, Forms: forms}
}

// staleness lists what an entry names that the code once had and now has not.
func (l *librarian) staleness(entry knowledge.Entry) []string {
	var stale []string
	for _, m := range entry.Subjects {
		if gone := l.whyGone(m, entry.Path); gone != "" && !slices.Contains(stale, gone) {
			stale = append(stale, gone)
		}
	}
	return stale
}

func (l *librarian) whyGone(m knowledge.Mention, from string) string {
	if m.Name != "" {
		_, name := m.Parts()
		removed := m.Recorded || m.Setting == knowledge.Quoted && l.names[name] && len(l.old.About([]knowledge.Mention{m}, from)) > 0
		if file := l.View.File(m.Path); removed && len(l.code.Defining(m)) == 0 && (file == nil || !file.Partial) {
			return m.Name + " is no longer defined"
		}
		return ""
	}
	if !m.Recorded && !m.NamesFile() || len(l.code.Find(m.Path, from)) > 0 {
		return ""
	}
	switch was, now := l.past().Fate(m.Path, from); {
	case now != "":
		return m.Path + " was renamed to " + now
	case l.byPath[was] != nil && l.byPath[was].change != nil && l.byPath[was].change.Status == change.Deleted:
		return "this change deletes " + m.Path
	case was != "" || m.Recorded:
		return m.Path + " no longer exists"
	}
	return ""
}
