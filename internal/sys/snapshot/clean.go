package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dossier/dossier/internal/base/text"
)

// LFSPointerPrefix begins what git stores in place of a file kept in Git LFS.
const LFSPointerPrefix = "version https://git-lfs.github.com/spec/v1\n"

const maxLFSPointerSize = 1024

var expandedIdent = text.Pattern(`\$Id:[^$\n]*\$`)

// clean returns a working file as git would store it, without running any
// program. The entry is the index's, with no ID for an untracked file.
func (w *worktree) clean(ctx context.Context, entry File, attributes map[string]string) ([]byte, error) {
	switch filter := attributes["filter"]; filter {
	case "", "set", "unset":
	case "lfs":
		return w.lfsPointer(entry.Path)
	default:
		// The filter may be what keeps the file secret, as git-crypt's is.
		return nil, fmt.Errorf("may have changed, but passes through the git filter %q, which is never run", filter)
	}
	content, err := w.read(entry.Path, MaxTextSize)
	if err != nil {
		return nil, err
	}
	stored := func() []byte {
		blob, _ := w.repo.Read(ctx, entry.ID, MaxTextSize) // without one, the file counts as new
		return blob
	}
	if encoding := attributes["working-tree-encoding"]; encoding != "" && encoding != "unset" {
		return reencode(content, stored(), encoding), nil
	}
	if bytes.Contains(content, []byte("\r\n")) && w.storesLF(content, attributes, stored) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	if attributes["ident"] == "set" {
		content = expandedIdent().ReplaceAllLiteral(content, []byte("$Id$"))
	}
	return content, nil
}

// dropIdleFilters forgets each filter that only an edit to .gitattributes names and git's config does not define.
// Git would store such a file as it is, so a change cannot hide one that way.
func (w *worktree) dropIdleFilters(ctx context.Context, files []workingFile, attributes map[string]map[string]string) {
	named := sync.OnceValues(func() (indexed, edited []string) {
		for _, file := range files {
			if path.Base(file.Path) != ".gitattributes" {
				continue
			}
			if file.ID != "" {
				blob, _ := w.repo.Read(ctx, file.ID, MaxTextSize) // what cannot be read names no filter
				indexed = append(indexed, strings.Fields(string(blob))...)
			}
			if file.suspect != nil {
				content, _ := w.read(file.Path, MaxTextSize)
				edited = append(edited, strings.Fields(string(content))...)
			}
		}
		return indexed, edited
	})
	for _, ofFile := range attributes {
		if name := ofFile["filter"]; name != "" && w.config["filter."+name+".clean"]+w.config["filter."+name+".process"] == "" {
			if indexed, edited := named(); slices.Contains(edited, "filter="+name) && !slices.Contains(indexed, "filter="+name) {
				delete(ofFile, "filter")
			}
		}
	}
}

// storesLF reports whether git turns the file's CRLF into LF, as gitattributes(5) sets out.
func (w *worktree) storesLF(content []byte, attributes map[string]string, stored func() []byte) bool {
	setting := cmp.Or(attributes["text"], attributes["crlf"])
	switch {
	case setting == "unset":
		return false
	case setting == "set" || setting == "input" || setting == "" && attributes["eol"] != "":
		return true
	case setting != "auto" && !w.config.Enabled("core.autocrlf", false):
		return false
	}
	// Left to guess, git spares what looks binary and what was committed with CRLF.
	looksBinary := bytes.IndexByte(content, 0) >= 0 || bytes.Count(content, []byte("\r")) != bytes.Count(content, []byte("\r\n"))
	return !looksBinary && !bytes.Contains(stored(), []byte("\r\n"))
}

// reencode returns content, which is in the named encoding, in UTF-8: the stored blob itself if the two read the same.
func reencode(content, stored []byte, name string) []byte {
	if strings.HasPrefix(strings.ToUpper(name), "UTF-16") && utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 {
		return content // it is not what the attribute says, and would become nonsense
	}
	if declared, err := htmlindex.Get(strings.TrimSuffix(name, "-BOM")); err == nil {
		content, _, _ = transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), content) // it replaces, and never fails
	}
	now, ok := text.Decode(content)
	if before, _ := text.Decode(stored); ok && before == now {
		return stored
	}
	return content
}

func (w *worktree) lfsPointer(path string) ([]byte, error) {
	// A file that was never downloaded is its own pointer, and so is an empty one.
	if small, err := w.read(path, maxLFSPointerSize); err == nil && (len(small) == 0 || bytes.HasPrefix(small, []byte(LFSPointerPrefix))) {
		return small, nil
	}
	var pointer []byte
	err := w.stream(path, func(size int64, content io.Reader) error {
		sum := sha256.New()
		_, err := io.Copy(sum, content)
		pointer = fmt.Appendf(nil, "%soid sha256:%x\nsize %d\n", LFSPointerPrefix, sum.Sum(nil), size)
		return err
	})
	return pointer, err
}
