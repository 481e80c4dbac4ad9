package change_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func between(t *testing.T, before, after files) *change.Change {
	t.Helper()
	c, err := change.Between(t.Context(), snapshot.FromMap(before), snapshot.FromMap(after))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// changedLines shows a change's added and removed lines with their numbers.
func changedLines(c *change.Change) string {
	var out strings.Builder
	for _, file := range c.Files {
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				if line.Op != change.Keep {
					fmt.Fprintf(&out, "%c%d %s\n", line.Op, line.Old+line.New, line.Text)
				}
			}
		}
	}
	return out.String()
}

func numbered(from, to int) string {
	var out strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&out, "line %d\n", n)
	}
	return out.String()
}

func TestHunksRebuildTheNewText(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		kinds := 1 << random.IntN(12)
		some := func(n int) (lines []string) {
			for range n {
				lines = append(lines, strings.Repeat(" ", random.IntN(2))+strings.TrimPrefix(fmt.Sprintln(random.IntN(kinds)), "0"))
			}
			return lines
		}
		before := some(random.IntN(1 << random.IntN(11)))
		after := slices.Clone(before)
		for range random.IntN(1 << random.IntN(8)) {
			at := random.IntN(len(after) + 1)
			after = slices.Replace(after, at, min(len(after), at+random.IntN(4)), some(random.IntN(4))...)
		}
		oldText, newText := strings.Join(before, ""), strings.Join(after, "")
		for _, file := range between(t, files{"f": oldText}, files{"f": newText}).Files {
			if got := rebuild(t, text.Lines(oldText), file.Hunks); !slices.Equal(got, text.Lines(newText)) {
				t.Fatalf("hunks from %q give %q, want %q", oldText, got, newText)
			}
		}
	}
}

// rebuild applies hunks, and checks every number in them on the way.
func rebuild(t *testing.T, old []string, hunks []change.Hunk) (lines []string) {
	done := 0
	for _, hunk := range hunks {
		lines = append(lines, old[done:max(hunk.OldStart-1, 0)]...)
		done = max(hunk.OldStart-1, 0)
		for _, line := range hunk.Lines {
			if line.Op != change.Add {
				if done++; line.Old != done || old[done-1] != line.Text {
					t.Fatalf("%+v is not old line %d", line, done)
				}
			}
			if line.Op != change.Remove {
				if lines = append(lines, line.Text); line.New != len(lines) {
					t.Fatalf("%+v is not new line %d", line, len(lines))
				}
			}
		}
		if done != max(hunk.OldStart-1, 0)+hunk.OldLines || len(lines) != max(hunk.NewStart-1, 0)+hunk.NewLines {
			t.Fatalf("wrong header: %+v", hunk)
		}
	}
	return append(lines, old[done:]...)
}

func TestManyScatteredEditsStaySmall(t *testing.T) {
	t.Parallel()
	before := numbered(1, 20_000)
	after := strings.ReplaceAll(before, "00\n", "00\nline 1\n")
	if got := strings.Count(changedLines(between(t, files{"f": before}, files{"f": after})), "\n"); got != 200 {
		t.Errorf("%d changed lines, want 200", got)
	}
}

func TestInsertionsAreWholeBlocks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ above, inserted, below string }{
		{"func a() {\n\treturn\n}\n\n", "func b() {\n\treturn\n}\n\n", "func c() {\n}\n"},
		{"import x\n\n", "@route\ndef a():\n    pass\n\n", "@route\ndef b():\n    pass\n"},
		{"[\n", "  {\n    a: 1,\n  },\n", "  {\n    b: 2,\n  },\n]\n"},
		{"x\n\n", "/**\n * A\n */\na()\n\n", "/**\n * B\n */\nb()\n"},
		{"func a() {\n}\n", "\nfunc b() {\n}\n", ""},
	} {
		want := ""
		for i, line := range text.Lines(c.inserted) {
			want += fmt.Sprintf("+%d %s\n", strings.Count(c.above, "\n")+i+1, line)
		}
		if got := changedLines(between(t, files{"f": c.above + c.below}, files{"f": c.above + c.inserted + c.below})); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestEncodingsAndInvisibleEdits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, after, lines, note string }{
		{"a\ncaf\xe9\n", "a\nth\xe9\n", "-2 café\n+2 thé\n", ""},
		{"a\n\x8dA\n", "a\n\x8fA\n", "-2 \u008dA\n+2 \u008fA\n", ""},
		{"\xff\xfea\x00\n\x00", "\xff\xfea\x00\n\x00b\x00\n\x00", "+2 b\n", ""},
		{"a\nb\n", "\xef\xbb\xbfa\r\nc\r\n", "-2 b\n+2 c\n", ""},
		{"a\n", "a\r\n", "", "line ends only"},
		{"a", "a\n", "", "final newline only"},
		{"a\n", "\xef\xbb\xbfa\n", "", "encoding only"},
		{"a\n", "\x00\x01", "", "binary"},
		{"a\n", strings.Repeat("a", snapshot.MaxTextSize+1), "", "too large (over 8 MiB)"},
		{snapshot.LFSPointerPrefix + "size 1\n", snapshot.LFSPointerPrefix + "size 2\n", "", "stored in Git LFS"},
	} {
		got := between(t, files{"f": c.before}, files{"f": c.after})
		if changedLines(got) != c.lines || got.Files[0].Note != c.note {
			t.Errorf("from %q: got %q, %q; want %q, %q", c.before, changedLines(got), got.Files[0].Note, c.lines, c.note)
		}
	}
}

func TestRenames(t *testing.T) {
	t.Parallel()
	c := between(t,
		files{"a/x": "same\n", "a/y": "same\n", "edited": numbered(1, 10), "gone": numbered(20, 30), "empty": ""},
		files{"b/y": "same\n", "c/x": "same\n", "moved": numbered(1, 11), "new": numbered(28, 40), "blank": ""})
	var got []string
	for _, file := range c.Files {
		got = append(got, fmt.Sprint(file.OldPath, ">", file.Path, " ", file.Status, " ", len(file.Hunks)))
	}
	want := []string{"a/y>b/y renamed 0", ">blank added 0", "a/x>c/x renamed 0", "empty>empty deleted 0", "gone>gone deleted 1", "edited>moved renamed 1", ">new added 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALargeMoveIsPairedByName(t *testing.T) {
	t.Parallel()
	before, after := files{}, files{}
	for n := range 1500 {
		before[fmt.Sprint("old/", n)], after[fmt.Sprint("new/", n)] = numbered(n, n+5), numbered(n, n+5)+"more\n"
	}
	for _, file := range between(t, before, after).Files {
		if file.Status != change.Renamed || file.OldPath[3:] != file.Path[3:] {
			t.Fatalf("%s is %s from %q", file.Path, file.Status, file.OldPath)
		}
	}
}

func TestModesLinksAndSubmodules(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	head := r.Commit("first", files{"script": "1\n"})
	if err := os.Chmod(r.Path("script"), 0o755); err != nil {
		t.Fatal(err)
	}
	r.Symlink("link", "../outside")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+head+",module")
	c := wantChange(t, r, change.Request{}, "added link, added module, modified script")
	for i, want := range []string{`symbolic link to "../outside"`, "submodule", "made executable"} {
		if c.Files[i].Note != want || c.Files[i].Hunks != nil {
			t.Errorf("got %+v, want the note %q", c.Files[i], want)
		}
	}
	if len(c.Skipped) != 2 {
		t.Errorf("skipped %v", c.Skipped)
	}
}
