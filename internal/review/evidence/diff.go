package evidence

import (
	"cmp"
	"fmt"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// offerDiff lists the changed files and offers each hunk.
func offerDiff(in *Input, out *Offers) {
	findings := 0
	for _, file := range in.Files {
		if file.Change == nil {
			continue
		}
		if classify.Finding(file.Path) { // one run of discover writes dozens
			findings++
			continue
		}
		if offerCells(in, out, file) {
			continue
		}
		out.Changed = append(out.Changed, pack.File{Path: file.Path, Remark: describe(file, file.Change.Hunks)})
		if file.MachineWritten == "" {
			for _, hunk := range file.Change.Hunks {
				out.add(hunkCandidate(in, file, hunk))
			}
		}
	}
	if findings > 0 {
		out.Changed = append(out.Changed, pack.File{Path: classify.FindingsFolder, Remark: text.Count(findings, "finding") + ", not shown"})
	}
}

func describe(file *impact.File, hunks []change.Hunk) string {
	remark := string(file.Change.Status)
	if file.Change.Status == change.Renamed {
		remark += " from " + file.Change.OldPath
	}
	counts := map[change.Op]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			counts[line.Op]++
		}
	}
	if len(hunks) > 0 {
		remark += fmt.Sprintf(", +%d -%d", counts[change.Add], counts[change.Remove])
	}
	if file.Change.Note != "" {
		remark += ", " + file.Change.Note
	}
	if file.MachineWritten != "" {
		remark += ", " + file.MachineWritten + ", not shown"
	}
	return remark
}

// hunkCandidate can shrink to the changed lines alone.
func hunkCandidate(in *Input, file *impact.File, hunk change.Hunk) pack.Candidate {
	newLines := in.New.Source.File(file.Path).Lines(facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1})
	oldLines := in.Old.Source.File(file.Change.OldPath).Lines(facts.Span{Start: hunk.OldStart, End: hunk.OldStart + hunk.OldLines - 1})
	c := pack.Candidate{Kind: pack.Diff, Path: file.Path, Reason: string(file.Change.Status), Language: "diff", Score: file.Weight}
	if file.Change.Status == change.Deleted {
		c.Score /= 3
	}
	var form pack.Form
	first, last := -1, 0
	for _, line := range hunk.Lines {
		shown := pack.Line{Number: line.New, Old: line.Old, Mark: byte(line.Op)}
		if line.Op == change.Remove {
			shown.Text = lineAt(oldLines, line.Old-hunk.OldStart)
		} else {
			shown.Text = lineAt(newLines, line.New-hunk.NewStart)
		}
		if line.Op != change.Keep {
			if last = len(form); first < 0 {
				first = last
			}
			c.Symbol = cmp.Or(c.Symbol, symbolOf(in, file, line))
		}
		form = append(form, shown)
	}
	// An empty side starts at the line before it.
	oldStart, newStart := hunk.OldStart+convert.Bit(hunk.OldLines == 0), hunk.NewStart+convert.Bit(hunk.NewLines == 0)
	c.Forms = []pack.Form{pack.Hunk(form, oldStart, newStart, c.Symbol)}
	if first >= 0 {
		c.Forms = append(c.Forms, pack.Hunk(form[first:last+1], oldStart+first, newStart+first, c.Symbol))
	}
	return c
}

// lineAt tolerates a file that changed on disk since it was diffed.
func lineAt(lines []string, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	return lines[i]
}

func symbolOf(in *Input, file *impact.File, line change.Line) string {
	parsed, number := in.New.Facts(file.Path), line.New
	if line.Op == change.Remove {
		parsed, number = in.Old.Facts(file.Change.OldPath), line.Old
	}
	if i := parsed.UnitAt(number); i >= 0 {
		return parsed.Definitions[i].Label()
	}
	return ""
}
