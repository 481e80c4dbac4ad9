package git

import (
	"strings"
	"testing"
)

const someID = "1111111111111111111111111111111111111111"

// Output that is cut short or garbled must never crash a parser or make it invent anything.
func FuzzOutput(f *testing.F) {
	f.Add("100644 blob " + someID + "\ta b\x00")
	f.Add("H 100644 " + someID + " 0\ta\x00  ctime: 1:2\n  mtime: 1:2\n  dev: 3\tino: 4\n  size: 5\tflags: 0\n")
	f.Add("commit " + someID + "\n\x00" + someID + " " + someID + "\x0012\x00Test\x00Subject\x00\n")
	f.Add(someID + "\x00:100644 100644 " + someID + " " + someID + " M\x00a\x00")
	f.Fuzz(func(t *testing.T, out string) {
		var read []string
		for _, entry := range parseTree(out) {
			read = append(read, entry.Path, entry.ID)
		}
		entries, _ := parseIndex(out, Timestamp{Seconds: 9})
		for _, entry := range entries {
			read = append(read, entry.Path, entry.ID)
		}
		for _, commit := range parseLog(out) {
			read = append(append(read, commit.Parents...), commit.ID, commit.Subject)
		}
		commits := parseDeltas(out, []string{someID})
		if len(commits) > 1 {
			t.Fatalf("%d commits for one", len(commits))
		}
		for _, deltas := range commits {
			for _, delta := range deltas {
				read = append(read, delta.Path, delta.OldID, delta.NewID)
			}
		}
		for _, field := range read {
			if strings.Contains(field, "\x00") || !strings.Contains(out, field) {
				t.Fatalf("%q is no field of the output", field)
			}
		}
	})
}

// A file's name can look like any part of a record.
func FuzzPaths(f *testing.F) {
	f.Add("a\tb\n  size: 7", "  flags: 20000000\n")
	f.Add(someID, ":100644 100644 a b M")
	f.Fuzz(func(t *testing.T, first, second string) {
		if first == "" || second == "" || first == second || strings.Contains(first+second, "\x00") {
			return
		}
		var tree, index, deltas string
		for _, path := range []string{first, second} {
			tree += "100644 blob " + someID + "\t" + path + "\x00"
			index += "H 100644 " + someID + " 0\t" + path + "\x00  size: 5\tflags: 0\n"
			deltas += ":100644 100644 " + someID + " " + someID + " M\x00" + path + "\x00"
		}
		if got := parseTree(tree); len(got) != 2 || got[0].Path != first || got[1].Path != second {
			t.Errorf("tree: %+v", got)
		}
		got, err := parseIndex(index, Timestamp{Seconds: 9})
		if err != nil || len(got) != 2 || got[0].Path != first || got[1].Path != second || got[0].Stat.Size != 5 || got[0].IntentToAdd {
			t.Errorf("index: %+v, %v", got, err)
		}
		if got := parseDeltas(someID+"\x00"+deltas, []string{someID, second}); len(got) != 1 || len(got[0]) != 2 || got[0][1].Path != second {
			t.Errorf("deltas: %+v", got)
		}
	})
}
