package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// answerWithin is how long a question to the user stays open.
	answerWithin = 15 * time.Minute
	// mostQuestions bounds those that are open at once.
	mostQuestions = 16
	// longestQuestion bounds, in bytes, the entries that the user is shown.
	longestQuestion = 6000
	confirmation    = "confirm"
)

func init() {
	var open questions
	register(tool{
		name: "harvest",
		description: "Plan turning agents' summary files into project knowledge. Without approve it only lists lettered items. " +
			"With approve, the user is asked, and only their yes writes the items and cleans up the files.",
		writes: true, destroys: true,
	}, open.runHarvest)
}

type harvestArguments struct {
	Paths   []string `json:"paths,omitempty" jsonschema:"Files or folders; by default all summaries"`
	Approve string   `json:"approve,omitempty" jsonschema:"Such as 'A C', A-F, errors, all or 'all but C'"`
	Cleanup string   `json:"cleanup,omitempty" jsonschema:"archive (default), delete or keep"`
}

// question is a run that waits for the user's yes. It is kept here, so a reply can approve only what was shown.
type question struct {
	token   string // random, and good for one answer
	root    string
	plan    *dossier.HarvestPlan
	choice  dossier.HarvestChoice
	expires time.Time
}

// questions holds those that are open, the oldest first.
type questions struct {
	mu   sync.Mutex
	open []question
}

func (q *questions) keep(asked question) (token string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open = append(slices.Delete(q.open, 0, max(0, len(q.open)+1-mostQuestions)), asked)
	return asked.token
}

func (q *questions) take(token string) (question, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.open, func(asked question) bool { return asked.token == token })
	if i < 0 {
		return question{}, false
	}
	asked := q.open[i]
	q.open = slices.Delete(q.open, i, i+1)
	return asked, time.Now().Before(asked.expires)
}

func (q *questions) runHarvest(ctx context.Context, c *call, in harvestArguments) (reply, error) {
	if c.request.Params.RequestState != "" {
		return q.applyAnswer(ctx, c)
	}
	plan, err := c.repo.PlanHarvest(ctx, dossier.HarvestRequest{Paths: in.Paths})
	if err != nil {
		return reply{}, err
	}
	c.noteAbout(plan)
	if in.Approve == "" || len(plan.Files) == 0 {
		return say(plan.Text), nil
	}
	choice := dossier.HarvestChoice{Approve: in.Approve, Cleanup: strings.ToLower(cmp.Or(in.Cleanup, "archive"))}
	preview, err := c.repo.PreviewHarvest(ctx, dossier.HarvestRequest{Plan: plan}, choice)
	if err != nil {
		return reply{}, err
	}
	if len(preview.Entries) == 0 {
		return say(preview.Text), nil
	}
	if client := c.request.ClientCapabilities(); client == nil || client.Elicitation == nil || client.Elicitation.Form == nil && client.Elicitation.URL != nil {
		return say(preview.Text + "\nNothing was changed, since this client cannot ask the user. They can run \"dossier harvest\" in a terminal."), nil
	}
	return reply{question: &mcp.CallToolResult{
		RequestState: q.keep(question{rand.Text(), c.repo.Root(), plan, choice, time.Now().Add(answerWithin)}),
		InputRequests: mcp.InputRequestMap{confirmation: &mcp.ElicitParams{
			Message: describeHarvest(preview),
			RequestedSchema: &jsonschema.Schema{Type: "object", Required: []string{confirmation}, Properties: map[string]*jsonschema.Schema{
				confirmation: {Type: "boolean", Title: "Apply this harvest", Default: json.RawMessage("false")},
			}},
		}},
	}}, nil
}

// describeHarvest names every file that would change, and shows as many entries as fit.
func describeHarvest(preview *dossier.HarvestReport) string {
	var entries strings.Builder
	for i, entry := range preview.Entries {
		if i > 0 && entries.Len()+len(entry.Preview) > longestQuestion {
			fmt.Fprintf(&entries, "\n... (%s)\n", text.Count(len(preview.Entries)-i, "more item"))
			break
		}
		entries.WriteString("\n" + entry.Preview)
	}
	return text.Visible(preview.Text + entries.String())
}

func (q *questions) applyAnswer(ctx context.Context, c *call) (reply, error) {
	asked, open := q.take(c.request.Params.RequestState)
	if !open || asked.root != c.repo.Root() {
		return reply{}, errors.New("that question has expired or was answered already, so nothing was changed; call harvest again")
	}
	answer, _ := c.request.Params.InputResponses[confirmation].(*mcp.ElicitResult)
	if answer == nil || answer.Action != "accept" || answer.Content[confirmation] != true {
		return say("The user did not confirm, so nothing was changed."), nil
	}
	applied, err := c.repo.Harvest(ctx, dossier.HarvestRequest{Plan: asked.plan}, asked.choice)
	if err != nil {
		return reply{}, err
	}
	return say(applied.Text), nil
}
