package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
)

// extent is how much of a tree is indexed.
type extent struct{ files, bytes int }

// walk calls visit for each file under root that Dossier would index, until it returns fs.SkipAll.
func walk(root string, visit func(name string, content []byte) error) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.Type().IsRegular() || classify.Vendored(name) || classify.Lockfile(name) || path.Ext(name) == ".svg":
			return nil
		}
		if info, err := entry.Info(); err != nil || info.Size() > index.MaxFileSize {
			return err
		}
		content, err := os.ReadFile(filepath.Join(root, name))
		if source, isText := text.Decode(content); err != nil || !isText || classify.Minified(source) {
			return err
		}
		return visit(name, content)
	})
}

func extentOf(root string) (e extent, err error) {
	err = walk(root, func(_ string, content []byte) error {
		e.files, e.bytes = e.files+1, e.bytes+len(content)
		return nil
	})
	return e, err
}

func write(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

// widen commits source files from other projects until the checkout has grown to
// a goal. It takes one version of each module, and no content twice.
func widen(dir string, sources []string, goal func(from extent) extent) error {
	have, err := extentOf(dir)
	if err != nil {
		return err
	}
	want := goal(have)
	enough := func() bool { return have.files >= want.files && have.bytes >= want.bytes }
	seen, versions := map[[sha256.Size]byte]bool{}, map[string]string{}
	for i, source := range sources {
		err := walk(source, func(name string, content []byte) error {
			if enough() {
				return fs.SkipAll
			}
			module, rest, isModule := strings.Cut(name, "@")
			version, _, _ := strings.Cut(rest, "/")
			if isModule && versions[module] == "" {
				versions[module] = version
			}
			sum := sha256.Sum256(content)
			if seen[sum] || version != versions[module] || classify.Fixture(name) || lang.Detect(name) == nil && path.Base(name) != "go.mod" {
				return nil
			}
			seen[sum], have = true, extent{have.files + 1, have.bytes + len(content)}
			return write(filepath.Join(dir, fmt.Sprint("more", i), name), content)
		})
		if err != nil {
			return err
		}
	}
	if !enough() {
		return fmt.Errorf("the sources make %+v, short of %+v; name more of them", have, want)
	}
	return commitAll(dir)
}

// commitAll packs the objects, as a clone has them, and does not mind those that a partial clone lacks.
func commitAll(dir string) error {
	if _, err := measure.Git(dir, "-c", "core.bigFileThreshold=1", "add", "--all", "--force"); err != nil {
		return err
	}
	tree, err := measure.Git(dir, "write-tree", "--missing-ok")
	if err != nil {
		return err
	}
	commit, err := measure.Git(dir, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit-tree", "-m", "Add code", "-p", "HEAD", tree)
	if err == nil {
		_, err = measure.Git(dir, "update-ref", "HEAD", commit)
	}
	for _, args := range [][]string{{"maintenance", "run", "--quiet", "--task=loose-objects"}, {"prune-packed"}} {
		if err == nil {
			_, err = measure.Git(dir, args...)
		}
	}
	return err
}

// deepen gives the checkout a made-up history. Each commit edits one to five
// neighbouring files, and the last restores the tree.
func deepen(dir string, commits int) error {
	listing, err := measure.Git(dir, "ls-tree", "-r", "-z", "--name-only", "HEAD")
	if err != nil {
		return err
	}
	tree, err := measure.Git(dir, "rev-parse", "HEAD^{tree}")
	if err != nil {
		return err
	}
	importer := exec.Command("git", "fast-import", "--quiet")
	importer.Dir, importer.Stderr = dir, os.Stderr
	pipe, err := importer.StdinPipe()
	if err != nil {
		return err
	}
	if err := importer.Start(); err != nil {
		return err
	}
	out, random := bufio.NewWriter(pipe), rand.New(rand.NewPCG(1, 2))
	paths := strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00")
	for n := range commits {
		fmt.Fprintf(out, "commit refs/heads/deep\ncommitter Bench <bench@example.com> %d +0000\ndata 5\nEdit\n", 1_400_000_000+3600*n)
		if n == 0 || n == commits-1 {
			fmt.Fprintf(out, "M 040000 %s \"\"\n", tree)
			continue
		}
		first := random.IntN(len(paths))
		for range 1 + random.IntN(5) {
			fmt.Fprintf(out, "M 100644 inline %q\ndata 9\n%08d\n", paths[(first+random.IntN(12))%len(paths)], n)
		}
	}
	_ = out.Flush() // the importer reports a broken pipe
	pipe.Close()
	if err := importer.Wait(); err != nil {
		return err
	}
	return measure.Checkout(dir, "deep")
}
