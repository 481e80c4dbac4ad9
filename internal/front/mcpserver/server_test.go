package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

type arguments = map[string]any

// shop is a repository with one uncommitted edit. The user's own config stays out of it.
func shop(t *testing.T) *gittest.Repo {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	repo := gittest.New(t)
	repo.Commit("Start", map[string]string{
		"AGENTS.md":   "# Rules\n\nPrices are whole cents.\n",
		"cart.py":     "def total(prices):\n    return sum(prices)\n",
		"checkout.py": "from cart import total\n\n\ndef pay(prices):\n    return total(prices)\n",
	})
	repo.Write("cart.py", "def total(prices, tax):\n    return sum(prices) * tax\n")
	return repo
}

func newServer(t *testing.T, dir string) *Server {
	t.Helper()
	server, err := New(t.Context(), dir, "test")
	if err != nil {
		t.Fatal(err)
	}
	return server
}

type client struct {
	*mcp.ClientSession
	t *testing.T
}

func connectTo(t *testing.T, transport mcp.Transport, options *mcp.ClientOptions) client {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return client{session, t}
}

func inMemory(t *testing.T, server *Server) mcp.Transport {
	t.Helper()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.protocol.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	return near
}

func connect(t *testing.T, dir string) client {
	t.Helper()
	return connectTo(t, inMemory(t, newServer(t, dir)), nil)
}

// ask gives a reply's text, which starts with "error: " if the call failed.
func (c client) ask(name string, in arguments) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: in})
	if err != nil {
		c.t.Fatal(err)
	}
	return map[bool]string{true: "error: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
}

func (c client) expect(name string, in arguments, wanted ...string) string {
	c.t.Helper()
	got := c.ask(name, in)
	for _, want := range wanted {
		if !strings.Contains(got, want) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(wanted[0], "error: ") {
			c.t.Errorf("%s %v: want %q in:\n%s", name, in, want, got)
		}
	}
	return got
}

func cursorIn(page string) string {
	_, rest, _ := strings.Cut(page[strings.LastIndexByte(page, '\n')+1:], `with cursor "`)
	return strings.TrimSuffix(rest, `".]`)
}

func (c client) allPages(name string, in arguments) []string {
	c.t.Helper()
	pages := []string{c.ask(name, in)}
	for cursor := cursorIn(pages[0]); cursor != ""; cursor = cursorIn(pages[len(pages)-1]) {
		pages = append(pages, c.ask(name, arguments{"cursor": cursor}))
	}
	return pages
}

func TestToolsAreFewSmallAndAnnotated(t *testing.T) {
	list, err := connect(t, shop(t).Dir).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(list.Tools)
	if err != nil {
		t.Fatal(err)
	}
	size := tokens.Count(string(data)) + tokens.Count(instructions)
	if t.Logf("%d tools, %d tokens with the instructions", len(list.Tools), size); len(list.Tools) > 8 || size >= 2000 {
		t.Error("want at most 8 tools, and under 2000 tokens")
	}
	for _, tool := range list.Tools {
		reads := slices.Contains([]string{"context", "standards", "search", "refs", "map", "verify"}, tool.Name)
		if reads && (!tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint) {
			t.Errorf("%s is not marked as only reading the repository", tool.Name)
		}
	}
}

