package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// maxSource bounds a summary. A larger file is a log or an export.
const maxSource = 1 << 20

// notUnicode keeps a summary out of "all", so that a person looks at its letters before they become knowledge.
const notUnicode = "it is " + text.NotUnicode

// source is a file that may be a summary.
type source struct {
	File
	inNamedFolder   bool
	problem         error               // why it cannot be offered
	document        *knowledge.Document // masked; nil if the file is no candidate
	summary         *distill.Summary
	commit          string    // that added it
	written, stated time.Time // when it was written, by the best sign and by its own word
}

// Scan is the summaries that were found, newest first.
type Scan struct {
	workspace
	sources []*source
	skipped []snapshot.Skip
}

// Empty reports whether there is nothing to analyse.
func (s *Scan) Empty() bool { return len(s.sources) == 0 }

// Find scans the whole tree, or the given files and folders, which are paths from the root.
func Find(ctx context.Context, p workspace, paths []string) (*Scan, error) {
	scan := &Scan{workspace: p}
	all, err := scan.list(paths)
	if err != nil {
		return nil, err
	}
	snapshot.InParallel(len(all), func(i int) {
		if ctx.Err() == nil {
			all[i].problem = scan.read(all[i])
		}
	})
	for _, s := range all {
		switch {
		case s.problem != nil && s.Named:
			return nil, fmt.Errorf("%w; name another file", s.problem)
		case s.problem != nil && (nameSign(s.Path).weight > 0 || inScratch(s.Path)) && !errors.Is(s.problem, errProtected) && !errors.Is(s.problem, fs.ErrNotExist):
			scan.skipped = append(scan.skipped, snapshot.Skip{Path: s.Path, Reason: strings.TrimLeft(strings.TrimPrefix(s.problem.Error(), s.Path), ": ")})
		case s.problem == nil && s.document != nil:
			scan.sources = append(scan.sources, s)
		}
	}
	slices.SortStableFunc(scan.sources, func(a, b *source) int { return b.Modified.Compare(a.Modified) })
	return scan, ctx.Err()
}

var errProtected = errors.New("is never harvested")

func protectedError(name, what string) error {
	return fmt.Errorf("%s %w: it is %s", name, errProtected, what)
}

