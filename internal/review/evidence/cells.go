package evidence

import (
	"fmt"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// offerCells offers the diff of a notebook's source, cell by cell, and reports whether the file is one.
func offerCells(in *Input, out *Offers, file *impact.File) bool {
	if !notebook.Is(file.Path) || file.MachineWritten != "" || len(file.Change.Hunks) == 0 {
		return false
	}
	before, after := in.Old.Source.File(file.Change.OldPath), in.New.Source.File(file.Path)
	cells, ok := change.ByCell(file.Path, before.Unmasked(before.All()), after.Unmasked(after.All()))
	if !ok {
		return false
	}
	hunks := convert.All(cells, func(cell change.CellHunk) change.Hunk { return cell.Hunk })
	out.Changed = append(out.Changed, pack.File{Path: file.Path, Remark: describe(file, hunks) + ", outputs and metadata not shown"})
	for _, cell := range cells {
		c := pack.Candidate{
			Kind: pack.Diff, Path: file.Path, Symbol: fmt.Sprint("cell ", cell.Cell), Reason: string(file.Change.Status), Language: "diff", Score: file.Weight,
		}
		form := convert.All(cell.Lines, func(line change.Line) pack.Line {
			return pack.Line{Number: line.New, Old: line.Old, Mark: byte(line.Op), Text: line.Text}
		})
		c.Forms = []pack.Form{pack.Hunk(form, max(cell.OldStart, 1), max(cell.NewStart, 1), c.Symbol)}
		out.add(c)
	}
	return true
}
