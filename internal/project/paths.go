package project

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// FromRoot turns a path given from the opened folder, or in full, into one from the root.
func (c *Checkout) FromRoot(name string) (string, error) {
	relative := path.Join(c.Prefix, filepath.ToSlash(name))
	if filepath.IsAbs(name) {
		full := name
		if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			full = filepath.Join(folder, filepath.Base(name))
		}
		relative = ".."
		if within, err := filepath.Rel(c.Root, full); err == nil {
			relative = filepath.ToSlash(within)
		}
	}
	if relative == ".." || strings.HasPrefix(relative, "../") {
		return "", fmt.Errorf("%q is outside the repository; name a path inside it, or use -C DIR", name)
	}
	return relative, nil
}

// Locate finds a file or folder of the snapshot. A path from the root works in
// any folder too, since that is how results spell paths.
func (p *Project) Locate(name string) (string, error) {
	relative, err := p.FromRoot(name)
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{relative, path.Clean(filepath.ToSlash(name))} {
		if _, ok := p.Files.Lookup(candidate); ok || candidate == "." || len(p.Files.Under(candidate)) > 0 {
			return candidate, nil
		}
	}
	if listed, ok := p.inOtherCase(relative); ok {
		return listed, nil
	}
	for _, skip := range p.Files.Skipped() {
		if skip.Path == relative {
			return "", fmt.Errorf("%q cannot be read: %s", name, skip.Reason)
		}
	}
	if _, err := os.Lstat(filepath.Join(p.Root, relative)); err == nil {
		return "", fmt.Errorf("%q is ignored by git, empty or behind a link; name a file that git would list", name)
	}
	for _, file := range p.Files.Files() {
		if strings.EqualFold(path.Base(file.Path), path.Base(relative)) {
			return "", fmt.Errorf("no file or folder %q; did you mean %q?", name, file.Path)
		}
	}
	if strings.HasPrefix(name, "HEAD") || strings.Contains(strings.ReplaceAll(name, "../", ""), "..") || len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" {
		return "", fmt.Errorf("no file or folder %q; name a change with --commit REV, or --base REV and --head REV", name)
	}
	return "", fmt.Errorf("no file or folder %q; check the path, which is taken from the current folder", name)
}

// inOtherCase gives the snapshot's spelling of a file or folder, if the disk takes the two for one, as on Windows and macOS.
func (p *Project) inOtherCase(name string) (string, bool) {
	for _, file := range p.Files.Files() {
		if len(file.Path) == len(name) || len(file.Path) > len(name) && file.Path[len(name)] == '/' {
			listed := file.Path[:len(name)]
			if strings.EqualFold(listed, name) && sameFile(filepath.Join(p.Root, listed), filepath.Join(p.Root, name)) {
				return listed, true
			}
		}
	}
	return "", false
}

// LocateText finds a text file and reads it.
func (p *Project) LocateText(name string) (located, content string, err error) {
	if located, err = p.Locate(name); err != nil {
		return "", "", err
	}
	if _, ok := p.Files.Lookup(located); !ok {
		return "", "", fmt.Errorf("%q is a folder; name a file in it", name)
	}
	if content, err = p.Files.Text(located); err != nil {
		return "", "", fmt.Errorf("%q cannot be read (%w); name a text file", name, err)
	}
	return located, content, nil
}

// CutLines splits PATH:FROM-TO or PATH:LINE. Any other name comes back whole, without a span.
func CutLines(name string) (string, facts.Span, error) {
	colon := strings.LastIndexByte(name, ':')
	if colon <= 0 || colon == len(name)-1 || strings.Trim(name[colon+1:], "0123456789-") != "" {
		return name, facts.Span{}, nil
	}
	from, to, isRange := strings.Cut(name[colon+1:], "-")
	if !isRange {
		to = from
	}
	start, _ := strconv.Atoi(from) // 0 on an error, which is refused below
	end, _ := strconv.Atoi(to)
	if start < 1 || end < start {
		return "", facts.Span{}, usage.Errorf("%q has a bad line range; write PATH:FROM-TO, counting from 1", name)
	}
	return name[:colon], facts.Span{Start: start, End: end}, nil
}

// Selection is a file, or with a span some of its lines.
type Selection struct {
	Path string
	Span facts.Span
}

// SelectAll expands one named file, range or folder.
func (p *Project) SelectAll(name string) ([]Selection, error) {
	if located, err := p.Locate(name); err == nil && len(p.Files.Under(located)) > 0 {
		var selections []Selection
		for _, file := range p.Files.Under(located) {
			if file.Mode.IsFile() && !p.Files.Vendored(file.Path) && !classify.Lockfile(file.Path) {
				selections = append(selections, Selection{Path: file.Path})
			}
		}
		if len(selections) == 0 {
			return nil, fmt.Errorf("%q holds no file of the project's own; name another folder", name)
		}
		return selections, nil
	}
	selection, err := p.Select(name)
	return []Selection{selection}, err
}

// Select reads PATH or PATH:FROM-TO.
func (p *Project) Select(name string) (Selection, error) {
	if located, _, err := p.LocateText(name); err == nil { // a file's name may end in :12
		return Selection{Path: located}, nil
	}
	name, span, err := CutLines(name)
	if err != nil {
		return Selection{}, err
	}
	located, content, err := p.LocateText(name)
	if err != nil {
		return Selection{}, err
	}
	lines := len(text.Lines(content))
	if span.Start > lines {
		return Selection{}, fmt.Errorf("%q has only %s; give a range within it", name, text.Count(lines, "line"))
	}
	span.End = min(span.End, lines)
	return Selection{Path: located, Span: span}, nil
}

// DefaultDataFolder is where discovery keeps its record, unless another folder is named.
const DefaultDataFolder = ".dossier"

// DataFolder divides that folder's path into a root, whose own links are the user's, and
// the rest. One inside the repository is so reached without following the checkout's links.
func (c *Checkout) DataFolder(name string) (root, below string) {
	name = safefile.From(c.Root, cmp.Or(name, DefaultDataFolder))
	if within, err := filepath.Rel(c.Root, name); err == nil && filepath.IsLocal(within) {
		return c.Root, filepath.ToSlash(within)
	}
	for root = filepath.Clean(name); filepath.Dir(root) != root; root = filepath.Dir(root) {
		if _, err := os.Stat(root); err == nil {
			break
		}
	}
	below, _ = filepath.Rel(root, name) // root is above it
	return root, filepath.ToSlash(below)
}
