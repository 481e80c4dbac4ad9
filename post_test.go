package dossier_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/forge/forgetest"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

const (
	pullTitle  = "Charge tax and allow refunds"
	cartBefore = "def total(prices):\n    if not prices:\n        return 0\n    return sum(prices)\n"
	cartAfter  = "def total(prices, tax):\n    return sum(prices) * tax\n"
	refunds    = `def refund(order, amount):
    order.paid -= amount
    order.refunds.append(amount)
    return order


def cancel(order):
    order.state = "cancelled"
    order.lines.clear()
    return order


def reopen(order):
    order.state = "open"
    return order
`
)

type remark = map[string]any

var (
	cents = remark{
		"path": "cart.py", "line": 2, "quote": "return sum(prices) * tax", "severity": "high", "suggestion": "return round(sum(prices) * tax)",
		"message": "The total is no longer whole cents.",
	}
	emptyCart = remark{"path": "cart.py", "line": 2, "side": "old", "quote": "if not prices:", "severity": "low", "message": "An empty cart is no longer caught."}
	overdrawn = remark{"path": "refunds.py", "line": 2, "quote": "order.paid -= amount\norder.refunds.append(amount)", "severity": "critical", "message": "A refund can exceed what was paid."}
	untested  = remark{"path": "test_refunds.py", "severity": "medium", "message": "No test covers refunds."}
	invented  = remark{"path": "cart.py", "line": 1, "quote": "eval(prices)", "severity": "critical", "message": "Runs its input."}
)

// A stage is a pull request on some forge, and a model whose next reply a test sets.
type stage struct {
	*testing.T
	files *gittest.Repo
	repo  *dossier.Repo
	to    dossier.PostRequest

	push     func()
	comments func() []*forgetest.Comment
	resolve  func(*forgetest.Comment) // as a maintainer

	model *llmtest.Server
	reply llmtest.Reply
}

func newStage(t *testing.T) *stage {
	t.Helper()
	s := &stage{T: t, files: gittest.New(t)}
	s.files.Commit("Start", map[string]string{
		"cart.py": cartBefore, "checkout.py": "from cart import total\n\n\ndef pay(prices):\n    return total(prices)\n",
	})
	s.files.Git("switch", "--quiet", "--create", "tax")
	s.files.Commit("Work", map[string]string{"cart.py": cartAfter, "refunds.py": refunds})
	s.model = llmtest.Func(t, func(llmtest.Call) llmtest.Reply { return s.reply })
	var err error
	if s.repo, err = dossier.Open(t.Context(), s.files.Dir, dossier.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.repo.Close() })
	return s
}

func onMock(t *testing.T, kind string) (*stage, *forgetest.Server) {
	t.Helper()
	s := newStage(t)
	server := forgetest.New(t, s.files)
	server.Title = pullTitle
	s.to = dossier.PostRequest{Forge: kind, URL: server.URL, Pull: forgetest.Pull, Token: forgetest.Token}
	s.push, s.comments = server.Push, func() []*forgetest.Comment { return server.Comments }
	s.resolve = func(c *forgetest.Comment) { c.Resolver = "maintainer" }
	return s, server
}

func onEachMock(t *testing.T, test func(*stage, *forgetest.Server)) {
	isolate(t)
	for _, kind := range forge.Names() {
		t.Run(kind, func(t *testing.T) { test(onMock(t, kind)) })
	}
}

func (s *stage) try(reply map[string]any) (*dossier.Review, error) {
	text, _ := json.Marshal(reply)
	s.reply = llmtest.Reply{Text: string(text)}
	req := askMock(s.model)
	req.Post = &s.to
	return s.repo.Review(s.Context(), req)
}

func saying(remarks ...remark) map[string]any {
	return map[string]any{"summary": "Adds tax and refunds.", "comments": convert.OrEmpty(remarks)}
}

func (s *stage) review(remarks ...remark) *dossier.Review {
	s.Helper()
	result, err := s.try(saying(remarks...))
	if err != nil || result.Post.Posted == s.to.DryRun {
		s.Fatalf("%+v, %v", result, err)
	}
	return result
}

func (s *stage) commit(files map[string]string) {
	s.files.Commit("More", files)
	s.push()
}

func (s *stage) prompt() string {
	calls := s.model.Calls()
	return calls[len(calls)-1].Prompt
}

func (s *stage) comment(words string) *forgetest.Comment {
	s.Helper()
	// The summary repeats the start of each comment on a line.
	all := slices.SortedStableFunc(slices.Values(s.comments()), func(a, b *forgetest.Comment) int { return convert.Bit(a.Path == "") - convert.Bit(b.Path == "") })
	i := slices.IndexFunc(all, func(c *forgetest.Comment) bool { return strings.Contains(c.Body, words) })
	if i < 0 {
		s.Fatalf("no comment says %q", words)
	}
	return all[i]
}

