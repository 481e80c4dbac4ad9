package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// maxCommits bounds the old commits that are searched for names.
	maxCommits = 40
	// maxParsed bounds the files of each that are parsed.
	maxParsed = 200
)

// unknownName is a name that the code does not have. Whether it is a library's or a stale one, only the past can tell.
type unknownName struct {
	document
	mention knowledge.Mention
	was     knowledge.Symbol // the definition, once it is found
	commit  string           // that had it
}

func (c *checker) checkName(d document, m knowledge.Mention) {
	_, name := m.Parts()
	if !m.Recorded {
		if m.Setting == mention.Quoted && mention.Compound(name) && !isTemplate(d.Path) && !c.inCode(name) && !wordingAround(d, m).pastTense {
			c.unknown = append(c.unknown, unknownName{document: d, mention: m})
		}
		return
	}
	m.Path = strings.TrimPrefix(m.Path, "/")
	defined := c.code.Defining(m)
	file := c.View.File(m.Path)
	switch {
	case slices.ContainsFunc(defined, func(s knowledge.Symbol) bool { return s.Path == m.Path }):
	case len(defined) > 0 && (len(defined) == 1 && mention.Compound(m.Name) || c.renamed(m.Path, d) == defined[0].Path):
		c.report(d, Problem{Error, missingSymbol, "", m.Line, m.String(), defined[0].String(), m.Name + " has moved from " + m.Path + " to " + defined[0].Path})
	case file == nil && c.exists(d, m), file != nil && file.Partial() && file.Mentions(knowledge.Bare(name)): // the file could not be analysed
	default:
		c.unknown = append(c.unknown, unknownName{document: d, mention: m})
	}
}

func (c *checker) renamed(name string, d document) string {
	_, now := c.past.Fate(name, d.Path)
	return now
}

// inCode reports whether anything but a document has the name.
func (c *checker) inCode(name string) bool {
	return slices.ContainsFunc(c.View.Mentioning(name), func(f *index.File) bool { return !classify.Prose(f.Path) && !c.Rules.Governs(f.Path) })
}

// settleNames looks for each unknown name in the commits where its document was last, and first, written.
func (c *checker) settleNames(ctx context.Context) {
	searched := 0
	for round := range 3 {
		byCommit := map[string][]*unknownName{}
		for i := range c.unknown {
			u := &c.unknown[i]
			if versions := c.History.Versions(u.Path); u.commit == "" && (round == 0 || len(versions) > round-1) && c.Head != "" {
				commit := c.Head
				if round > 0 {
					commit = versions[(round-1)*(len(versions)-1)].Commit
				}
				byCommit[commit] = append(byCommit[commit], u)
			}
		}
		for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
			if searched++; searched > maxCommits {
				c.Skipped = append(c.Skipped, snapshot.Skip{Path: byCommit[commit][0].Path, Reason: "its names were not looked up in history, as too many files need that; check it by itself"})
				continue
			}
			c.findAt(ctx, commit, byCommit[commit])
		}
	}
	for _, u := range c.unknown {
		if m := u.mention; m.Recorded || u.commit != "" {
			p := Problem{Severity: Error, Kind: missingSymbol, Line: m.Line, Subject: m.String(), Message: m.Name + " is no longer defined; it was in " + cmp.Or(m.Path, u.was.Path)}
			if now := c.successor(ctx, u); now.Name != "" {
				p.Replacement, p.Message = now.String(), m.Name+" was renamed to "+now.Name+", in "+now.Path
			}
			c.report(u.document, p)
		}
	}
}

// findAt notes which of the names a commit defined. A clone that lacks its files gives no answer, and so no error.
func (c *checker) findAt(ctx context.Context, commit string, names []*unknownName) {
	var words []string
	for _, u := range names {
		_, name := u.mention.Parts()
		words = append(words, knowledge.Bare(name))
	}
	paths, _ := c.Git.Holding(ctx, commit, words)
	paths = slices.DeleteFunc(paths, func(name string) bool {
		return lang.Detect(name) == nil || classify.Vendored(name) || classify.Fixture(name)
	})
	if len(paths) == 0 {
		return
	}
	files, err := snapshot.CommitByID(ctx, c.Git, commit)
	for _, name := range paths[:min(len(paths), maxParsed)] {
		if err != nil {
			return
		}
		parsed, _ := parse(ctx, files, name)
		for i, u := range names {
			if found := knowledge.Definitions(name, parsed, words[i]); len(found) > 0 && (u.commit == "" || name == u.mention.Path) {
				u.was, u.commit = found[0], commit
			}
		}
	}
}

func parse(ctx context.Context, files *snapshot.Snapshot, name string) (*facts.File, []string) {
	content, err := files.Text(name)
	if language := lang.Detect(name); err == nil && language != nil && len(content) <= index.MaxFileSize {
		if parsed, err := language.ExtractFile(ctx, name, content); err == nil {
			return parsed, text.Lines(content)
		}
	}
	return nil, nil
}

// version is a file at one time, parsed.
type version struct {
	facts *facts.File
	lines []string
}

// successor finds the change that took a definition out of its file, and the definition that it left in its place.
func (c *checker) successor(ctx context.Context, u unknownName) knowledge.Symbol {
	if u.commit == "" {
		return knowledge.Symbol{}
	}
	file := cmp.Or(c.renamed(u.was.Path, u.document), u.was.Path)
	commits := c.History.Versions(file)
	// Version 0 is the working tree, and each next one is older.
	at := func(i int) (v version) {
		files, name := c.View.Snapshot(), file
		if i > 0 {
			old, err := snapshot.CommitByID(ctx, c.Git, commits[i-1].Commit)
			if err != nil {
				return v
			}
			files, name = old, commits[i-1].Path
		}
		v.facts, v.lines = parse(ctx, files, name)
		return v
	}
	since := c.History.Since(file, u.commit)
	last := sort.Search(min(since+1, len(commits)), func(i int) bool { return len(knowledge.Definitions(file, at(i+1).facts, u.was.Name)) > 0 })
	if last == len(commits) {
		return knowledge.Symbol{}
	}
	name := replacement(at(last+1), at(last), u.was)
	if now := knowledge.Definitions(file, c.View.Facts(file), name); len(now) > 0 {
		return now[0]
	}
	return knowledge.Symbol{}
}

// replacement gives the name of the new definition that is nearly the old one's text.
func replacement(before, after version, was knowledge.Symbol) string {
	if before.facts == nil || after.facts == nil {
		return ""
	}
	i := slices.IndexFunc(before.facts.Definitions, func(d facts.Definition) bool { return d.Name == was.Name })
	if i < 0 {
		return ""
	}
	old := before.facts.Definitions[i]
	words := before.words(old)
	best, bestShare := "", 0.6
	for _, d := range after.facts.Definitions {
		if d.Kind != old.Kind || d.Owner != old.Owner || len(knowledge.Definitions("", before.facts, d.Name)) > 0 {
			continue
		}
		now := after.words(d)
		shared := convert.Count(slices.Collect(maps.Keys(now)), func(word string) bool { return words[word] })
		if share := float64(shared) / float64(max(1, len(now), len(words))); share > bestShare {
			best, bestShare = d.Name, share
		}
	}
	return best
}

// words gives the identifiers of a definition, but for its own name.
func (v version) words(d facts.Definition) map[string]bool {
	words := map[string]bool{}
	for _, line := range v.lines[min(max(d.Span.Start-1, 0), len(v.lines)):min(d.Span.End, len(v.lines))] {
		for word := range text.Identifiers(line) {
			words[word] = true
		}
	}
	delete(words, knowledge.Bare(d.Name))
	return words
}
