package snapshot

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/internal/base/text"
)

// maxFolderFiles stops a walk of a home folder or a whole disk.
const maxFolderFiles = 200_000

// Folder is the snapshot of a folder outside git. It honours .gitignore files,
// follows no symbolic link, and passes over .git and node_modules.
func Folder(ctx context.Context, dir string) (*Snapshot, error) {
	w := &folderWalk{diskBlobs: diskBlobs{disk: disk{root: dir, newHash: sha1.New}}}
	if err := w.walk(ctx, ".", nil); err != nil {
		return nil, err
	}
	problems := make([]error, len(w.files))
	InParallel(len(w.files), func(i int) {
		if ctx.Err() == nil {
			problems[i] = w.identify(&w.files[i])
		}
	})
	var files []File
	for i, file := range w.files {
		if problems[i] == nil {
			files = append(files, file)
		} else if !errors.Is(problems[i], fs.ErrNotExist) {
			w.skipped = append(w.skipped, Skip{file.Path, reason(problems[i])})
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return assemble(files, w.reader(func(File, int64) ([]byte, error) { return nil, fs.ErrNotExist }), w.skipped), nil
}

type folderWalk struct {
	diskBlobs
	files   []File
	skipped []Skip
}

func (w *folderWalk) walk(ctx context.Context, folder string, rules []ignoreRule) error {
	entries, err := os.ReadDir(filepath.Join(w.root, filepath.FromSlash(folder)))
	switch {
	case err != nil && folder == ".":
		return fmt.Errorf("cannot list %q: %s; check the path", w.root, reason(err))
	case err != nil:
		w.skipped = append(w.skipped, Skip{folder, reason(err)})
	case len(w.files) > maxFolderFiles:
		return fmt.Errorf("%s is not a git repository and holds over %d files; run in the project's own folder", w.root, maxFolderFiles)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		content, _ := w.read(path.Join(folder, ".gitignore"), MaxTextSize) // if unreadable, it is reported as any file is
		rules = slices.Concat(rules, parseIgnore(folder, content))
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case entry.Name() == ".git" || entry.Name() == "node_modules" || ignored(rules, name, entry.IsDir()):
		case entry.IsDir():
			if err := w.walk(ctx, name, rules); err != nil {
				return err
			}
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			w.files = append(w.files, File{Path: name})
		}
	}
	return ctx.Err()
}

func (w *folderWalk) identify(file *File) error {
	name := file.Path
	info, err := w.lstat(name)
	if err != nil {
		return err
	}
	file.Mode = modeOnDisk(info)
	if info.Size() > MaxTextSize {
		file.ID = w.addOversize(name, info.Size())
		return nil
	}
	load := func() ([]byte, error) { return w.read(name, MaxTextSize) }
	content, err := load()
	if err == nil {
		file.ID = w.add(name, content, load)
	}
	return err
}

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	prefix      string // the file's folder with a final slash; empty at the root
	pattern     string
	anchored    bool // it matches the path below prefix, not just a name
	foldersOnly bool
	negated     bool
}

func parseIgnore(folder string, content []byte) []ignoreRule {
	decoded, _ := text.Decode(content)
	literalBraces := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)
	var rules []ignoreRule
	for _, line := range text.Lines(decoded) {
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{prefix: strings.TrimPrefix(folder+"/", "./")}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") { // all that is inside, not the folder itself
			line += "/*"
		}
		rule.pattern = literalBraces.Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func ignored(rules []ignoreRule, name string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		subject := path.Base(name)
		if rule.anchored {
			subject = strings.TrimPrefix(name, rule.prefix)
		}
		// A malformed pattern matches nothing, as in git.
		if matched, _ := doublestar.Match(rule.pattern, subject); matched && (isFolder || !rule.foldersOnly) {
			return !rule.negated
		}
	}
	return false
}
