package dossier

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// fromRoot turns a path given from the opened folder, or in full, into one from the root.
func (r *Repo) fromRoot(name string) (string, error) {
	relative := path.Join(r.prefix, filepath.ToSlash(name))
	if filepath.IsAbs(name) {
		full := name
		if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			full = filepath.Join(folder, filepath.Base(name))
		}
		relative = ".."
		if within, err := filepath.Rel(r.root, full); err == nil {
			relative = filepath.ToSlash(within)
		}
	}
	if relative == ".." || strings.HasPrefix(relative, "../") {
		return "", fmt.Errorf("%q is outside the repository; name a path inside it, or use -C DIR", name)
	}
	return relative, nil
}

// locate finds a file or folder of the snapshot. A path from the root works in
// any folder too, since that is how results spell paths.
func (r *Repo) locate(files *snapshot.Snapshot, name string) (string, error) {
	relative, err := r.fromRoot(name)
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{relative, path.Clean(filepath.ToSlash(name))} {
		if _, ok := files.Lookup(candidate); ok || candidate == "." || len(files.Under(candidate)) > 0 {
			return candidate, nil
		}
	}
	for _, skip := range files.Skipped() {
		if skip.Path == relative {
			return "", fmt.Errorf("%q cannot be read: %s", name, skip.Reason)
		}
	}
	if _, err := os.Lstat(filepath.Join(r.root, relative)); err == nil {
		return "", fmt.Errorf("%q is ignored by git, empty or behind a link; name a file that git would list", name)
	}
	for _, file := range files.Files() {
		if strings.EqualFold(path.Base(file.Path), path.Base(relative)) {
			return "", fmt.Errorf("no file or folder %q; did you mean %q?", name, file.Path)
		}
	}
	if strings.HasPrefix(name, "HEAD") || strings.Contains(strings.ReplaceAll(name, "../", ""), "..") || len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" {
		return "", fmt.Errorf("no file or folder %q; name a change with --commit REV, or --base REV and --head REV", name)
	}
	return "", fmt.Errorf("no file or folder %q; check the path, which is taken from the current folder", name)
}

// locateText finds a text file and reads it.
func (r *Repo) locateText(files *snapshot.Snapshot, name string) (located, content string, err error) {
	if located, err = r.locate(files, name); err != nil {
		return "", "", err
	}
	if _, ok := files.Lookup(located); !ok {
		return "", "", fmt.Errorf("%q is a folder; name a file in it", name)
	}
	if content, err = files.Text(located); err != nil {
		return "", "", fmt.Errorf("%q cannot be read (%w); name a text file", name, err)
	}
	return located, content, nil
}

// cutLines splits PATH:FROM-TO or PATH:LINE. Any other name comes back whole, without a span.
func cutLines(name string) (string, facts.Span, error) {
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
		return "", facts.Span{}, usagef("%q has a bad line range; write PATH:FROM-TO, counting from 1", name)
	}
	return name[:colon], facts.Span{Start: start, End: end}, nil
}
