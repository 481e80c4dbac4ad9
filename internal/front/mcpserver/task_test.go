package mcpserver

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAnOutlineAndCodeByName(t *testing.T) {
	c := connect(t, shop(t).Dir)
	c.expect("map", arguments{"outline": "checkout.py"}, "def pay(prices)", "cart")
	c.expect("map", arguments{"read": []string{"total", "checkout.py:1-1", "checkout.py:5"}},
		"cart.py:1-2 total\n1|def total(prices, tax):\n2|    return sum(prices) * tax", "checkout.py:1-1\n1|from cart", "checkout.py:4-5\n4|def pay")
	c.expect("map", arguments{"read": "absent"}, "error: no definition")
	c.expect("map", arguments{"read": []string{"absent", "total"}}, "no definition", "def total")
	c.expect("map", arguments{"read": "cart.py:40-50"}, "error: ", "has only 2 lines")
	c.expect("map", arguments{"read": "../cart.py:1-2"}, "error: ")
	c.expect("map", arguments{"read": "total", "outline": "cart.py"}, "error: give one of")
}

func TestWhatACallerHasIsNotSentAgain(t *testing.T) {
	repo := shop(t)
	c, task := connect(t, repo.Dir), "The total of prices is wrong"
	first := c.expect("context", arguments{"task": task}, "def total", "def pay", "whole cents")
	name := regexp.MustCompile(`for have: (#\w+)`).FindStringSubmatch(first)[1]
	lacks := func(reply string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if strings.Contains(reply, part) {
				t.Errorf("%q is sent again in:\n%s", part, reply)
			}
		}
	}
	lacks(c.expect("context", arguments{"task": task, "have": []string{"AGENTS.md", "cart.py:1-2"}}, "def pay", "have already"), "whole cents", "def total")
	lacks(c.expect("context", arguments{"have": name}, "stale_call", "+2:     return sum(prices) * tax"), "whole cents", "def pay")

	repo.Write("checkout.py", "from cart import total\n\n\ndef pay(prices):\n    return total(prices, 1.2)\n")
	lacks(c.expect("context", arguments{"task": task, "have": name}, "total(prices, 1.2)"), "def total")
	c.expect("context", arguments{"task": task}, "def total", "whole cents")
	c.expect("context", arguments{"task": task, "have": "#gone"}, "def total", "no longer known")
	c.expect("context", arguments{"task": task, "have": "absent.py"}, "error: have: ")
}

func TestCallsThatArriveTogetherIndexOnce(t *testing.T) {
	repo := shop(t)
	for i := range 200 {
		repo.Write(fmt.Sprintf("parts/p%d.py", i), fmt.Sprintf("def part%d():\n    return %[1]d\n", i))
	}
	var reporting sync.Map
	c := connectTo(t, inMemory(t, newServer(t, repo.Dir)), &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			reporting.Store(request.Params.ProgressToken, true)
		},
	})
	var calls sync.WaitGroup
	for i := range 4 {
		calls.Go(func() {
			params := &mcp.CallToolParams{Name: "refs", Arguments: arguments{"symbol": "part7"}, Meta: mcp.Meta{"progressToken": fmt.Sprint(i)}}
			if result, err := c.CallTool(t.Context(), params); err != nil || result.IsError {
				t.Errorf("call %d: %v, %v", i, result, err)
			}
		})
	}
	calls.Wait()
	c.Close() // which waits for the handlers
	indexers := 0
	for range reporting.Range {
		indexers++
	}
	if indexers != 1 {
		t.Errorf("%d calls parsed files", indexers)
	}
}
