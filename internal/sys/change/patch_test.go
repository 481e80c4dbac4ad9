package change_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func asUTF16(s string) string {
	raw := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(s)) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	return string(raw)
}

func TestPatchGivesTheChangeThatMadeIt(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	base := r.Commit("first", files{
		"src/edited.txt": numbered(1, 30), "appended": numbered(31, 40), "cut": numbered(41, 50), "deleted": "gone\n", "src/old name": numbered(60, 80),
		"日本語.txt": "\xef\xbb\xbfé\r\n\r\nb\r\n", "image": "\x00\x01", "script": "1\n", "unended": "a",
	})
	r.Remove("deleted")
	r.Remove("src/old name")
	if err := os.Chmod(r.Path("script"), 0o755); err != nil {
		t.Fatal(err)
	}
	r.Commit("Do much\n\nFor a reason.", files{
		"src/edited.txt": numbered(2, 20) + "new\n" + numbered(21, 30), "appended": numbered(31, 41), "cut": numbered(41, 48), "src/new name": numbered(60, 81),
		"日本語.txt": "\xef\xbb\xbfé\r\n\r\nc\r\n", "image": "\x00\x02", "added": "new\n", "empty": "", "unended": "a\nb",
	})
	head := r.Commit("Follow up", files{"added": "newer\n", "src/new name": numbered(59, 81)})
	repo := r.Open()
	want, err := change.Resolve(t.Context(), repo, r.Dir, change.Request{Base: base})
	if err != nil {
		t.Fatal(err)
	}
	plain := r.Git("diff", base) + "\n"
	patches := map[string]string{
		"plain":            plain,
		"no final newline": strings.TrimSuffix(plain, "\n"),
		"BOM and CRLF":     "\xef\xbb\xbf" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":           asUTF16(plain),
		"stripped spaces":  strings.ReplaceAll(plain, "\n \r\n", "\n\n"),
		"padded headers":   strings.NewReplacer("edited.txt\n", "edited.txt  \n", "100644\n", "100644 \n", "/dev/null\n", "/dev/null \n").Replace(plain),
		"coloured":         r.Git("diff", "--color=always", "--ws-error-highlight=none", base),
		"no prefix":        r.Git("diff", "--no-prefix", base),
		"no context":       r.Git("diff", "--unified=0", base),
		"binary":           r.Git("diff", "--binary", base) + "\n",
		"mail":             r.Git("format-patch", "--stdout", base),
		"log":              r.Git("log", "--patch", base+".."),
	}
	for _, checkout := range []string{head, base} {
		r.Git("checkout", "--quiet", checkout)
		for name, patch := range patches {
			c, err := change.Resolve(t.Context(), repo, r.Dir, change.Request{Patch: []byte(patch)})
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if summary(c) != summary(want) || changedLines(c) != changedLines(want) || strings.Contains(c.Description, "already") != (checkout == head) || c.Notes != nil {
				t.Errorf("%s, %s %q: got %s\n%s", name, c.Description, c.Notes, summary(c), changedLines(c))
			}
			if (name == "mail" || name == "log") && (len(c.Messages) != 2 || c.Messages[0] != want.Messages[0]) {
				t.Errorf("%s: messages are %q", name, c.Messages)
			}
		}
	}
}

const hunk = "@@ -1,3 +1,3 @@\n line 1\n-line 2\n+two\n line 3\n"

func TestPlainDiffOutsideGit(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write("src/f.txt", "shifted\nby two\n"+numbered(1, 3))
	for _, header := range []string{
		"--- src/f.txt.orig\t2024-01-01 12:00:00.000000000 +0000\n+++ src/f.txt\t2024-01-02 12:00:00.000000000 +0000\n",
		"diff -ru old/src/f.txt new/src/f.txt\n--- old/src/f.txt\n+++ new/src/f.txt\n",
		"--- a/src/f.txt\n+++ b/src/f.txt\n",
		filepath.FromSlash("--- old/src/f.txt\n+++ new/src/f.txt\n"),
		"--- ./src/f.txt\n+++ ./src/f.txt\n",
		filepath.FromSlash("--- old/src/f.txt\n+++ new/src/f.txt\n"),
		"--- /elsewhere/f.txt\n+++ " + r.Path("src/f.txt") + "\n",
	} {
		c, err := change.Resolve(t.Context(), nil, r.Dir, change.Request{Patch: []byte(header + hunk)})
		if err != nil || summary(c) != "modified src/f.txt" || changedLines(c) != "-4 line 2\n+4 two\n" {
			t.Errorf("%q: got %+v, %v", header, c, err)
		}
	}
}

