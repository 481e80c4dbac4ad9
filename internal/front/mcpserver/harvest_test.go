package mcpserver

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const summary = "# Session summary\n\n## Prices\n\nWe chose whole cents in `cart.py` because floats drift.\n"

func TestHarvestAppliesOnlyOnTheUsersYes(t *testing.T) {
	repo := shop(t)
	repo.Write("SESSION-prices.md", summary)
	before := repo.Git("status", "--porcelain", "--ignored")
	unchanged := func() {
		t.Helper()
		if now := repo.Git("status", "--porcelain", "--ignored"); now != before {
			t.Fatalf("files changed:\n%s", now)
		}
	}
	approve := arguments{"approve": "all"}
	mute := connect(t, repo.Dir)
	mute.expect("harvest", nil, "[A] Concept: Prices")
	mute.expect("harvest", approve, "cannot ask the user")
	unchanged()

	var answer mcp.ElicitResult
	meanwhile := func() {}
	c := connectTo(t, inMemory(t, newServer(t, repo.Dir)), &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if message := request.Params.Message; !strings.Contains(message, "floats drift") || !strings.Contains(message, "Archive: SESSION-prices.md") {
				t.Errorf("the user is asked only:\n%s", message)
			}
			meanwhile()
			return &answer, nil
		},
	})
	for _, answer = range []mcp.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: arguments{"confirm": false}}} {
		c.expect("harvest", approve, "did not confirm")
		unchanged()
	}

	answer = mcp.ElicitResult{Action: "accept", Content: arguments{"confirm": true}}
	unasked, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "harvest", Arguments: approve, RequestState: "made-up", InputResponses: mcp.InputResponseMap{"confirm": &answer}})
	if err != nil || !unasked.IsError {
		t.Errorf("an answer to no question gives %+v, %v", unasked, err)
	}
	meanwhile = func() { repo.Write("SESSION-prices.md", summary+"\nIt goes on.\n") }
	c.expect("harvest", approve, "error: SESSION-prices.md has changed")
	unchanged()

	meanwhile = func() {}
	c.expect("harvest", approve, "Harvested 1 item", "Archived: SESSION-prices.md")
	c.expect("context", nil, "floats drift")
}
