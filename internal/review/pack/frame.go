package pack

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// The most that each part of the frame may take of the budget, in hundredths.
const (
	alertsShare   = 16
	ignoresShare  = 4
	intentShare   = 10
	changedShare  = 6
	relatedShare  = 3
	toChangeShare = 20
	coverageShare = 8
	cutsShare     = 5
)

// mostCuts keeps the list of cuts readable; JSON has them all.
const mostCuts = 20

// A row is one line of a list: where, then what.
type row struct{ place, text string }

// frame is what stands around the items, already rendered.
type frame struct {
	title                              string
	alerts, changed, related, coverage string
}

func (p *packer) newFrame(budget int) frame {
	in := p.input
	var alerts, ignores, coverage []row
	for _, alert := range in.Alerts {
		alerts = append(alerts, row{location(alert.Path, alert.Line, alert.Line), alert.Kind + ": " + alert.Message})
	}
	for _, ignore := range in.Ignores {
		ignores = append(ignores, row{location(ignore.Path, ignore.Line, ignore.Line), ignore.Message})
	}
	for _, note := range in.Coverage {
		coverage = append(coverage, row{text: note})
	}
	if off := p.turnedOff(); off != "" {
		coverage = append(coverage, row{text: "Turned off: " + off + "."})
	}
	for _, skipped := range in.Skipped {
		coverage = append(coverage, row{skipped.Path, "not analysed: " + skipped.Remark})
	}
	f := frame{
		title:    in.Title,
		alerts:   p.list("Alerts", "alert", alerts, len(alerts), budget*alertsShare/100),
		changed:  p.list("Changed files", "file", fileRows(in.Changed), len(in.Changed), budget*changedShare/100),
		related:  p.list("Related files, unchanged", "file", fileRows(in.Related), len(in.Related), budget*relatedShare/100),
		coverage: p.list("Coverage", "note", coverage, len(coverage), budget*coverageShare/100),
	}
	f.alerts += p.list("Ignore comments", "comment", ignores, len(ignores), budget*ignoresShare/100)
	if in.Task {
		f.related, f.changed = "", p.list("Files to change, the likeliest first", "file", fileRows(in.Related), len(in.Related), budget*toChangeShare/100)+
			p.list("Tests to extend", "file", fileRows(in.Tests), len(in.Tests), budget*relatedShare/100)
	}
	for limit := 300; p.count(p.format.document(f.title, "", "")) > MinBudget/5; limit /= 2 {
		f.title = text.Clip(in.Title, limit)
	}
	return f
}

func (p *packer) turnedOff() string {
	var off []string
	for _, section := range sectionOrder() {
		if p.options.off(section) {
			off = append(off, string(section))
		}
	}
	return strings.Join(off, ", ")
}

func fileRows(files []File) []row {
	rows := make([]row, len(files))
	for i, file := range files {
		rows[i] = row{file.Path, file.Remark}
	}
	return rows
}

// list renders up to most rows within room, and the number of the others.
// The number is given even where there is no room.
func (p *packer) list(title, noun string, rows []row, most, room int) string {
	if len(rows) == 0 {
		return ""
	}
	var body strings.Builder
	shown := 0
	for _, r := range rows[:min(most, len(rows))] {
		rendered := p.format.row(r)
		if room -= p.count(rendered); room < 0 {
			break
		}
		body.WriteString(rendered)
		shown++
	}
	switch rest := len(rows) - shown; {
	case shown == 0:
		body.WriteString(p.format.row(row{text: text.Count(rest, noun) + ", not listed"}))
	case rest > 0:
		body.WriteString(p.format.row(row{text: fmt.Sprintf("and %d more", rest)}))
	}
	return p.format.section(title, body.String())
}

func (p *packer) cutList(cuts []Omitted, budget int) string {
	rows := make([]row, len(cuts))
	for i, cut := range cuts {
		rows[i] = row{cut.Path, fmt.Sprintf("%s, %d tokens", cut.Kind, cut.Tokens)}
	}
	return p.list("Cut for the budget", "cut", rows, mostCuts, budget*cutsShare/100)
}

// location is a path with its lines, as an editor takes it.
func location(path string, start, end int) string {
	switch {
	case start == 0 || path == "":
		return path
	case start == end:
		return fmt.Sprintf("%s:%d", path, start)
	}
	return fmt.Sprintf("%s:%d-%d", path, start, end)
}