// expect wants exactly those comments on lines, and one summary with those words.
func (s *stage) expect(step, onLines string, summary ...string) {
	s.Helper()
	var places, summaries []string
	for _, c := range s.comments() {
		if c.Path == "" {
			summaries = append(summaries, c.Body)
		} else {
			places = append(places, fmt.Sprintf("%s:%d%s", c.Path, c.Line, map[bool]string{true: "(mended)"}[strings.HasPrefix(c.Body, "**Mended**")]))
		}
	}
	if slices.Sort(places); strings.Join(places, " ") != onLines || len(summaries) != 1 {
		s.Fatalf("%s: the comments are on %v, not on %s, with the summaries %q", step, places, onLines, summaries)
	}
	for _, words := range summary {
		if !strings.Contains(summaries[0], words) {
			s.Errorf("%s: the summary lacks %q:\n%s", step, words, summaries[0])
		}
	}
}

func (s *stage) expectPrompt(step string, has, lacks []string) {
	s.Helper()
	for _, words := range slices.Concat(has, lacks) {
		if strings.Contains(s.prompt(), words) != slices.Contains(has, words) {
			s.Errorf("%s: wrong about %q:\n%s", step, words, s.prompt())
		}
	}
}

func with(r remark, key string, value any) remark {
	changed := maps.Clone(r)
	changed[key] = value
	return changed
}

// playLife opens a pull request's review, and follows it through pushes and a rebase.
func playLife(s *stage) {
	s.review(cents, emptyCart, overdrawn, untested, invented)
	const first = "cart.py:-2 cart.py:2 refunds.py:3"
	s.expect("opened", first, "Adds tax and refunds.", "5 open remarks", "`checkout.py:5`", "No test covers refunds.")
	s.expectPrompt("opened", []string{pullTitle, "order.lines.clear()"}, nil)
	fence := map[string]string{"github": "```suggestion\n", "gitlab": "```suggestion:-0+0\n", "gitea": "```diff\n-    return sum(prices) * tax\n+"}[s.to.Forge]
	s.comment(fence + "    return round(sum(prices) * tax)\n```")

	before := s.comment("## Dossier").Body
	if again := s.review(cents); again.Outcome != "no_change" || len(s.model.Calls()) != 1 || len(again.Post.Open) != 4 || s.comment("## Dossier").Body != before {
		s.Errorf("repeated: %+v", again)
	}
	s.expect("repeated", first)

	// The push mends one remark and the alert. The model says another again, in other words.
	s.resolve(s.comment("An empty cart"))
	s.commit(map[string]string{"cart.py": "def total(prices, tax=1):\n    return round(sum(prices) * tax)\n", "refunds.py": strings.Replace(refunds, `"open"`, `"opne"`, 1)})
	typo := remark{"path": "refunds.py", "line": 14, "quote": `order.state = "opne"`, "severity": "medium", "message": "The state is misspelt."}
	pushed := s.review(typo, emptyCart, with(overdrawn, "message", "The balance goes negative."))
	const second = "cart.py:-2 cart.py:2(mended) refunds.py:14 refunds.py:3"
	s.expect("pushed", second, "3 open remarks, 2 mended, 1 resolved or dismissed", "### Mended\n\n- `checkout.py`")
	s.expectPrompt("pushed", []string{`"opne"`, "A refund can exceed"}, []string{"order.paid -= amount", "+9:", "whole cents"})
	if len(pushed.Post.Inline) != 1 || len(pushed.Post.Mended) != 2 || len(pushed.Post.Open) != 3 {
		s.Errorf("pushed: %+v", pushed.Post)
	}

	// The target moves on, and the branch is squashed onto it. No reviewed commit is left.
	s.files.Git("switch", "--quiet", "main")
	s.files.Commit("Elsewhere", map[string]string{"stock.py": "LOW = 3\n"})
	s.files.Git("merge", "--quiet", "--squash", "tax")
	s.files.Git("switch", "--quiet", "--force-create", "tax")
	s.commit(nil)
	s.files.Git("reflog", "expire", "--expire=now", "--all")
	s.files.Git("prune")
	if rebased := s.review(cents); rebased.Outcome != "no_change" || len(s.model.Calls()) != 2 {
		s.Errorf("rebased: %+v", rebased)
	}
	s.expect("rebased", second, "3 open remarks", s.files.Git("rev-parse", "HEAD")+"/refunds.py#L2")

	// A guard mends a remark without touching its lines, which only the model can tell.
	s.commit(map[string]string{
		"refunds.py":      strings.NewReplacer(`"open"`, `"opne"`, "amount):\n", "amount):\n    amount = min(amount, order.paid)\n").Replace(refunds),
		"test_refunds.py": "def test_refund():\n    assert refund(order(5), 9).paid == 0\n",
	})
	reply := saying(with(typo, "line", 15))
	reply["mended"] = []string{pushed.Post.Open[0].ID}
	if last, err := s.try(reply); err != nil || len(last.Post.Open) != 1 || last.Post.Open[0].Line != 15 {
		s.Fatalf("guarded: %+v, %v", last, err)
	}
	s.expect("guarded", "cart.py:-2 cart.py:2(mended) refunds.py:14 refunds.py:3(mended)", "1 open remark, 4 mended", "`refunds.py:15`")
	s.expectPrompt("guarded", []string{"min(amount", "test_refund"}, []string{"LOW = 3"})
}

