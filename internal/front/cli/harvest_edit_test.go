package cli

import (
	"strings"
	"testing"
)

// FuzzDraft checks that no line of an edited draft is dropped without an error.
func FuzzDraft(f *testing.F) {
	f.Add(draftAdvice + "\n" + draftMarker + "A → a.md -->\n## One\n" + draftMarker + "B → b.md -->\n")
	f.Add("stray\n" + draftMarker + "Z ")
	f.Fuzz(func(t *testing.T, draft string) {
		edits, err := readDraft(draft, []string{"A", "B"}, nil)
		for line := range strings.Lines(draft) {
			kept := strings.Contains(edits["A"]+"\n"+edits["B"], strings.TrimSpace(line))
			if err == nil && !kept && line != draftAdvice && !strings.HasPrefix(line, draftMarker) {
				t.Fatalf("%q is lost", line)
			}
		}
	})
}

func TestCommandWords(t *testing.T) {
	for _, line := range []string{`"C:\Program Files\Edit\edit.exe" --wait`, `'C:\Program Files\Edit\edit.exe'  "--wait"`} {
		if words := commandWords(line); len(words) != 2 || words[0] != `C:\Program Files\Edit\edit.exe` || words[1] != "--wait" {
			t.Errorf("%s gives %q", line, words)
		}
	}
}
