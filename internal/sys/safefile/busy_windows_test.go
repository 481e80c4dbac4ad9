package safefile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAFileThatIsOpenElsewhere(t *testing.T) {
	for name, change := range map[string]func(root string) error{
		"write":  func(root string) error { return Write(root, "a.md", []byte("new")) },
		"rename": func(root string) error { return Rename(root, "a.md", "b.md") },
		"remove": func(root string) error { return Remove(root, "a.md") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			must(t, Write(root, "a.md", []byte("old")))
			held, err := os.Open(filepath.Join(root, "a.md"))
			must(t, err)
			if err := change(root); err == nil || !strings.HasPrefix(err.Error(), "a.md: it is read-only or open in another program") {
				t.Errorf("while it stays open: %v", err)
			}
			names, _ := List(root, ".")
			if content, _ := Read(root, "a.md"); string(content) != "old" || !slices.Equal(names, []string{"a.md"}) {
				t.Errorf("a.md holds %q, among %q", content, names)
			}
			time.AfterFunc(20*time.Millisecond, func() { held.Close() })
			must(t, change(root))
		})
	}
}
