package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// How an entry bears on the subject. Among the standards, these rank just under a rule that is scoped to the file.
const (
	knowsSymbol = 69
	knowsFile   = 62
	knowsUse    = 45
	knowsFolder = 30

	// wordsWeight is what an entry loses for sharing no words with the change, where another does.
	wordsWeight = 12

	maxKnowledge = 10
	// smallFolder is the most files that a folder can have and be one subject.
	smallFolder = 25
)

// knowledgeMatcher matches entries to the subject. Old is how the code was before a change.
type knowledgeMatcher struct {
	*Input
	code, old *knowledge.Code
	past      func() *knowledge.Past
	touched   map[knowledge.Symbol]bool
	used      map[string]bool // the identifiers of the added lines
	names     map[string]bool // the last identifier of any name that could match
	ends      map[string]bool // the last step of any path that could
}

// offerKnowledge offers the entries that are about a file or a definition that the subject touches.
func offerKnowledge(in *Input, out *Offers) {
	if len(in.Rules.Under(in.Config.Knowledge)) == 0 {
		return
	}
	l := newKnowledgeMatcher(in)
	pages, skipped := knowledge.Load(in.Rules, in.Config.Knowledge, in.Config.Excludes, l.mayBear)
	for _, skip := range skipped {
		out.note(skip.Path + ": " + skip.Reason + ".")
	}
	var found []pack.Candidate
	var entries []knowledge.Entry
	for _, page := range pages {
		if knowledge.IsNavigation(page.Path) || in.File(page.Path) != nil && in.Change == nil {
			continue
		}
		for _, entry := range page.Entries() {
			if score, reason := l.bearing(entry); score > 0 && !entry.Superseded {
				found, entries = append(found, l.candidate(entry, score, reason)), append(entries, entry)
			}
		}
	}
	for i, share := range l.closeness(entries) {
		found[i].Score -= wordsWeight * (1 - share)
	}
	slices.SortStableFunc(found, func(a, b pack.Candidate) int { return cmp.Compare(b.Score, a.Score) })
	for _, candidate := range found[:min(len(found), maxKnowledge)] {
		out.add(candidate)
	}
	if more := len(found) - maxKnowledge; more > 0 {
		out.note(fmt.Sprintf("Knowledge about these files goes on in %s, the first in %s.", text.Count(more, "more section"), found[maxKnowledge].Path))
	}
}

func newKnowledgeMatcher(in *Input) *knowledgeMatcher {
	l := &knowledgeMatcher{Input: in, code: knowledge.NewCode(in.New.View), touched: map[knowledge.Symbol]bool{}, used: map[string]bool{}, names: map[string]bool{}, ends: map[string]bool{}}
	if l.old = l.code; in.Old != nil {
		l.old = knowledge.NewCode(in.Old.View)
	}
	names := in.History.Names()
	l.past = sync.OnceValue(func() *knowledge.Past { return knowledge.NewPast(l.code, names) })
	for name, last := range names {
		if file := cmp.Or(in.OldFile(last), in.File(last)); file != nil {
			names[name], l.ends[path.Base(name)] = file.Path, true
		}
	}
	touch := func(file *impact.File, owner, name string) {
		for _, s := range []knowledge.Symbol{{Owner: owner, Name: name}, {Name: owner}} {
			s.Path, l.names[knowledge.Bare(s.Name)] = file.Path, s.Name != ""
			l.touched[s] = s.Name != ""
		}
	}
	for _, file := range in.Files {
		if file.Change != nil && file.Change.OldPath != "" {
			names[file.Change.OldPath], l.ends[path.Base(file.Change.OldPath)] = file.Path, true
		}
		l.ends[path.Base(file.Path)] = true
		for folder := path.Dir(file.Path); strings.Contains(folder, "/") && len(in.New.Snapshot().Under(folder)) <= smallFolder; folder = path.Dir(folder) {
			l.ends[path.Base(folder)] = true
		}
		for _, def := range file.Definitions {
			touch(file, def.Owner, def.Name)
		}
		for _, symbol := range file.Removed {
			def := in.Old.Graph.Definition(symbol)
			touch(file, def.Owner, def.Name)
		}
		l.noteUses(file)
	}
	return l
}

func (l *knowledgeMatcher) noteUses(file *impact.File) {
	if file.Change == nil || l.New.Facts(file.Path) == nil {
		return
	}
	for _, span := range file.Lines {
		for name := range text.Identifiers(l.New.Text(file.Path, span)) {
			if mention.Compound(name) {
				l.used[name], l.names[name] = true, true
			}
		}
	}
}