func TestPullRequestThroughItsLife(t *testing.T) {
	onEachMock(t, func(s *stage, _ *forgetest.Server) {
		playLife(s)
		if resolver := s.comment("whole cents").Resolver; resolver != forgetest.Bot && s.to.Forge != "gitea" {
			s.Errorf("the mended thread is resolved by %q", resolver)
		}
		s.commit(map[string]string{"cart.py": "def total(prices, tax=1):\n    return sum(prices) * tax\n"})
		s.review(cents)
		s.expect("reverted", "cart.py:-2 cart.py:2 refunds.py:14 refunds.py:3(mended)", "2 open remarks")
		if resolver := s.comment("whole cents").Resolver; resolver != "" {
			s.Errorf("the thread is still resolved by %q", resolver)
		}
	})
}

func fail(w http.ResponseWriter, status int, message string) {
	http.Error(w, `{"message": "`+message+`"}`, status)
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet && r.URL.Path != "/api/graphql" }

// Whichever write a run dies at, before or after the forge has carried it out, the next one completes it.
func TestKilledRunLeavesNoDuplicate(t *testing.T) {
	onEachMock(t, func(s *stage, server *forgetest.Server) {
		for lastWrite, died := 0, true; died; lastWrite++ {
			server.Comments, died = nil, false
			writes := 0
			server.Intercept = func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
				if died = died || isWrite(r) && writes == lastWrite; died {
					fail(w, http.StatusGone, "killed")
					return
				}
				writes += convert.Bit(isWrite(r))
				serve(w)
			}
			if result, err := s.try(saying(cents, overdrawn, untested)); (err != nil) != died || len(result.Comments) != 3 {
				s.Fatalf("%+v, %v", result, err)
			}
			server.Intercept = nil
			s.review(with(cents, "message", "Fractions creep in."), overdrawn, untested)
			s.expect(fmt.Sprint("killed after write ", lastWrite), "cart.py:2 refunds.py:3", "4 open remarks")
		}
	})
}

func TestWriteWhoseAnswerIsLostIsNotRepeated(t *testing.T) {
	onEachMock(t, func(s *stage, server *forgetest.Server) {
		lost := map[string]bool{}
		server.Intercept = func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
			if !isWrite(r) || lost[r.URL.Path] || strings.HasSuffix(r.URL.Path, "bulk_publish") {
				serve(w)
				return
			}
			lost[r.URL.Path] = true
			serve(httptest.NewRecorder())
			fail(w, http.StatusBadGateway, "Server Error")
		}
		s.review(cents, overdrawn)
		s.expect("after a 502", "cart.py:2 refunds.py:3")
	})
}

func TestUnfinishedReviewOfAPersonIsNotPublished(t *testing.T) {
	isolate(t)
	for _, kind := range []string{"gitlab", "gitea"} {
		s, server := onMock(t, kind)
		draft := server.Add(forgetest.Comment{Author: forgetest.Bot, Body: "Not sure yet", Path: "cart.py", Line: 1, Pending: true})
		s.review(cents)
		if s.expect(kind, "cart.py:1", "whole cents"); !draft.Pending {
			t.Errorf("%s: the draft was published", kind)
		}
	}
}