func TestEachToolAnswersAndWritesNothing(t *testing.T) {
	repo := shop(t)
	before := repo.Git("status", "--porcelain", "--ignored")
	c := connect(t, repo.Dir)
	dossier := c.expect("context", nil, "stale_call", "sum(prices) * tax", "whole cents")
	c.expect("context", arguments{"paths": []string{"checkout.py"}}, "def pay")
	c.expect("standards", arguments{"paths": []string{"new.py"}}, "whole cents", "Note: \"new.py\" is not among")
	c.expect("search", arguments{"query": "pay"}, "checkout.py:", "5|    return total(prices)")
	c.expect("refs", arguments{"symbol": "total"}, "cart.py:1: function total", "checkout.py:5: [resolved call]")
	c.expect("map", nil, "def total(prices, tax)")
	comments := []arguments{
		{"path": "cart.py", "line": 9, "quote": "sum(prices)*tax", "message": "Not whole", "severity": "high"},
		{"path": "cart.py", "line": 1, "quote": "eval(prices)", "message": "Calls `round_half_up`"},
	}
	c.expect("verify", arguments{"comments": comments}, "1. moved cart.py:2; you said line 9", "2. not_found", "unknown_symbol")
	if after := repo.Git("status", "--porcelain", "--ignored"); after != before {
		t.Errorf("the checkout changed:\n%s", after)
	}

	repo.Write("cart.py", "def total(prices, tax):\n    return sum(prices) * tax\n\n\ndef twice(p):\n    return total(p, 2)\n")
	c.expect("refs", arguments{"symbol": "total"}, "cart.py:6: [resolved call]")
	snapshot := regexp.MustCompile(`for verify: (\w+)`).FindStringSubmatch(dossier)[1]
	comments[1] = arguments{"path": "checkout.py", "line": 5, "quote": "total(prices)", "message": "No tax"}
	c.expect("verify", arguments{"comments": comments, "snapshot": snapshot}, "1. stale", "2. outside_change")
}

func TestArguments(t *testing.T) {
	c := connect(t, shop(t).Dir)
	c.expect("map", arguments{"paths": "cart.py", "budget": "900", "cursor": nil, "worktree": ""}, "def total")
	c.expect("map", arguments{"paths": `["cart.py"]`}, "def total")
	c.expect("refs", nil, "error: wrong arguments", "symbol")
	c.expect("refs", arguments{"name": "total"}, `error: there is no argument "name"`, "symbol")
	c.expect("refs", arguments{"symbol": "total", "limit": "many"}, "error: wrong arguments", "limit")
	c.expect("refs", arguments{"symbol": "absent"}, "error: no definition")
	c.expect("context", arguments{"budget": 10}, "error: a budget of 10 is too small")
	c.expect("context", arguments{"base": "--output=x"}, "error: ")
	c.expect("map", arguments{"cursor": "junk"}, "error: that cursor")
	if got := c.ask("refs", arguments{"symbol": strings.Repeat("x", 100000)}); len(got) > 2*longestError {
		t.Errorf("an error of %d bytes", len(got))
	}
}

func TestStaysInItsRepository(t *testing.T) {
	repo, other := shop(t), gittest.New(t)
	other.Commit("Start", map[string]string{"private.py": "def private_plan():\n    pass\n"})
	repo.Symlink("link", other.Dir)
	outer, inner := repo.Worktree(filepath.Join(t.TempDir(), "outer"), "far"), repo.Worktree("trees/inner", "near")
	outer.Write("far.py", "def far_away():\n    pass\n")
	inner.Write("sub/near.py", "def near_by():\n    pass\n")
	// An unpacked archive can list any folder as its worktree.
	for name, content := range map[string]string{"gitdir": other.Path(".git"), "HEAD": "ref: refs/heads/planted", "commondir": "../.."} {
		repo.Write(".git/worktrees/planted/"+name, content+"\n")
	}
	c := connect(t, repo.Dir)
	for _, name := range []string{outer.Dir, "far"} {
		c.expect("map", arguments{"worktree": name}, "far_away")
	}
	c.expect("map", arguments{"worktree": "trees/inner/sub"}, "near_by")
	c.expect("map", arguments{"worktree": repo.Dir}, "def total(prices, tax)")
	for _, name := range []string{other.Dir, "..", "link", "planted", "absent"} {
		c.expect("map", arguments{"worktree": name}, "error: ", "is no worktree")
	}
	for _, name := range []string{other.Path("private.py"), "../" + filepath.Base(other.Dir) + "/private.py", "link/private.py", ".git/config"} {
		c.expect("context", arguments{"paths": name}, "error: ")
		c.expect("search", arguments{"like": name}, "error: ")
		c.expect("verify", arguments{"comments": []arguments{{"path": name, "line": 1, "quote": "def private_plan():", "message": "m"}}}, "not_found")
	}

	c = connect(t, inner.Dir)
	if err := os.Remove(inner.Path(".git")); err != nil {
		t.Fatal(err)
	}
	c.expect("map", nil, "error: ", "no longer the root")
}

