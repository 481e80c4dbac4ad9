package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// errCancelled ends the dialogue before anything is written.
var errCancelled = errors.New("cancelled")

// dialogue asks a person for each approval. Nothing is written until the last is given.
type dialogue struct {
	*app
	repo   *dossier.Repo
	req    dossier.HarvestRequest
	choice dossier.HarvestChoice // what flags have not settled is asked
	input  *bufio.Reader
}

func (d *dialogue) run(ctx context.Context) error {
	plan, err := d.repo.PlanHarvest(ctx, d.req)
	if err == nil && plan.Interrupted {
		// An empty run rolls back, or waits for a run that is still alive.
		nothing := &dossier.HarvestPlan{Schema: dossier.Schema, Files: []dossier.HarvestFile{}}
		if _, err = d.repo.Harvest(ctx, dossier.HarvestRequest{Plan: nothing}, dossier.HarvestChoice{Approve: "none", Cleanup: "keep"}); err == nil {
			plan, err = d.repo.PlanHarvest(ctx, d.req)
		}
	}
	if err != nil {
		return err
	}
	d.noteAbout(plan)
	if d.say("%s", plan.Text); len(plan.Files) == 0 {
		return nil
	}
	d.req = dossier.HarvestRequest{Plan: plan}
	preview, err := d.approve(ctx)
	if err == nil {
		preview, err = d.confirmEntries(ctx, preview)
	}
	if err == nil {
		err = d.chooseCleanup(ctx, preview)
	}
	if errors.Is(err, errCancelled) {
		d.say("Cancelled. Nothing was changed.\n")
		return nil
	} else if err != nil {
		return err
	}
	d.say("\n")
	return d.applyHarvest(ctx, d.repo, d.req, d.choice)
}

func (d *dialogue) say(format string, args ...any) {
	_, _ = io.WriteString(d.Out, text.Visible(fmt.Sprintf(format, args...))) // a terminal that is gone gives no answer either
}

func (d *dialogue) heading(title string) {
	rule := strings.Repeat("━", 60)
	d.say("\n%s\n%s\n%s\n", rule, title, rule)
}

// ask gives a line in lower case. "cancel" and the end of input cancel at any question.
func (d *dialogue) ask(ctx context.Context, prompt string) (string, error) {
	d.say("%s ", prompt)
	answers := make(chan string, 1)
	go func() {
		line, err := d.input.ReadString('\n')
		if err != nil {
			line = "cancel"
		}
		answers <- strings.ToLower(strings.Trim(line, " \t\r\n'\""))
	}()
	select {
	case <-ctx.Done():
		d.say("\n")
		return "", ctx.Err()
	case answer := <-answers:
		if answer == "cancel" {
			return "", errCancelled
		}
		return answer, nil
	}
}

// pick asks until the answer is one of the options' spellings, and gives that option's first.
func (d *dialogue) pick(ctx context.Context, prompt string, options ...[]string) (string, error) {
	for {
		answer, err := d.ask(ctx, prompt)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(options, func(spellings []string) bool { return slices.Contains(spellings, answer) }); i >= 0 {
			return options[i][0], nil
		}
	}
}

func (d *dialogue) preview(ctx context.Context) (*dossier.HarvestReport, error) {
	choice := d.choice
	choice.Cleanup = cmp.Or(choice.Cleanup, "archive")
	return d.repo.PreviewHarvest(ctx, d.req, choice)
}

func (d *dialogue) approve(ctx context.Context) (*dossier.HarvestReport, error) {
	if d.choice.Approve != "" {
		return d.preview(ctx)
	}
	var offered []string
	for _, item := range d.req.Plan.Items {
		if item.Skip == "" && slices.ContainsFunc(d.req.Plan.Files, func(f dossier.HarvestFile) bool { return f.Path == item.Source && (f.Named || f.Certainty == "likely") }) {
			offered = append(offered, item.ID)
		}
	}
	const longest = 100
	d.say(`
Quick options:
- Type 'A B C' - Approve specific items; the best have the first letters
- Type 'A-F', 'errors', a file's name or 'all but C' - Approve many at once
- Type 'all' - Approve all ✓ items (%s)
- Type 'none' - Skip harvesting, then choose what becomes of the files
- Type 'cancel' - Keep files, don't harvest

`, text.Clip(cmp.Or(strings.Join(offered, " "), "there are none"), longest))
	for {
		var err error
		if d.choice.Approve, err = d.ask(ctx, "Approve:"); err != nil {
			return nil, err
		}
		preview, err := d.preview(ctx)
		if !errors.Is(err, dossier.ErrUsage) {
			return preview, err
		}
		d.say("%v\n", err)
	}
}

func (d *dialogue) confirmEntries(ctx context.Context, preview *dossier.HarvestReport) (*dossier.HarvestReport, error) {
	const shownAtFirst = 3
	for shown := shownAtFirst; len(preview.Entries) > 0; {
		d.heading("Extraction Preview")
		d.say("%s\n", previews(preview.Entries[:min(shown, len(preview.Entries))]))
		prompt := "Approve extraction? [y/n/edit]:"
		if more := len(preview.Entries) - shown; more > 0 {
			d.say("... (%s)\n\n", text.Count(more, "more item"))
			prompt = "Approve extraction, or show all first? [y/n/edit/show]:"
		}
		answer, err := d.pick(ctx, prompt, []string{"y", "yes"}, []string{"n", "no"}, []string{"edit", "e"}, []string{"show", "s", "all", "show all"})
		switch {
		case err != nil || answer == "y":
			return preview, err
		case answer == "n":
			return nil, errCancelled
		case answer == "show":
			shown = len(preview.Entries)
		default:
			if preview, err = d.edit(ctx, preview); err != nil {
				return nil, err
			}
		}
	}
	return preview, nil
}

func (d *dialogue) chooseCleanup(ctx context.Context, preview *dossier.HarvestReport) (err error) {
	lists := map[bool]string{}
	for _, source := range preview.Sources {
		lists[source.Harvested] += fmt.Sprintf("  %s (%s)\n", text.OneLine(source.Path), text.Size(source.Size))
	}
	if len(preview.Sources) == 0 {
		return errCancelled
	}
	d.heading("Cleanup: Source Files")
	if lists[true] != "" {
		d.say("\nHarvested from:\n%s", lists[true])
	}
	if lists[false] != "" {
		d.say("\nSkipped (nothing harvested):\n%s", lists[false])
	}
	for _, note := range preview.Notes {
		d.say("\nNote: %s\n", text.OneLine(note))
	}
	if d.choice.Cleanup == "" {
		d.say(`
How should we handle these source files?

  1. Archive (safe) - move to .tmp/archive/harvested/, under today's date
  2. Delete - remove from the working tree; a copy stays for "dossier harvest undo"
  3. Keep - leave source files in place

`)
		if d.choice.Cleanup, err = d.pick(ctx, "Choose [1/2/3] (default: 1):", []string{"archive", "1", ""}, []string{"delete", "2"}, []string{"keep", "3"}); err != nil {
			return err
		}
	}
	if lists[false] == "" || d.choice.Cleanup == "keep" || d.choice.Unharvested {
		return nil
	}
	d.say("\nNothing was harvested from:\n%s", lists[false])
	answer, err := d.pick(ctx, "Also "+d.choice.Cleanup+" these? [y/N]:", []string{"y", "yes"}, []string{"n", "no", ""})
	d.choice.Unharvested = answer == "y"
	return err
}
