package evidence

import (
	"cmp"
	"fmt"

	"github.com/dossier/dossier/internal/base/classify"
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
		out.Changed = append(out.Changed, pack.File{Path: file.Path, Remark: describe(file)})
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

func describe(file *impact.File) string {
	remark := string(file.Change.Status)
	if file.Change.Status == change.Renamed {
		remark += " from " + file.Change.OldPath
	}
	counts := map[change.Op]int{}
	for _, hunk := range file.Change.Hunks {
		for _, line := range hunk.Lines {
			counts[line.Op]++
		}
	}
	if len(file.Change.Hunks) > 0 {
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
	form := pack.Form{{}}
	first, last := 0, 0
	for _, line := range hunk.Lines {
		shown := pack.Line{Number: line.New, Old: line.Old, Mark: byte(line.Op)}
		if line.Op == change.Remove {
			shown.Text = lineAt(oldLines, line.Old-hunk.OldStart)
		} else {
			shown.Text = lineAt(newLines, line.New-hunk.NewStart)
		}
		if line.Op != change.Keep {
			first, last = cmp.Or(first, len(form)), len(form)
			c.Symbol = cmp.Or(c.Symbol, symbolOf(in, file, line))
		}
		form = append(form, shown)
	}
	c.Forms = []pack.Form{headed(form[1:], hunk, c.Symbol)}
	if bare := form[max(first, 1) : last+1]; len(bare) > 0 && len(bare) < len(hunk.Lines) {
		hunk.OldStart, hunk.NewStart = hunk.OldStart+first-1, hunk.NewStart+first-1
		hunk.OldLines, hunk.NewLines = hunk.OldLines-len(hunk.Lines)+len(bare), hunk.NewLines-len(hunk.Lines)+len(bare)
		c.Forms = append(c.Forms, headed(bare, hunk, c.Symbol))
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

func headed(lines pack.Form, hunk change.Hunk, symbol string) pack.Form {
	header := fmt.Sprintf("@@ -%d,%d +%d,%d @@", hunk.OldStart, hunk.OldLines, hunk.NewStart, hunk.NewLines)
	if symbol != "" {
		header += " " + symbol
	}
	return append(pack.Form{{Text: header}}, lines...)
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
