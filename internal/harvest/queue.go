package harvest

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// fewTasks is how many of a summary's tasks get a finding each. A longer list is one finding, so that it buries nothing.
const fewTasks = 3

// queue adds a finding for what each summary that is harvested or put away leaves open.
// The journal writes them, so undo takes them back too.
func (s *stager) queue() error {
	bySource := map[string][]Todo{}
	for _, todo := range s.Todos {
		bySource[todo.Source] = append(bySource[todo.Source], todo)
	}
	paths, seen := knowledge.NewPaths(), map[string]bool{}
	for i := 0; len(s.Todos) > 0 && i < len(s.Files.Files()); i++ {
		paths.Add(s.Files.Files()[i].Path)
	}
	for _, source := range s.Sources {
		if !source.Harvested && source.Action == Keep {
			continue
		}
		for _, todo := range bundle(bySource[source.Path]) {
			f := s.finding(todo, paths)
			_, err := safefile.Stat(s.Root, findings.Path(f.ID))
			if seen[f.ID] || err == nil { // whatever was decided about it stands
				continue
			} else if !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the queue of findings: %w; or harvest with --no-queue", err)
			}
			content, err := findings.Encode(f)
			if err != nil {
				return err
			}
			seen[f.ID], s.Edits = true, append(s.Edits, journal.Edit{Path: findings.Path(f.ID), Content: content})
			s.Queued = append(s.Queued, Queued{ID: f.ID, Source: todo.Source, Line: todo.Line, Summary: f.Summary})
		}
	}
	return nil
}

// bundle gives one summary's bugs, then its tasks. Steps in trying the work itself are left out.
func bundle(todos []Todo) []Todo {
	bugs := convert.Filter(todos, func(t Todo) bool { return t.Kind == distill.Bug })
	tasks := convert.Filter(todos, func(t Todo) bool { return t.Kind != distill.Bug && t.Kind != distill.Check })
	if len(tasks) <= fewTasks {
		return append(bugs, tasks...)
	}
	list := tasks[0]
	list.Text = fmt.Sprintf("%s, and %s from %s", list.Text, text.Count(len(tasks)-1, "more task"), list.Source)
	list.Detail = strings.Join(convert.All(tasks, func(t Todo) string {
		return strings.TrimSpace("- " + t.Text + "\n  " + strings.ReplaceAll(t.Detail, "\n", "\n  "))
	}), "\n")
	return append(bugs, list)
}

// finding masks the text again, since a plan may have been edited.
func (s *stager) finding(todo Todo, paths *knowledge.Paths) *findings.Finding {
	summary := text.OneLine(secrets.MaskDocument(todo.Source, todo.Text))
	f := &findings.Finding{
		ID: findings.ID(summary), Summary: summary, Detail: secrets.MaskDocument(todo.Source, todo.Detail), Category: "todo", Source: todo.Source,
		Parts: findings.Parts{Relevance: 0.5, Novelty: 1}, Score: 0.4,
	}
	if todo.Kind == distill.Bug {
		f.Category, f.Parts.Impact, f.Score = "bug", 1, 0.6
	}
	f.Sources = []findings.Mention{{Source: todo.Source, Line: todo.Line, Summary: summary, Digest: f.ID}}
	for _, m := range mention.Find(summary + " " + text.OneLine(f.Detail)) {
		if found := paths.Find(m.Path, todo.Source); strings.Contains(m.Path, ".") && len(found) == 1 && !isMarkdown(found[0]) {
			f.Evidence = append(f.Evidence, findings.Evidence{Kind: findings.File, Path: found[0], Text: "the summary names this file"})
		}
	}
	f.Evidence = append(convert.Unique(f.Evidence), findings.Evidence{Kind: findings.Stated, Text: "a summary of work left it open"})
	f.Record(findings.Event{Status: findings.New, At: s.Now})
	return f
}
