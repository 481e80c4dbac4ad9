package harvest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// mostPossible is how many items are listed from possible files that read like reports. Any other possible file gets one line.
const mostPossible = 40

// mostSkipped is how many skipped items a plan lists one by one.
const mostSkipped = 150

// writer gives lines whose arguments, being users' text, cannot start another.
type writer struct{ strings.Builder }

func (w *writer) line(format string, args ...any) {
	w.WriteString(text.OneLine(fmt.Sprintf(format, args...)) + "\n")
}

// list writes a heading and its lines, if there are any.
func (w *writer) list(heading string, lines []string) {
	if len(lines) > 0 {
		w.line("")
		w.line("%s", heading)
	}
	for _, line := range lines {
		w.line("  - %s", line)
	}
}

func age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return text.Count(int(d/time.Minute), "minute") + " ago"
	case d < day:
		return text.Count(int(d/time.Hour), "hour") + " ago"
	}
	return text.Count(int(d/day), "day") + " ago"
}

// describe gives the plan for a person to choose from.
func (p *Plan) describe(now time.Time) string {
	var w writer
	if len(p.Files) == 0 {
		return "No summary documents were found.\n"
	}
	w.line("Found %s:", text.Count(len(p.Files), "summary document"))
	doubtful, bySource, possible := map[string]bool{}, map[string][]Item{}, 0
	for i, file := range p.Files {
		doubt := ""
		if doubtful[file.Path] = !file.covered() && slices.Contains(file.Reasons, readsLikeReport); !file.covered() {
			doubt = " possible: " + strings.Join(file.Reasons, "; ")
		} else if slices.Contains(file.Reasons, notUnicode) {
			doubt = " " + notUnicode
		}
		w.line("%d. %s (%s, modified %s)%s", i+1, file.Path, text.Size(file.Size), age(now.Sub(file.Modified)), doubt)
	}
	for _, item := range p.Items {
		if bySource[item.Source] = append(bySource[item.Source], item); doubtful[item.Source] && item.Skip == "" {
			possible++
		}
	}
	// The file with the best item comes first.
	first := map[string]int{}
	for i, item := range slices.Backward(p.Items) {
		first[item.Source] = i - len(p.Items)
	}
	files := slices.SortedStableFunc(slices.Values(p.Files), func(a, b File) int { return first[a.Path] - first[b.Path] })
	brief := convert.Count(p.Items, func(item Item) bool { return item.Skip != "" }) > mostSkipped
	var folded []string
	for _, wanted := range []bool{true, false} {
		for _, file := range files {
			switch items := bySource[file.Path]; {
			case file.covered() != wanted:
			case wanted || doubtful[file.Path] && possible <= mostPossible:
				w.file(file, items, brief)
			case len(items) > 0:
				folded = append(folded, fmt.Sprintf("%s: %s", file.Path, text.Count(len(items), "item")))
			}
		}
	}
	w.list("'all' leaves out the possible files. To see what one holds, name it: dossier harvest PATH", folded)
	if n := convert.Count(p.Todos, func(todo Todo) bool { return todo.Kind != distill.Check }); n > 0 {
		w.line("")
		w.line("Open bugs and tasks: %d. Those of the files that are harvested or put away go to the queue of findings.", n)
	}
	return w.String()
}

