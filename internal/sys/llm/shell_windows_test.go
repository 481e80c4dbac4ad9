package llm

import (
	"slices"
	"testing"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Without the variable, cmd.exe would prefer a claude.bat in the checkout to the user's own.
func TestCmdGetsTheLineAsItIsAndIgnoresTheCurrentFolder(t *testing.T) {
	t.Setenv("NoDefaultCurrentDirectoryInExePath", "")
	_, items, err := ask(t, userconfig.LLM{Exec: `echo {"items": ["a b", "%NoDefaultCurrentDirectoryInExePath%"]}`})
	if !slices.Equal(items, []string{"a b", "1"}) {
		t.Errorf("got %q, %v", items, err)
	}
}