// list gives, by path, the documents worth opening.
func (s *Scan) list(paths []string) ([]*source, error) {
	byPath := map[string]*source{}
	add := func(name string) *source {
		byPath[name] = cmp.Or(byPath[name], &source{File: File{Path: name}})
		return byPath[name]
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range paths {
		info, err := os.Lstat(filepath.Join(s.Root, name))
		switch {
		case err != nil:
			return nil, fmt.Errorf("no file or folder %q; check the path, which is taken from the current folder", name)
		case !info.IsDir() && s.protected(name) != "":
			return nil, fmt.Errorf("%w; name another file", protectedError(name, s.protected(name)))
		case !info.IsDir():
			add(name).Named = true
			continue
		}
		for _, file := range s.within(name) {
			foreign := s.Files.Vendored(file) || classify.Fixture(file) && !classify.Fixture(name+"/") || s.Excludes(file)
			if (isMarkdown(file) || inScratch(file)) && !foreign && s.protected(file) == "" {
				found := add(file)
				found.inNamedFolder = found.inNamedFolder || name != "."
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *source) int { return cmp.Compare(a.Path, b.Path) }), nil
}

// within lists a folder's files: those that git lists, those right in it, and all of an ignored or scratch folder.
func (s *Scan) within(folder string) []string {
	names := convert.All(s.Files.Under(folder), func(file snapshot.File) string { return file.Path })
	if len(names) == 0 && folder != "." || inScratch(folder+"/") {
		return append(names, walk(s.Root, folder)...)
	}
	direct, _ := safefile.List(s.Root, folder) // git's list stands
	direct = convert.All(direct, func(name string) string { return path.Join(folder, name) })
	return slices.Concat(names, direct, walk(s.Root, path.Join(folder, scratchFolder)))
}

// walk lists all that is under a folder on disk, but follows no link and enters no other repository.
func walk(root, folder string) []string {
	names, _ := safefile.List(root, folder) // what cannot be listed is left alone
	if slices.Contains(names, ".git") || folder == scratchFolder+"/archive" || classify.Vendored(path.Base(folder)+"/") {
		return nil
	}
	var found []string
	for _, name := range names {
		name = path.Join(folder, name)
		if info, err := os.Lstat(filepath.Join(root, name)); err == nil && info.IsDir() {
			found = append(found, walk(root, name)...)
		} else {
			found = append(found, name)
		}
	}
	return found
}

// readBounded reads a regular file, through no link.
func readBounded(root, name string) ([]byte, fs.FileInfo, error) {
	info, err := os.Lstat(filepath.Join(root, name))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	if info.Size() > maxSource {
		return nil, nil, fmt.Errorf("%s is over 1 MiB", name)
	}
	raw, err := safefile.Read(root, name)
	return raw, info, err
}

// read analyses the file, if it is a candidate.
func (s *Scan) read(found *source) error {
	raw, info, err := readBounded(s.Root, found.Path)
	if err != nil {
		return err
	}
	content, isText := text.Decode(raw)
	if !isText {
		return fmt.Errorf("%s is not text", found.Path)
	}
	signs := findingSigns(found.Path, content, len(raw))
	if found.Named {
		signs = append(signs, sign{0, "you named it"})
	} else if len(signs) == 0 && found.inNamedFolder {
		signs = append(signs, sign{0, "it is in a folder that you named"})
	} else if len(signs) == 0 {
		return nil
	}
	if text.Doubtful(raw) {
		signs = append(signs, sign{-9, notUnicode})
	}
	if what := protectedByContent(found.Path, content); what != "" {
		return protectedError(found.Path, what)
	}
	document := knowledge.Read(found.Path, secrets.MaskDocument(found.Path, normalize(content)))
	found.Size, found.Modified, found.SHA256 = int64(len(raw)), info.ModTime().UTC(), journal.Sum(raw)
	found.document, found.summary = document, distill.Read(document, s.exists)
	_, listed := s.Files.Lookup(found.Path)
	found.weigh(signs, !listed)
	return nil
}

// exists looks on disk, since a summary may link to a folder, or to a file that git ignores.
func (s *Scan) exists(name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	_, err := os.Lstat(filepath.Join(s.Root, name))
	return err == nil
}

var (
	colourCode     = text.Pattern(`\x1b\[[0-9;]*[A-Za-z]`)
	tabAfterMarker = text.Pattern(`(?m)^([ \t]*(?:[-*+•]|\d+[.)]))\t`)
)

// normalize drops what text picks up from a terminal, a web page or a word processor.
func normalize(content string) string {
	if content = strings.NewReplacer("\u00a0", " ", "\x00", "").Replace(content); strings.ContainsAny(content, "\x1b\t") {
		content = tabAfterMarker().ReplaceAllString(colourCode().ReplaceAllString(content, ""), "$1 ")
	}
	return content
}

// noteLinks takes a file that the project points to for one of its documents. Summaries
// that name each other do not count, nor does a changelog. code lists the source files worth reading.
func (s *Scan) noteLinks(code []string) {
	candidates, byPath := knowledge.NewPaths(), map[string]*source{}
	for _, found := range s.sources {
		candidates.Add(found.Path)
		byPath[found.Path] = found
	}
	for _, file := range s.Files.Files() {
		if found := byPath[file.Path]; classify.Prose(file.Path) && (found == nil || found.Certainty != Likely && found.summary.ReportMarks() < 2) {
			code = append(code, file.Path)
		}
	}
	code = slices.DeleteFunc(code, func(name string) bool {
		return inScratch(name) || classify.Changelog(name) || classify.Vendored(name) || classify.Fixture(name) || nameSign(name).weight > 1 && byPath[name] == nil
	})
	slices.Sort(code)
	targets := make([][]string, len(code))
	snapshot.InParallel(len(code), func(i int) {
		content, _ := s.Files.Text(code[i]) // an unreadable file links to nothing
		for line := range strings.Lines(content) {
			if !strings.Contains(line, ".md") || !knowledge.Shown(line) {
				continue
			}
			for _, m := range knowledge.Read(code[i], line).Mentions {
				if found := s.meant(candidates, m.Path, code[i]); found != "" && found != code[i] && !slices.Contains(targets[i], found) {
					targets[i] = append(targets[i], found)
				}
			}
		}
	})
	for i, linked := range targets {
		for _, name := range linked {
			if found := byPath[name]; found != nil && (found.Certainty != Likely || !under(code[i], s.Knowledge)) {
				found.LinkedFrom = append(found.LinkedFrom, code[i])
			}
		}
	}
	for _, found := range s.sources {
		if len(found.LinkedFrom) > 0 {
			found.Certainty, found.Reasons = Possible, append(found.Reasons, found.LinkedFrom[0]+" refers to it")
		}
	}
}

// meant gives the candidate that a written path means, unless it means another file.
func (s *Scan) meant(candidates *knowledge.Paths, written, from string) string {
	if !isMarkdown(written) {
		return ""
	}
	if beside, ok := s.Files.Lookup(path.Join(path.Dir(from), written)); ok {
		return beside.Path
	}
	// Far from the file, a name such as NOTES.md could be any.
	generic := len(words.Split(written)) <= 2
	if found := candidates.Find(written, from); len(found) == 1 && (!generic || path.Dir(found[0]) == "." || under(from, path.Dir(found[0]))) {
		return found[0]
	}
	return ""
}
