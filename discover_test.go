package dossier_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

const auditOfShop = `findings:
  - {id: tax, title: Cart.total adds the tax twice}
  - {id: stock, title: reserve_stock never releases a reservation}
  - {id: vague, title: Buyers pay more than they were told}
`

func shopWithAudit(t *testing.T) (*gittest.Repo, *dossier.Repo) {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	checkout := gittest.New(t)
	checkout.Commit("Start", map[string]string{
		"cart.py":    "class Cart:\n    def total(self, tax):\n        password = \"x7Gq2LmPz94w\"\n        return self.net * (1 + tax) * (1 + tax)\n",
		"stock.py":   "def reserve_stock(order):\n    held.append(order)\n",
		"ship.py":    "def postage(parcel):\n    return parcel.weight * 3\n",
		"audit.yaml": auditOfShop,
	})
	repo, err := dossier.Open(t.Context(), checkout.Dir, dossier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return checkout, repo
}

func discoverIn(t *testing.T, repo *dossier.Repo, req dossier.DiscoverRequest) *dossier.Discovery {
	t.Helper()
	req.NoModel = req.LLM.URL == ""
	found, err := repo.Discover(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func statedAs(t *testing.T, list []dossier.Finding, id string) dossier.Finding {
	t.Helper()
	i := slices.IndexFunc(list, func(f dossier.Finding) bool {
		return slices.ContainsFunc(f.Sources, func(s dossier.FindingSource) bool { return s.StatedID == id })
	})
	if i < 0 {
		t.Fatalf("no finding %q in %+v", id, list)
	}
	return list[i]
}

// analyst answers the health check, and each question with the same verdict for the findings in it.
func analyst(t *testing.T, verdict func(prompt, summary string, ids []string) string) (*llmtest.Server, dossier.DoctorRequest) {
	server := llmtest.Func(t, func(call llmtest.Call) llmtest.Reply {
		var question struct {
			Findings []struct{ ID, Summary string }
		}
		if at := strings.Index(call.Prompt, "{\n \"f"); at < 0 || json.NewDecoder(strings.NewReader(call.Prompt[at:])).Decode(&question) != nil {
			return llmtest.Reply{Text: `{"ok": true}`}
		}
		var ids, verdicts []string
		for _, f := range question.Findings {
			ids = append(ids, f.ID)
		}
		for _, f := range question.Findings {
			verdicts = append(verdicts, fmt.Sprintf(`{"id": %q, "novelty": 1, "impact": 0.5, %s}`, f.ID, verdict(call.Prompt, f.Summary, ids)))
		}
		return llmtest.Reply{Text: `{"findings": [` + strings.Join(verdicts, ",") + `]}`}
	})
	return server, dossier.DoctorRequest{LLM: dossier.LLM{URL: server.URL, APIKey: llmtest.Key, Model: "m"}}
}

func TestAModelWeighsFindingsTogetherAndMustCiteRealCode(t *testing.T) {
	_, repo := shopWithAudit(t)
	server, model := analyst(t, func(_, summary string, _ []string) string {
		if strings.Contains(summary, "Buyers") {
			return `"relevance": 1, "citations": [{"path": "cart.py", "line": 3, "quote": "overcharge(buyer)"},
				{"path": "audit.yaml", "line": 4, "quote": "Buyers pay more than they were told"}]`
		}
		return `"relevance": 0.9, "citations": [{"path": "cart.py", "line": 9, "quote": "self.net * (1 + tax)"}]`
	})
	req := dossier.DiscoverRequest{Sources: []string{"audit.yaml"}, DoctorRequest: model}
	found := discoverIn(t, repo, req)
	if tax := statedAs(t, found.Findings, "tax"); tax.Parts.Relevance != 0.9 || tax.Parts.Strategy != "graph_of_thoughts" || tax.Evidence[0].Place() != "cart.py:4" {
		t.Errorf("got %+v", tax)
	}
	if vague := statedAs(t, found.Below, "vague"); len(vague.Evidence) > 0 || !strings.Contains(fmt.Sprint(found.Notes), "discarded 2 citations") {
		t.Errorf("got %+v and the notes %q", vague, found.Notes)
	}
	calls := server.Calls()
	if len(calls) != 1+3 || !strings.Contains(calls[2].Prompt, `has no line \"overcharge(buyer)\"`) || strings.Contains(fmt.Sprint(calls), "x7Gq2LmPz94w") {
		t.Errorf("want a health check and three rounds, without the secret; got %q", calls)
	}
	if discoverIn(t, repo, req); strings.Contains(fmt.Sprint(server.Calls()[len(calls):]), "tax twice") {
		t.Error("a queued finding was judged again")
	}
}

func TestWithAFocusEachFindingIsVerifiedAlone(t *testing.T) {
	_, repo := shopWithAudit(t)
	server, model := analyst(t, func(prompt, _ string, _ []string) string {
		if !strings.Contains(prompt, "parcel.weight") {
			return `"relevance": 0.9, "need": ["postage"]`
		}
		return `"relevance": 0.8, "citations": [{"path": "ship.py", "line": 2, "quote": "return parcel.weight * 3"}]`
	})
	found := discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"audit.yaml"}, Focus: "cart.py", DoctorRequest: model})
	if len(found.Findings) != 1 || found.Findings[0].Parts.Relevance != 0.8 || found.Strategy != "verified_reasoning" {
		t.Errorf("got %+v", found)
	}
	if calls := server.Calls(); len(calls) != 1+2 || strings.Contains(fmt.Sprint(calls), "reserve_stock") {
		t.Errorf("got %q", calls)
	}
}

