package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// notSources begins the names of files that describe a project, and report no problem.
var notSources = []string{
	"readme", "license", "licence", "copying", "notice", "patents", "changelog", "contributing", "contributors", "authors",
	"maintainers", "codeofconduct", "governance", "support", "citation", "pullrequesttemplate", "issuetemplate", "thirdparty",
	"architecture", "troubleshooting", "faq", "releaseprocess", "releasenotes", "gettingstarted", "quickstart", "upgrading", "upgrade", "migrating", "migration", "breakingchanges",
}

// alsoNotSources are whole names, since a longer one, such as security-audit.md, may be a report.
var alsoNotSources = []string{"agents", "agent", "claude", "claudelocal", "gemini", "review", "security", "release", "releasing", "install"}

// Named finds the sources that a user named: URLs, files, and the files below folders.
func Named(names []string, options Options) []Source {
	var sources []Source
	for _, name := range names {
		if isURL(name) {
			sources = append(sources, options.urlSource(name, !options.Confined))
		} else {
			sources = append(sources, options.named(name)...)
		}
	}
	return convert.UniqueBy(sources, func(s Source) string { return s.name })
}

func (o Options) named(name string) []Source {
	at, inside := o.placeOf(safefile.From(o.Dir, name))
	if !inside && o.Confined {
		return []Source{failing(name, errors.New("is outside the repository; copy it in"))}
	}
	var info fs.FileInfo
	err := at.with(func(root *os.Root) (err error) {
		info, err = root.Stat(at.name)
		return err
	})
	switch {
	case err != nil:
		return []Source{failing(at.shown(), describe(err))}
	case !info.IsDir():
		return []Source{at.source()}
	}
	sources := o.walk(at, true, false)
	if len(sources) == 0 {
		return []Source{failing(at.shown(), errors.New("holds no YAML, JSON, CSV, Markdown, HTML, PDF or .url file; name another folder"))}
	}
	return sources
}

// beadsIssues is where the tracker Beads keeps a project's issues.
const beadsIssues = ".beads/issues.jsonl"

// Scan finds the sources in the repository's root, in its tracker and below the folders, which hold findings.
func Scan(options Options, folders ...string) []Source {
	sources := options.walk(place{base: options.Root, name: "."}, false, true)
	for _, folder := range folders {
		sources = append(sources, options.walk(place{base: options.Root, name: folder}, true, false)...)
	}
	return append(sources, options.walk(place{base: options.Root, name: beadsIssues}, false, false)...)
}

// ScanDocs finds the sources below docs/.
func ScanDocs(options Options) []Source {
	return options.walk(place{base: options.Root, name: "docs"}, true, true)
}

// place is a file or folder that is reached from a base which it cannot leave.
type place struct {
	base, name string
	outside    bool
}

func (o Options) placeOf(absolute string) (at place, inside bool) {
	if name, err := filepath.Rel(o.Root, absolute); err == nil && filepath.IsLocal(name) {
		return place{base: o.Root, name: filepath.ToSlash(name)}, true
	}
	// Links outside the checkout are the user's own, and may lead into it.
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil && resolved != absolute {
		return o.placeOf(resolved)
	}
	return place{base: filepath.Dir(absolute), name: filepath.Base(absolute), outside: true}, false
}

// shown keeps only the last part of a path outside the repository, since findings are shared.
func (p place) shown() string {
	if p.outside {
		return ".../" + path.Join(filepath.Base(p.base), p.name)
	}
	return p.name
}

func (p place) with(do func(*os.Root) error) error {
	root, err := os.OpenRoot(p.base)
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root)
}

func (p place) source() Source {
	return Source{name: p.shown(), load: func(context.Context) (content, error) {
		c := content{ext: extOf(p.name)}
		err := p.with(func(root *os.Root) error {
			if info, err := root.Stat(p.name); err == nil && !info.Mode().IsRegular() {
				return errors.New("is not a regular file; save its content to one")
			}
			file, err := root.Open(p.name)
			if err != nil {
				return describe(err)
			}
			defer file.Close()
			c.data, err = readBounded(file)
			return err
		})
		return c.sniffed(), err
	}}
}

// walk lists the sources in a folder. It follows no link, and enters no hidden or vendored folder.
func (o Options) walk(folder place, deep, incidental bool) []Source {
	var sources []Source
	_ = folder.with(func(root *os.Root) error { // a folder that is absent holds nothing
		return fs.WalkDir(root.FS(), folder.name, func(name string, entry fs.DirEntry, err error) error {
			at := place{folder.base, name, folder.outside}
			switch below := strings.TrimPrefix(name, folder.name+"/"); {
			case err != nil:
				if !errors.Is(err, fs.ErrNotExist) {
					sources = append(sources, failing(at.shown(), describe(err)))
				}
			case entry.IsDir():
				if name != folder.name && (!deep || entry.Name()[0] == '.' || classify.Vendored(below+"/")) {
					return fs.SkipDir
				}
			case !o.wanted(at, incidental):
			case !entry.Type().IsRegular():
				sources = append(sources, failing(at.shown(), skipError{errors.New("is a symbolic link or special file, which a scan never follows")}))
			default:
				source := at.source()
				source.incidental, source.inFolder = incidental, true
				sources = append(sources, source)
			}
			return nil
		})
	})
	return sources
}

func (o Options) wanted(at place, incidental bool) bool {
	base, ext := path.Base(at.name), extOf(at.name)
	stem := keyOf(classify.Stem(base))
	switch {
	case kindOf(ext) == unknownKind, base[0] == '.', isVeilIndex(at.name), strings.HasPrefix(stem, "readme"):
		return false
	case !incidental:
		return true
	}
	return kindOf(ext) != pageKind && ext != ".txt" && ext != ".rst" &&
		!classify.Changelog(base) && !classify.Lockfile(base) && !classify.Manifest(base) && !slices.Contains(alsoNotSources, stem) &&
		!strings.HasSuffix(stem, "guide") && !strings.HasSuffix(stem, "tutorial") && !namesWorkSummary(base) &&
		!text.HasAnyPrefix(stem, notSources...) &&
		(o.PassOver == nil || !o.PassOver(at.name))
}

func failing(name string, err error) Source {
	return Source{name: name, load: func(context.Context) (content, error) { return content{}, err }}
}

func describe(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("does not exist; check the name")
	}
	if err = safefile.Cause(err); strings.Contains(err.Error(), "escapes") {
		return errors.New("is a link that leads out of the repository, which is never followed; name its target")
	}
	return fmt.Errorf("cannot be read (%w); check its permissions", err)
}

func readBounded(in io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxSize+1))
	if err == nil && len(data) > MaxSize {
		return nil, fmt.Errorf("is over %d MiB; split it", MaxSize>>20)
	}
	return data, err
}

// sniffed trusts a PDF's or page's own first bytes over a name that says nothing.
func (c content) sniffed() content {
	start := strings.ToLower(strings.TrimLeft(string(c.data[:min(len(c.data), 64)]), "\ufeff \t\r\n"))
	switch {
	case strings.HasPrefix(start, "%pdf-"):
		c.ext = ".pdf"
	case kindOf(c.ext) == unknownKind && (strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")):
		c.ext = ".html"
	}
	return c
}