// file lists a summary's items. A brief list only counts those that had nothing to tell.
func (w *writer) file(file File, items []Item, brief bool) {
	mark, doubt := "✓", ""
	if !file.covered() {
		mark, doubt = "?", ", possible: not part of 'all'"
	}
	w.line("")
	w.line("### %s (%s%s)", file.Path, text.Size(file.Size), doubt)
	w.line("")
	empty := 0
	for _, item := range items {
		if brief && distill.IsNoise(item.Skip) {
			empty++
			continue
		} else if item.Skip != "" {
			w.line("✗ [%s] Skip: %s (%s)", item.ID, item.Title, item.Skip)
			continue
		}
		w.line("%s [%s] %s: %s", mark, item.ID, knowledge.Kind(item.Kind).Label(), item.Title)
		w.line("    → Would %s: %s", map[bool]string{true: "create", false: "add to"}[item.Creates], item.Target)
		w.line("    Preview: \"%s\"", item.Preview)
		if len(item.Also) > 0 {
			w.line("    Also from: %s", strings.Join(convert.Unique(convert.All(item.Also, func(o Origin) string { return o.Source })), ", "))
		}
		if len(item.Notes) > 0 {
			w.line("    Note: %s", strings.Join(item.Notes, "; "))
		}
	}
	if empty > 0 {
		w.line("✗ %s with nothing lasting", text.Count(empty, "section"))
	}
	if len(items) == 0 {
		w.line("It holds no text.")
	}
}

// describe gives the entry as the preview shows it.
func (e Entry) describe() string {
	var w writer
	mark := "+ "
	if e.Created {
		mark = ""
		w.line("[%s] → %s (CREATE, %d lines)", e.ID, e.Path, e.LinesAfter)
	} else {
		w.line("[%s] → %s (ADD, %d → %d lines)", e.ID, e.Path, e.LinesBefore, e.LinesAfter)
	}
	w.line("┌%s", strings.Repeat("─", 59))
	for _, line := range text.Lines(e.Text) {
		w.line("%s", strings.TrimRight("│ "+mark+line, " "))
	}
	w.line("└%s", strings.Repeat("─", 59))
	return w.String()
}

// describe gives the report of a run or, if it is not applied, what that would be.
func (s *staged) describe(applied bool) string {
	var w writer
	var written, cleaned, kept []string
	verb := func(past, future string) string { return map[bool]string{true: past, false: future}[applied] }
	for _, entry := range s.Entries {
		action := verb("Added to", "Add to")
		if entry.Created {
			action = verb("Created", "Create")
		}
		written = append(written, fmt.Sprintf("[%s] %s %s", entry.ID, action, entry.Path))
	}
	for _, source := range s.Sources {
		switch {
		case source.Action == Archive:
			cleaned = append(cleaned, fmt.Sprintf("%s: %s → %s", verb("Archived", "Archive"), source.Path, source.To))
		case source.Action == Delete:
			cleaned = append(cleaned, fmt.Sprintf("%s: %s", verb("Deleted", "Delete"), source.Path))
		case source.Harvested:
			kept = append(kept, source.Path)
		default:
			kept = append(kept, source.Path+" (nothing was harvested from it)")
		}
	}
	queued := convert.All(s.Queued, func(q Queued) string { return fmt.Sprintf("%s %s:%d: %s", q.ID, q.Source, q.Line, q.Summary) })
	todos := convert.All(s.unqueued, func(todo Todo) string { return fmt.Sprintf("%s:%d: %s", todo.Source, todo.Line, todo.Text) })
	if w.list("✅ "+verb("Harvested ", "Would harvest ")+text.Count(len(written), "item")+" into permanent context:", written); len(written) == 0 {
		w.line("Nothing %s harvested.", verb("was", "would be"))
	}
	w.list("🗑️ "+verb("Cleaned up", "Would clean up")+" workspace:", cleaned)
	w.list("📄 "+verb("Left", "Would leave")+" in place:", kept)
	w.list("📊 "+verb("Updated", "Would update")+" navigation maps:", s.Navigation)
	w.list("📝 "+verb("Added", "Would add")+" to the queue of findings:", queued)
	w.list("📝 Open items that are not queued:", todos)
	w.list("⚠️ Notes:", slices.Compact(s.Notes))
	if s.BytesFreed > 0 {
		w.line("")
		w.line("💾 Space freed in the working tree: %s", text.Size(s.BytesFreed))
	}
	if applied && len(s.Edits) > 0 {
		w.line("")
		w.line(`To take all of this back, run "dossier harvest undo".`)
	}
	return strings.TrimPrefix(w.String(), "\n")
}