func TestReviewThatCannotBePostedIsKept(t *testing.T) {
	isolate(t)
	s, server := onMock(t, "github")
	expectFailure := func(want string) {
		t.Helper()
		result, err := s.try(saying(cents))
		if !errors.As(err, new(*dossier.PostError)) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), forgetest.Token) {
			t.Fatalf("want %q, got %v", want, err)
		}
		if len(result.Comments) != 1 || len(result.Alerts) != 1 || len(result.Post.Open) != 1 || result.Post.Posted || len(server.Comments) > 0 {
			t.Errorf("%s: %+v, and the forge has %v", want, result, server.Comments)
		}
	}
	refuseWrites := func(refuse func(http.ResponseWriter)) {
		server.Intercept = func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
			map[bool]func(http.ResponseWriter){true: refuse, false: serve}[isWrite(r)](w)
		}
	}
	refuseWrites(func(w http.ResponseWriter) { fail(w, http.StatusForbidden, "Resource not accessible by integration") })
	expectFailure("from a fork can only read")

	refuseWrites(func(w http.ResponseWriter) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		fail(w, http.StatusForbidden, "API rate limit exceeded")
	})
	expectFailure("try again later (it asks for a pause of")

	server.Intercept = func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
		fail(w, http.StatusUnauthorized, "Bad credentials: "+forgetest.Token)
	}
	expectFailure("401")

	asked := len(s.model.Calls())
	server.Intercept = func(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) {
		if len(s.model.Calls()) > asked {
			asked++
			s.commit(map[string]string{"late.py": "LATE = 1\n"})
		}
		serve(w)
	}
	expectFailure("its head is now")

	// A job that starts late has an older commit, and lacks the new one.
	s.files.Git("reset", "--quiet", "--hard", "HEAD^")
	s.files.Git("reflog", "expire", "--expire=now", "--all")
	s.files.Git("prune")
	server.Intercept = nil
	expectFailure("git fetch origin refs/pull/7/head")
}

func TestRateLimitIsWaitedOutAndRefusedLinesGoToTheSummary(t *testing.T) {
	isolate(t)
	s, server := onMock(t, "github")
	attempts := 0
	server.Intercept = func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
		if !strings.HasSuffix(r.URL.Path, "/reviews") {
			serve(w)
		} else if attempts++; attempts == 1 {
			w.Header().Set("Retry-After", "0.01")
			fail(w, http.StatusForbidden, "You have exceeded a secondary rate limit")
		} else {
			fail(w, http.StatusUnprocessableEntity, "Line could not be resolved")
		}
	}
	s.review(cents)
	if s.expect("refused", "", "whole cents", "+    return round("); attempts != 2 {
		t.Errorf("%d attempts", attempts)
	}
}

func TestStateIsTrustedOnlyFromOurAccount(t *testing.T) {
	onEachMock(t, func(s *stage, server *forgetest.Server) {
		s.to.DryRun = true
		dry := s.review(cents).Post
		if server.Writes > 0 || len(dry.Inline) != 1 {
			s.Fatalf("the dry run made %d writes: %+v", server.Writes, dry)
		}
		copied := server.Add(forgetest.Comment{Author: forgetest.Author, Body: dry.Summary})
		server.Add(forgetest.Comment{Author: forgetest.Author, Body: dry.Inline[0].Body, Path: "cart.py", Line: 2, Resolver: "maintainer"})
		server.Add(forgetest.Comment{Author: forgetest.Bot, Body: "Another job quotes:\n```\n" + dry.Summary + "\n```"})
		s.to.DryRun = false
		if result := s.review(cents); result.Outcome != "reviewed" || len(server.Comments) != 5 || copied.Body != dry.Summary {
			s.Fatalf("%+v", result.Post)
		}
		server.Comments = server.Comments[3:]
		if s.expect("posted", "cart.py:2", "2 open remarks"); server.Comments[0].Body != dry.Inline[0].Body {
			s.Errorf("the dry run showed:\n%s\nand this was posted:\n%s", dry.Inline[0].Body, server.Comments[0].Body)
		}
	})
}

func TestDismissedRemarksStayAway(t *testing.T) {
	isolate(t)
	s, server := onMock(t, "github")
	s.review(cents, overdrawn, untested)
	s.comment("whole cents").Resolver = forgetest.Author
	deleted, summary := s.comment("A refund can"), s.comment("## Dossier")
	server.Comments = slices.DeleteFunc(server.Comments, func(c *forgetest.Comment) bool { return c == deleted })
	summary.Body = strings.ReplaceAll(strings.Replace(summary.Body, "- [ ] **medium**", "- [x] **medium**", 1), "\n", "\r\n")
	s.to.Whole = true
	for range 2 {
		result := s.review(cents, overdrawn, untested)
		s.expect("dismissed", "cart.py:2", "1 open remark, 2 resolved or dismissed, 1 resolved by the author")
		// An author cannot open a gate by resolving its remark.
		if open := result.Post.Open; result.Outcome != "reviewed" || len(open) != 1 || open[0].Path != "cart.py" {
			t.Errorf("%+v", result.Post)
		}
	}
}