func TestAModelCanMergeWhatWordsCannot(t *testing.T) {
	_, repo := shopWithAudit(t)
	tax := statedAs(t, discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"audit.yaml"}, DryRun: true}).Findings, "tax")
	_, model := analyst(t, func(_, summary string, _ []string) string {
		if strings.Contains(summary, "Buyers") {
			return `"relevance": 0.2, "relations": [{"kind": "duplicates", "id": "` + tax.ID + `"}]`
		}
		return `"relevance": 0.9`
	})
	found := discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"audit.yaml"}, DoctorRequest: model})
	if merged := statedAs(t, found.Findings, "vague"); merged.ID != tax.ID || len(found.Below) > 0 {
		t.Errorf("got %+v", merged)
	}
}

func TestAModelThatFailsCostsOnlyItsJudgement(t *testing.T) {
	_, repo := shopWithAudit(t)
	server := llmtest.New(t, llmtest.Reply{Text: `{"ok": true}`}, llmtest.Reply{Status: 400, Text: "no credit"})
	found := discoverIn(t, repo, dossier.DiscoverRequest{
		Sources: []string{"audit.yaml"}, DoctorRequest: dossier.DoctorRequest{LLM: dossier.LLM{URL: server.URL, APIKey: llmtest.Key, Model: "m"}},
	})
	if len(found.Findings) != 2 || !strings.Contains(fmt.Sprint(found.Notes), "3 findings scored without the model") {
		t.Errorf("got %d findings and the notes %q", len(found.Findings), found.Notes)
	}
}

func TestAScoreIsTheSumOfItsPartsAndChurnAddsATenth(t *testing.T) {
	checkout, repo := shopWithAudit(t)
	checkout.Commit("Hold longer", map[string]string{"stock.py": "def reserve_stock(order):\n    held.insert(0, order)\n"})
	found := discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"audit.yaml"}})
	if statedAs(t, found.Findings, "stock").Parts.Churn != 0.1 || statedAs(t, found.Findings, "tax").Parts.Churn != 0 {
		t.Errorf("got %+v", found.Findings)
	}
	for _, f := range append(found.Findings, found.Below...) {
		if p := f.Parts; math.Abs(0.6*p.Relevance+0.1*p.Novelty+0.2*p.Impact+p.Churn+p.Experience-f.Score) > 0.001 {
			t.Errorf("%+v does not make %g", p, f.Score)
		}
	}
}

func TestRunsAndDecisionsAtOnceLoseNothing(t *testing.T) {
	checkout, repo := shopWithAudit(t)
	discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"audit.yaml"}})
	const runs = 4
	var all sync.WaitGroup
	for i := range runs {
		source := fmt.Sprintf("copy%d.yaml", i)
		checkout.Write(source, auditOfShop)
		all.Go(func() {
			_, err := repo.Discover(t.Context(), dossier.DiscoverRequest{Sources: []string{source}, DoctorRequest: dossier.DoctorRequest{NoModel: true}})
			if err == nil {
				_, err = repo.Decide(t.Context(), dossier.Decision{IDs: []string{"tax"}, Status: "open", Reason: source})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	queue, err := repo.Findings(t.Context(), dossier.FindingsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	if tax := statedAs(t, queue.Findings, "tax"); len(tax.Sources) != 1+runs || len(tax.History) != 1+runs || tax.Status != "open" {
		t.Errorf("got %+v", tax)
	}
}

func TestTheDiscoveryPageKeepsSourcesTextAsText(t *testing.T) {
	checkout, repo := shopWithAudit(t)
	for i := range 3 {
		checkout.Commit("Both", map[string]string{"a<b>.py": fmt.Sprintf("x = %d\n", i), "c.py": fmt.Sprintf("y = %d\n", i)})
	}
	checkout.Write("page.json", `[{"title": "Cart.total <script>alert(1)</script>", "description": "<img src=x>", "url": "javascript:alert(1)"}]`)
	var page strings.Builder
	if err := discoverIn(t, repo, dossier.DiscoverRequest{Sources: []string{"page.json"}}).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for want, parts := range map[bool][]string{
		true:  {"&lt;script&gt;", `class="tile"`, `<path class="hidden"`, "a&lt;b&gt;.py"},
		false: {"<script", "<img", "javascript:", "a<b>", "NaN", "ZgotmplZ"},
	} {
		for _, part := range parts {
			if strings.Contains(page.String(), part) != want {
				t.Errorf("the page holds %q: %t", part, !want)
			}
		}
	}
}
