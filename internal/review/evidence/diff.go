package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// addDiff lists the changed files and offers each hunk.
func (g *gatherer) addDiff() {
	findings := 0
	for _, file := range g.files {
		if file.change == nil {
			continue
		}
		if classify.Finding(file.path) { // one run of discover writes dozens
			findings++
			continue
		}
		g.found.Changed = append(g.found.Changed, pack.File{Path: file.path, Remark: describe(file)})
		if file.machine == "" {
			for _, hunk := range file.change.Hunks {
				g.found.Candidates = append(g.found.Candidates, g.hunkCandidate(file, hunk))
			}
		}
	}
	if findings > 0 {
		g.found.Changed = append(g.found.Changed, pack.File{Path: classify.FindingsFolder, Remark: text.Count(findings, "finding") + ", not shown"})
	}
}

// machineWritten says why a changed file's lines are not worth reading, if they are not.
func (g *gatherer) machineWritten(changed *change.File) string {
	view, path := g.View, changed.Path
	if changed.Status == change.Deleted {
		view = g.OldView
	}
	switch file := view.File(path); {
	case classify.Lockfile(path):
		return "lockfile"
	case classify.Vendored(path):
		return "vendored"
	case classify.Generated(path), classify.Finding(path):
		return "generated"
	case file != nil && file.Generated:
		// A change cannot hide its own lines by marking a written file as generated.
		if old := g.OldView.File(changed.OldPath); old == nil || old.Generated {
			return "generated"
		}
	case file == nil && slices.Contains(view.Skipped(), index.Skip{Path: path, Reason: index.Minified}):
		return "minified"
	}
	return ""
}

func describe(file *focusFile) string {
	remark := string(file.change.Status)
	if file.change.Status == change.Renamed {
		remark += " from " + file.change.OldPath
	}
	counts := map[change.Op]int{}
	for _, hunk := range file.change.Hunks {
		for _, line := range hunk.Lines {
			counts[line.Op]++
		}
	}
	if len(file.change.Hunks) > 0 {
		remark += fmt.Sprintf(", +%d -%d", counts[change.Add], counts[change.Remove])
	}
	if file.change.Note != "" {
		remark += ", " + file.change.Note
	}
	if file.machine != "" {
		remark += ", " + file.machine + ", not shown"
	}
	return remark
}

// hunkCandidate can shrink to the changed lines alone.
func (g *gatherer) hunkCandidate(file *focusFile, hunk change.Hunk) pack.Candidate {
	newLines := g.source.File(file.path).Lines(facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1})
	oldLines := g.oldSource.File(file.change.OldPath).Lines(facts.Span{Start: hunk.OldStart, End: hunk.OldStart + hunk.OldLines - 1})
	c := pack.Candidate{Kind: pack.Diff, Path: file.path, Reason: string(file.change.Status), Language: "diff", Score: file.weight}
	if file.change.Status == change.Deleted {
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
			c.Symbol = cmp.Or(c.Symbol, g.symbolOf(file, line))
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

func (g *gatherer) symbolOf(file *focusFile, line change.Line) string {
	parsed, number := g.View.Facts(file.path), line.New
	if line.Op == change.Remove {
		parsed, number = g.OldView.Facts(file.change.OldPath), line.Old
	}
	if i := unitAt(parsed, number); i >= 0 {
		return label(&parsed.Definitions[i])
	}
	return ""
}
