package report

import (
	"fmt"
	"io"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// Undone writes what taking a harvest back did.
func Undone(out io.Writer, undone *dossier.HarvestUndo) {
	fmt.Fprintf(out, "Undid the harvest of %s.\n", undone.Time.Local().Format("2006-01-02 15:04"))
	for i, paths := range [][]string{undone.Restored, undone.Removed, undone.Left} {
		for _, name := range paths {
			fmt.Fprintf(out, "  - %s: %s\n", [...]string{"Restored", "Removed", "Left, as it was edited since"}[i], text.OneLine(name))
		}
	}
}