// mayBear saves parsing a file that has none of the words by which it could match.
func (l *knowledgeMatcher) mayBear(content string) bool {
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
func (l *knowledgeMatcher) bearing(entry knowledge.Entry) (score float64, reason string) {
	mentions := slices.DeleteFunc(slices.Clone(entry.Subjects), func(m knowledge.Mention) bool {
		_, name := m.Parts()
		// In a file that people wrote, a path in a code block is mostly a command to run.
		return m.Name != "" && !l.names[knowledge.Bare(name)] || m.Name == "" && m.Setting == mention.InCode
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

// closeness gives, from 0 to 1, how near each entry comes to the best in the words that it shares with the changed lines
// or the task. A word counts less the more of the entries have it, so the name that ties them all decides nothing.
func (l *knowledgeMatcher) closeness(entries []knowledge.Entry) []float64 {
	if len(entries) < 2 {
		return nil
	}
	changed := []string{l.Intent}
	for _, file := range l.Files {
		if file.Whole || file.MachineWritten != "" {
			continue
		}
		for _, span := range file.Lines {
			changed = append(changed, l.New.Text(file.Path, span))
		}
		for _, span := range file.OldLines {
			changed = append(changed, l.Old.Text(file.PastPath(), span))
		}
	}
	sought, holders := stemsOf(changed), map[string][]int{}
	lengths, scores := make([]int, len(entries)), make([]float64, len(entries))
	for i, entry := range entries {
		stems := stemsOf(append(entry.Body(), entry.Title))
		lengths[i] = len(stems)
		for stem := range stems {
			if sought[stem] {
				holders[stem] = append(holders[stem], i)
			}
		}
	}
	for _, stem := range slices.Sorted(maps.Keys(holders)) {
		for _, i := range holders[stem] {
			scores[i] += math.Log(float64(len(entries))/float64(len(holders[stem]))) / math.Sqrt(float64(lengths[i]))
		}
	}
	best := slices.Max(scores)
	if best == 0 {
		return nil
	}
	return convert.All(scores, func(score float64) float64 { return score / best })
}

func stemsOf(lines []string) map[string]bool {
	stems := map[string]bool{}
	for _, word := range words.Parts(strings.Join(lines, " ")) {
		if len(word) > 1 && !words.IsStop(word) {
			stems[words.Stem(word)] = true
		}
	}
	return stems
}

func (l *knowledgeMatcher) tie(s knowledge.Symbol) (float64, string) {
	file := cmp.Or(l.File(s.Path), l.OldFile(s.Path))
	name := knowledge.Symbol{Owner: s.Owner, Name: s.Name}.String()
	switch {
	case s.Path == "":
	case s.Name == "" && file != nil:
		return knowsFile, "is about " + file.Path
	case s.Name == "":
		if n := len(l.New.Snapshot().Under(s.Path)); n <= smallFolder && strings.Contains(s.Path, "/") &&
			slices.ContainsFunc(l.Files, func(f *impact.File) bool { return strings.HasPrefix(f.Path, s.Path+"/") }) {
			return knowsFolder, "is about " + s.Path + "/"
		}
	case file != nil && l.touched[knowledge.Symbol{Path: file.Path, Owner: s.Owner, Name: s.Name}]:
		return knowsSymbol, "is about " + name
	case l.used[knowledge.Bare(s.Name)]:
		return knowsUse, "is about " + name + ", which the change names"
	}
	return 0, ""
}

func (l *knowledgeMatcher) candidate(entry knowledge.Entry, score float64, reason string) pack.Candidate {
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
func (l *knowledgeMatcher) staleness(entry knowledge.Entry) []string {
	var stale []string
	for _, m := range entry.Subjects {
		if gone := l.whyGone(m, entry.Path); gone != "" && !slices.Contains(stale, gone) {
			stale = append(stale, gone)
		}
	}
	return stale
}

func (l *knowledgeMatcher) whyGone(m knowledge.Mention, from string) string {
	if m.Name != "" {
		_, name := m.Parts()
		removed := m.Recorded || m.Setting == mention.Quoted && l.names[name] && len(l.old.About([]knowledge.Mention{m}, from)) > 0
		if file := l.New.File(m.Path); removed && len(l.code.Defining(m)) == 0 && (file == nil || !file.Partial()) {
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
	case l.File(was) != nil && l.File(was).Change != nil && l.File(was).Change.Status == change.Deleted:
		return "this change deletes " + m.Path
	case was != "" || m.Recorded:
		return m.Path + " no longer exists"
	}
	return ""
}
