package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	draftAdvice = "<!-- Edit the entries, and keep the line above each. To leave one out, delete its text. -->\n"
	draftMarker = "<!-- item "
)

// edit opens the entries in the user's editor. If the result cannot be used, they can mend it.
func (d *dialogue) edit(ctx context.Context, preview *dossier.HarvestReport) (*dossier.HarvestReport, error) {
	draft, ids := draftAdvice, []string{}
	for _, item := range d.req.Plan.Items {
		if i := slices.IndexFunc(preview.Entries, func(e dossier.HarvestEntry) bool { return e.ID == item.ID }); i >= 0 {
			draft += fmt.Sprintf("\n%s%s → %s -->\n%s\n", draftMarker, item.ID, preview.Entries[i].Path, cmp.Or(d.choice.Edits[item.ID], item.Text))
			ids = append(ids, item.ID)
		}
	}
	for before := d.choice.Edits; ; d.choice.Edits = before {
		var err error
		if draft, err = d.runEditor(ctx, draft); err != nil {
			d.say("%v\n", err)
			return preview, ctx.Err()
		}
		if d.choice.Edits, err = readDraft(draft, ids, before); err == nil {
			edited, previewErr := d.preview(ctx)
			if err = previewErr; !errors.Is(err, dossier.ErrUsage) {
				return edited, err
			}
		}
		d.say("%v\n", err)
		if answer, err := d.pick(ctx, "Edit again, or drop these edits? [edit/drop]:", []string{"edit", "e", ""}, []string{"drop", "d"}); answer != "edit" {
			d.choice.Edits = before
			return preview, err
		}
	}
}

// readDraft gives the text of each item, over that of earlier edits. One whose line is gone is left out.
func readDraft(draft string, ids []string, earlier map[string]string) (map[string]string, error) {
	edits, id := map[string]string{}, ""
	for line := range strings.Lines(draft) {
		if rest, found := strings.CutPrefix(line, draftMarker); found {
			if id, _, _ = strings.Cut(rest, " "); !slices.Contains(ids, id) {
				return nil, fmt.Errorf("%q is not one of the items; put the line above it back as it was", id)
			}
		} else if id != "" {
			edits[id] += line
		} else if line != draftAdvice && strings.TrimSpace(line) != "" {
			return nil, errors.New("there is text above the first item's line; move it below, or put that line back")
		}
	}
	all := map[string]string{}
	maps.Copy(all, earlier)
	for _, id := range ids {
		all[id] = strings.TrimSpace(edits[id])
	}
	return all, nil
}

func (d *dialogue) runEditor(ctx context.Context, draft string) (string, error) {
	file, err := os.CreateTemp("", "dossier-harvest-*.md")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if _, err = file.WriteString(draft); errors.Join(err, file.Close()) != nil {
		return "", fmt.Errorf("%s cannot be written; make room there, or set TMPDIR", file.Name())
	}
	// The setting is a command line, as git takes it; the file's name is an argument and never part of it.
	editor := cmp.Or(os.Getenv("EDITOR"), os.Getenv("VISUAL"))
	command := exec.CommandContext(ctx, "sh", "-c", cmp.Or(editor, "vi")+` "$@"`, "editor", file.Name())
	if runtime.GOOS == "windows" {
		words := commandWords(cmp.Or(strings.TrimSpace(editor), "notepad"))
		command = exec.CommandContext(ctx, words[0], append(words[1:], file.Name())...)
	}
	command.Stdout, command.Stderr = d.Out, d.Err
	if terminal, ok := d.In.(*os.File); ok {
		command.Stdin = terminal
	}
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("the editor failed (%w), so nothing was edited; set EDITOR to one that waits, such as 'code --wait'", err)
	}
	raw, err := os.ReadFile(file.Name())
	edited, isText := text.Decode(raw)
	if err == nil && !isText {
		err = errors.New("the editor did not save text, so nothing was edited")
	}
	return edited, err
}

var commandWord = text.Pattern(`"[^"]*"|'[^']*'|\S+`)

// commandWords splits a command line where there is no shell to do it. Quotes keep "C:\Program Files" in one piece.
func commandWords(line string) []string {
	return convert.All(commandWord().FindAllString(line, -1), func(word string) string { return strings.Trim(word, `"'`) })
}