// wide changes 75 files, so that every tool has more to say than a page holds.
func wide(t *testing.T) *gittest.Repo {
	repo := shop(t)
	repo.Commit("Add rules", map[string]string{"AGENTS.md": strings.Repeat("- Keep every price in whole cents, and say so in its name.\n", 900)})
	for i := range 75 {
		source := "from cart import total\n"
		for j := range 5 {
			source += fmt.Sprintf("\n\ndef order_%d_%d(prices):\n    return total(prices, %d) + %d\n", i, j, i, j)
		}
		repo.Write(fmt.Sprintf("orders/order_%d.py", i), source)
	}
	return repo
}

func TestEveryPageFits(t *testing.T) {
	c := connect(t, wide(t).Dir)
	var comments []arguments
	for i := range 600 {
		comments = append(comments, arguments{"path": fmt.Sprintf("orders/order_%d.py", i%75), "line": 90, "quote": "import total", "message": "m"})
	}
	for _, test := range []struct {
		tool  string
		in    arguments
		each  string
		count int
	}{
		{"context", arguments{}, `(?m)^\+.*def order_`, 375},
		{"standards", arguments{}, "whole cents", 900},
		{"search", arguments{"query": "order prices", "in": "orders", "limit": 375}, `def order_`, 375},
		{"refs", arguments{"symbol": "total", "limit": 1000}, "resolved call", 376},
		{"verify", arguments{"comments": comments}, `(?m)^\d+\. `, 600},
		{"map", arguments{}, "larger budget", 1},
	} {
		for _, budget := range []int{0, 1024} {
			test.in["budget"] = budget
			pages := c.allPages(test.tool, test.in)
			for i, page := range pages {
				if n := tokens.Count(changedSince + page); n >= map[int]int{0: 8000, 1024: 1024}[budget] {
					t.Errorf("%s, budget %d: page %d has %d tokens", test.tool, budget, i+1, n)
				}
			}
			if got := len(regexp.MustCompile(test.each).FindAllString(strings.Join(pages, "\n"), -1)); got != test.count {
				t.Errorf("%s, budget %d: %d pages have %q %d times, want %d; the first:\n%.900s", test.tool, budget, len(pages), test.each, got, test.count, pages[0])
			}
		}
	}
}

func TestLargeChangeOpensWithAnOverview(t *testing.T) {
	repo := wide(t)
	repo.Write("rules/AGENTS.md", "No rules hold here.\n")
	connect(t, repo.Dir).expect("context", arguments{"budget": 4000}, "rule_changed", "This is an overview", "[Page 1 of")
}

func TestCursorIsPinnedToItsSnapshot(t *testing.T) {
	repo := wide(t)
	c := connect(t, repo.Dir)
	next := arguments{"cursor": cursorIn(c.ask("refs", arguments{"symbol": "total", "limit": 1000, "budget": 1000}))}
	second := c.expect("refs", next, "[Page 2 of")
	c.expect("search", next, "error: that cursor")
	repo.Remove("orders")
	if got := c.ask("refs", next); got != changedSince+second {
		t.Errorf("after an edit, page 2 is:\n%s", got)
	}
}

func TestLaterPartsAreOfTheFirstPagesSnapshot(t *testing.T) {
	repo := wide(t)
	c := connect(t, repo.Dir)
	want := c.allPages("context", arguments{"budget": 4000})
	page := c.ask("context", arguments{"budget": 4000})
	repo.Remove("orders")
	repo.Commit("Move on", map[string]string{"cart.py": "", "checkout.py": "", "AGENTS.md": "Other rules.\n"})
	ownNames := regexp.MustCompile(`for have: #\w+|cursor "[\w-]+"`)
	content := func(page string) string { return ownNames.ReplaceAllString(page, "") }
	for i, want := range want[1:] {
		if page = c.ask("context", arguments{"cursor": cursorIn(page)}); content(page) != changedSince+content(want) {
			t.Fatalf("after the edits, page %d is:\n%s\nwant:\n%s", i+2, page, want)
		}
	}
	if len(want) <= fewParts+1 || cursorIn(page) != "" {
		t.Errorf("there are %d pages, and the last is:\n%s", len(want), page)
	}
}