func TestResolvingOneRemarkLeavesALaterOneOnItsLineOpen(t *testing.T) {
	onEachMock(t, func(s *stage, _ *forgetest.Server) {
		s.review(with(cents, "severity", "low"))
		s.resolve(s.comment("whole cents"))
		s.commit(map[string]string{"stock.py": "LOW = 3\n"})
		for range 2 {
			if open := s.review(with(cents, "message", "Overflows for big carts.")).Post.Open; len(open) != 1 || open[0].Severity != "high" {
				s.Fatalf("open: %+v", open)
			}
		}
	})
}

func TestRemarkKeepsItsCodeAndLists(t *testing.T) {
	isolate(t)
	s, _ := onMock(t, "github")
	s.review(with(overdrawn, "message", "Guard it,\n@all:\n```suggestion\nif big:\n    stop()\n```\n- one\n- two\n\n/close\n```\n/merge"))
	s.comment("Guard it, @\u2060all:\n\n```text\nif big:\n    stop()\n```\n\n- one\n\n- two\n\n\u2060/close\n\n\u2060/merge\n")
}

func TestFilesOfAFailedReviewAreReviewedAgain(t *testing.T) {
	isolate(t)
	s, _ := onMock(t, "gitlab")
	s.review(cents)
	s.commit(map[string]string{"cart.py": "def total(prices, tax):\n    return sum(prices) * tax * 1.0\n"})
	if _, err := s.try(map[string]any{"error": "http://model.internal is down"}); err == nil || strings.Contains(s.comment("## Dossier").Body, "model.internal") {
		t.Fatalf("%v:\n%s", err, s.comment("## Dossier").Body)
	}
	s.expect("failed", "cart.py:2", "INCOMPLETE", "`cart.py`: the model gave no answer")
	s.review(with(cents, "quote", "return sum(prices) * tax * 1.0"))
	s.expectPrompt("again", []string{"* 1.0"}, []string{"order.lines.clear()"})
	if s.expect("again", "cart.py:2", "2 open remarks"); strings.Contains(s.comment("## Dossier").Body, "Not reviewed") {
		t.Error(s.comment("## Dossier").Body)
	}
}

func TestAlertsArePostedBesideAModelsRemarks(t *testing.T) {
	isolate(t)
	s, _ := onMock(t, "gitea")
	postAlerts := func() {
		t.Helper()
		if d, err := s.repo.PostAlerts(t.Context(), dossier.ContextRequest{}, s.to); err != nil || !d.Post.Posted || !strings.Contains(d.Text, pullTitle) {
			t.Fatalf("%+v, %v", d, err)
		}
	}
	const secret = "ghp_" + "Zk3vQ8mW1xT5yB7nC2dF4gH6jL9pR0sU3aE5"
	s.commit(map[string]string{"keys.py": "TOKEN = \"" + secret + "\"\n"})
	postAlerts()
	s.expect("alerts", "keys.py:1", "2 open remarks", "need no model")
	s.review(cents, untested)
	s.expect("reviewed", "cart.py:2 keys.py:1", "4 open remarks")
	s.commit(map[string]string{"keys.py": "TOKEN = None  # dossier:ignore secret it is gone\n", "checkout.py": "from cart import total\n\n\n\ndef pay(prices):\n    return total(prices)\n"})
	postAlerts()
	s.expect("mended", "cart.py:2 keys.py:1(mended)", "3 open remarks, 1 mended", "No test covers", "A model last reviewed", "`keys.py:1`: dossier:ignore secret")
	s.review()
	s.expectPrompt("after the alerts", []string{"TOKEN = None"}, nil)
	if slices.ContainsFunc(s.comments(), func(c *forgetest.Comment) bool { return strings.Contains(c.Body, secret) }) {
		t.Error("the secret was posted")
	}
}

func TestSummaryFitsInAComment(t *testing.T) {
	isolate(t)
	s, _ := onMock(t, "github")
	random := rand.New(rand.NewPCG(1, 2))
	many := []remark{with(untested, "severity", "critical")}
	for i := range 120 {
		var message strings.Builder
		for range 100 {
			fmt.Fprintf(&message, "%x ", random.Uint32())
		}
		many = append(many, remark{"path": fmt.Sprintf("absent%d.py", i), "severity": "low", "message": message.String()})
	}
	s.review(many...)
	s.expect("many", "", "122 open remarks", "No test covers", "There is no room for")
	if again := s.review(); again.Outcome != "no_change" || again.Post.Open[0].Severity != "critical" {
		t.Errorf("%+v", again.Post.Open[0])
	}
}