func TestPatchToARevision(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	base := r.Commit("first", files{"f": numbered(1, 3)})
	r.Commit("rewrite", files{"f": "other\n"})
	patch := []byte("--- a/f\n+++ b/f\n" + hunk)
	wantError(t, r, change.Request{Patch: patch}, `in "f", hunk 1 does not match`)
	wantChange(t, r, change.Request{Patch: patch, Base: base}, "modified f")
}

func TestBadPatches(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", files{"f": numbered(1, 3)})
	wantChange(t, r, change.Request{Patch: []byte{}}, "")
	for patch, want := range map[string]string{
		"hello\n":                                       "no unified diff",
		"\x00\x01\x02":                                  "not text",
		"--- a/f\n+++ b/f\n" + hunk[:25]:                "malformed",
		"--- a/absent\n+++ b/absent\n" + hunk:           `"absent" does not exist`,
		"--- ../f\n+++ ../f\n" + hunk:                   "outside",
		"--- /elsewhere/f\n+++ /elsewhere/f\n" + hunk:   "outside",
		"--- a/../f\n+++ b/../f\n" + hunk:               "outside",
		"--- a/.git/config\n+++ b/.git/config\n" + hunk: "outside",
		"diff --git a/f b/../g\nsimilarity index 100%\nrename from f\nrename to ../g\n": "outside",
		"--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+other\n":                               `"f" exists already`,
	} {
		wantError(t, r, change.Request{Patch: []byte(patch)}, want)
	}
}

func TestNoPartOfAPatchIsDropped(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", files{"f": numbered(1, 3), "g": "a\n"})
	const good = "--- a/f\n+++ b/f\n" + hunk
	for rest, want := range map[string]string{
		"diff --cc g\n--- a/g\n+++ b/g\n@@@ -1,1 -1,1 +1,1 @@@\n- b\n -c\n++a\n": `combined diff of "g"`,
		"*** a/g\n--- b/g\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n":  "no unified diff",
		"diff a/g b/g\n1c1\n< a\n---\n> b\n":                                     "no unified diff",
		"+one more\n":                                                            "more lines than its header counts",
		" line 4\n-line 5\n":                                                     "more lines than its header counts",
		"Only in b: new.py\n":                                                    "new.py",
		"Binary files a/g and b/g differ\n":                                      "b/g",
	} {
		wantError(t, r, change.Request{Patch: []byte(good + rest), Gate: true}, want)
	}
	wantChange(t, r, change.Request{Patch: []byte(good + "-- \n2.40.0\n\nThanks,\n- Me\n"), Gate: true}, "modified f")
}

func TestAFilterThatNamesNoFile(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", files{"src/f": "a\n", "docs/g": "a\n"})
	r.Write("src/f", "b\n")
	wantError(t, r, change.Request{Only: []string{"scr"}}, `--only "scr" matches no file`)
	wantError(t, r, change.Request{Only: []string{"docs", "scr"}, Gate: true}, `--only "scr" matches no file`)
	wantChange(t, r, change.Request{Only: []string{"docs"}, Gate: true}, "")
	c, err := change.Resolve(t.Context(), r.Open(), r.Dir, change.Request{Exclude: []string{"scr"}})
	if err != nil || len(c.Files) != 1 || !strings.Contains(strings.Join(c.Notes, ""), `--exclude "scr" matches no file`) {
		t.Errorf("%+v, %v", c, err)
	}
}