func TestLaterPagesAreWrittenWhenAskedFor(t *testing.T) {
	var batches [][2]int
	a := &answer{pages: []string{"overview"}, room: 100, later: later{9, func(_ context.Context, from, to int) ([]string, error) {
		batches = append(batches, [2]int{from, to})
		return strings.Split("abcdefghi"[from:to], ""), nil
	}}}
	for i, want := range strings.Fields("overview a b c d") {
		if page, err := a.page(t.Context(), i+1); err != nil || !strings.HasPrefix(page, fmt.Sprintf("%s\n\n[Page %d of 10.", want, i+1)) {
			t.Errorf("page %d is %q, %v", i+1, page, err)
		}
	}
	if got := fmt.Sprint(batches); got != "[[0 1] [1 2] [2 4]]" {
		t.Errorf("the batches are %s", got)
	}
	if _, err := a.page(t.Context(), 11); err == nil {
		t.Error("there is a page past the last")
	}
}

func TestAnswerStoreForgetsTheLeastRecentlyUsed(t *testing.T) {
	var s answerStore
	answers := make([]*answer, 3)
	for i := range answers {
		answers[i] = &answer{pages: []string{strings.Repeat("x", keptBytes/2)}}
		s.keep(answers[i])
		s.find(answers[0].id + "-1")
	}
	for i, want := range []bool{true, false, true} {
		if found, _ := s.find(answers[i].id + "-1"); (found != nil) != want {
			t.Errorf("answer %d: kept is %v", i, !want)
		}
	}
}

func FuzzPaginate(f *testing.F) {
	f.Add("one line\n\nand 漢字 🙂", 40)
	f.Add(" ", 900)
	f.Fuzz(func(t *testing.T, piece string, times int) {
		const room = 50
		whole := strings.Repeat(strings.ToValidUTF8(piece, ""), min(max(times, 1), 4000/(len(piece)+1)+1))
		pages := paginate(whole, room)
		if got := strings.Join(pages, ""); strings.TrimSpace(got) != strings.TrimSpace(whole) {
			t.Errorf("the pages join to %q", got)
		}
		for _, page := range pages {
			if tokens.Count(page) > room || strings.ToValidUTF8(page, "") != page {
				t.Errorf("the page %q is too long or cuts a character", page)
			}
		}
	})
}

func TestProgressRises(t *testing.T) {
	seen := make(chan *mcp.ProgressNotificationParams, 100)
	c := connectTo(t, inMemory(t, newServer(t, wide(t).Dir)), &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) { seen <- request.Params },
	})
	params := &mcp.CallToolParams{Name: "map"}
	params.SetProgressToken("p")
	if _, err := c.CallTool(t.Context(), params); err != nil {
		t.Fatal(err)
	}
	for last := 0.0; last < 78; {
		report := <-seen
		if report.Progress <= last || report.Total != 78 {
			t.Fatalf("%v of %v, after %v", report.Progress, report.Total, last)
		}
		last = report.Progress
	}
}

func TestReviewPrompt(t *testing.T) {
	result, err := connect(t, shop(t).Dir).GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "review", Arguments: map[string]string{"base": "develop"}})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Messages[0].Content.(*mcp.TextContent).Text; !strings.Contains(got, `Call context with base "develop", and`) {
		t.Error(got)
	}
}

func TestRefsSaysWhatWasOnlyPartlyParsed(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", map[string]string{
		"tax.py":    "def with_tax(cents):\n    return cents\n",
		"broken.py": "from tax import with_tax\n\ndef total(:\n    return with_tax(1 2\n",
	})
	connect(t, repo.Dir).expect("refs", arguments{"symbol": "with_tax"}, "Not fully read, for a syntax error or a limit: broken.py.")
}
