package discover

import (
	"fmt"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project/doctor"
)

// lines builds text in which what a source wrote never starts a line of its own.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(strings.TrimRight(text.OneLine(fmt.Sprintf(format, args...)), " ") + "\n")
}

func (l *lines) heading(format string, args ...any) {
	if l.Len() > 0 {
		l.add("")
	}
	l.add(format, args...)
}

// Warnings lists what went wrong without stopping the run.
func (d *Discovery) Warnings() []string {
	var warnings []string
	for _, check := range d.Health {
		if check.Status == doctor.Warning {
			warnings = append(warnings, fmt.Sprintf("%s: %s; %s", check.Name, check.Detail, check.Remedy))
		}
	}
	if d.Outcome == Pass && d.Threshold < Threshold {
		warnings = append(warnings, fmt.Sprintf("nothing reached %g, so the retry accepted %g; these findings are weak", Threshold, d.Threshold))
	}
	for _, checkpoint := range d.Checkpoints[min(1, len(d.Checkpoints)):] { // the first is the gate
		if !checkpoint.Passed {
			warnings = append(warnings, "a checkpoint does not hold: "+checkpoint.Question)
		}
	}
	return append(warnings, d.Notes...)
}

// Text is the run as a person reads it, with at most limit entries in each list; 0 gives all.
func (d *Discovery) Text(limit int) string {
	const nearMisses = 3
	if d.Outcome == Blocked {
		return ""
	}
	var out lines
	if len(d.Findings) > 0 {
		out.heading("%s:", text.Count(len(d.Findings), "new finding"))
	} else {
		out.heading("No new findings.")
	}
	some(&out, d.Findings, limit, func(f Finding) {
		out.heading("%.2f  %s  %s", f.Score, f.ID, f.Summary)
		f.writeGrounds(&out, 3)
		if len(f.History) > 1 {
			out.add("      %s", f.History[len(f.History)-1].Reason)
		}
	})
	if d.Deferred > 0 {
		out.heading("Not queued: %d more that reach %g. Decide on these to make room, or raise --max.", d.Deferred, d.Threshold)
	}
	if len(d.Gone) > 0 {
		out.heading("Gone:")
		some(&out, d.Gone, limit, func(f Finding) { out.add("%s  %s (%s)", f.ID, f.Summary, f.History[len(f.History)-1].Reason) })
	}
	if len(d.Queued) > 0 {
		out.heading("Already in the queue:")
		some(&out, d.Queued, limit, func(f Finding) { out.add("%s", f.row()) })
	}
	if len(d.Below) > 0 {
		out.heading("Below %g, and not kept:", d.Threshold)
		some(&out, d.Below, nearMisses, func(f Finding) { out.add("%.2f  %s (%s)", f.Score, f.Summary, describeScore(f.Parts)) })
	}
	d.writeFaults(&out, limit)
	d.writeSources(&out, limit)
	out.heading("%s", d.tally())
	return out.String()
}

func some[T any](out *lines, list []T, limit int, write func(T)) {
	for i, entry := range list {
		if i == limit && limit > 0 {
			out.add("... and %d more", len(list)-limit)
			return
		}
		write(entry)
	}
}

func (d *Discovery) writeFaults(out *lines, limit int) {
	for i, faults := range [][]ClaimFault{d.Graph.Contradictions, d.Graph.Cycles, d.Graph.Orphans} {
		some(out, faults, limit, func(fault ClaimFault) {
			kind := []string{"Contradiction", "Cycle", "Orphan"}[i]
			if fault.Inferred {
				kind += " (inferred)"
			}
			out.heading("%s: %s", kind, fault.Message)
			for i, id := range fault.IDs {
				out.add("      %s  %s", id, fault.Summaries[i])
			}
		})
	}
}

// writeSources never leaves out one that failed.
func (d *Discovery) writeSources(out *lines, limit int) {
	if len(d.Sources) > 0 {
		out.heading("Sources:")
	}
	var read []SourceReport
	for _, s := range d.Sources {
		if s.Status == string(ingest.StatusRead) {
			read = append(read, s)
		} else {
			out.add("%-7s  %s: %s", s.Status, s.Source, s.Note)
		}
	}
	some(out, read, limit, func(s SourceReport) {
		out.add("%-7s  %s: %s", s.Status, s.Source, strings.TrimSuffix(text.Count(s.Claims, "claim")+"; "+s.Note, "; "))
	})
}

func (d *Discovery) tally() string {
	parts := []string{fmt.Sprintf("%d at or above %g", d.AboveThreshold, d.Threshold)}
	for i, n := range []int{len(d.Findings), d.Graph.Merged, len(d.Closed), len(d.Shipped)} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf([]string{"%d new", "%d merged into another", "%d shipped or rejected before", "%d shipped by commits"}[i], n))
		}
	}
	if d.Session == "" {
		return strings.Join(parts, ", ") + ". Nothing was stored."
	}
	return strings.Join(parts, ", ") + "."
}

// Text is a line a finding.
func (f *Findings) Text() string {
	var out lines
	for _, finding := range f.Findings {
		out.add("%s", finding.row())
	}
	if f.Total == 0 {
		out.add(`No such findings. "dossier discover" looks for more, and --status all lists the closed ones too.`)
	} else if f.Total > len(f.Findings) {
		out.heading("Showing %d of %d; --limit 0 gives all.", len(f.Findings), f.Total)
	}
	return out.String()
}

func (f Finding) row() string {
	return fmt.Sprintf("%.2f  %s  %-8s  %s", f.Score, f.ID, f.Status, f.Summary)
}

// Text is all that is known of the finding.
func (f Finding) Text() string {
	var out lines
	out.add("%s", f.row())
	f.writeGrounds(&out, 0)
	for _, event := range f.History {
		out.add("      %s", strings.TrimSuffix(fmt.Sprintf("%s on %s: %s", event.Status, event.At.Format(time.DateOnly), event.Reason), ": "))
	}
	if f.Detail != "" {
		out.add("")
	}
	for _, line := range text.Lines(f.Detail) {
		out.add("      %s", line)
	}
	return out.String()
}

func (f Finding) writeGrounds(out *lines, limit int) {
	out.add("      %s: %s", f.Category, describeScore(f.Parts))
	for i, e := range f.Evidence {
		if limit == 0 || i < limit {
			if e.Path == "" {
				e.Path = "the source says:"
			}
			out.add("      %s %s", e.Place(), e.Text)
		}
	}
	for i, s := range f.Sources {
		if i == limit && limit > 0 {
			out.add("      and from %d more", len(f.Sources)-limit)
			break
		}
		said := strings.TrimSpace(s.StatedID + " " + s.URL)
		if s.Summary != f.Summary {
			said = strings.TrimSpace(fmt.Sprintf("%s as %q", said, s.Summary))
		}
		out.add("      from %s %s", s.Place(), said)
	}
}

func describeScore(p findings.Parts) string {
	s := fmt.Sprintf("relevance %.2f, novelty %.2f, impact %.2f", p.Relevance, p.Novelty, p.Impact)
	if p.Churn != 0 {
		s += fmt.Sprintf(", churn %+.2f", p.Churn)
	}
	if p.Experience != 0 {
		s += fmt.Sprintf(", experience %+.2f", p.Experience)
	}
	if p.Strategy != "" {
		s += ", by a model's " + strings.ReplaceAll(p.Strategy, "_", " ")
	}
	return s
}
