package findings

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func formatOne(t testing.TB) (name, content string) {
	raw, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	return Path(ID("Totals are <wrong> & low", "Tax is left out.")), string(raw)
}

func TestTheFirstFormatAndItsIDsStillHold(t *testing.T) {
	name, stored := formatOne(t)
	edited := "\ufeff// mine\r\n" + strings.NewReplacer("\n", "\r\n", `"status": "rejected",`+"\n  \"summary", `"Status": "Rejected ",`+"\r\n  \"summary").Replace(stored)
	for _, content := range []string{stored, edited} {
		f, err := Decode(name, []byte(content))
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := Encode(f); string(again) != stored {
			t.Errorf("got\n%s", again)
		}
	}
}

func TestKeysOfALaterReleaseSurviveARewrite(t *testing.T) {
	name, stored := formatOne(t)
	f, err := Decode(name, []byte(strings.Replace(stored, "{", `{"owner": {"team": "pay"},`, 1)))
	if err != nil {
		t.Fatal(err)
	}
	again, _ := Encode(f)
	if _, err := Decode(name, again); err != nil || !strings.Contains(string(again), `"team": "pay"`) {
		t.Errorf("got %v:\n%s", err, again)
	}
}

func TestAnUnreadableFileCostsOnlyItself(t *testing.T) {
	name, stored := formatOne(t)
	repo := gittest.New(t)
	repo.Write(name, stored)
	faults := map[string]string{
		"later release": `{"format": 3, "status": {}}`, "merge conflict": "{\n<<<<<<< HEAD\n", "damaged": stored[:50], "unknown status": `{"status": "maybe"}`,
	}
	for cause, content := range faults {
		repo.Write(Path(ID(cause)), content)
	}
	q, err := Load(repo.Dir)
	if err != nil || len(q.All) != 1 {
		t.Fatalf("got %v, %v", q, err)
	}
	for cause := range faults {
		if _, err := q.Find(ID(cause)); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), ID(cause)) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestFind(t *testing.T) {
	q := &Queue{All: []*Finding{{ID: "F-abcd00000001", Sources: []Mention{{StatedID: "SEC-7"}}}, {ID: "F-abcd11111111"}}}
	for name, want := range map[string]string{"f-ABCD0": "F-abcd00000001", "abcd1": "F-abcd11111111", "sec-7": "F-abcd00000001", "abcd": "fits 2", "F-a": "no finding", "": "no finding"} {
		if f, err := q.Find(name); err != nil && !strings.Contains(err.Error(), want) || err == nil && f.ID != want {
			t.Errorf("%q: got %v, %v", name, f, err)
		}
	}
}

func TestOnlyAFixOnTheDefaultBranchShips(t *testing.T) {
	repo := gittest.New(t)
	q := &Queue{changed: map[*Finding]bool{}}
	for _, name := range strings.Fields("a b c mentioned reverted branch") {
		q.Add(&Finding{ID: ID(name), Summary: name, Status: New})
	}
	repo.Commit("Mend totals\n\nFixes "+ID("a"), nil)
	repo.Commit("closes: "+strings.ToUpper(ID("b"))+", and "+ID("c")+"; see also "+ID("mentioned"), nil)
	repo.Commit(`Revert "Fixes `+ID("reverted")+`"`, nil)
	repo.Git("checkout", "-q", "-b", "topic")
	repo.Commit("Fixes "+ID("branch"), nil)
	ship := func() (names string) {
		shipped, err := q.Ship(t.Context(), repo.Open())
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range shipped {
			names += f.Summary
		}
		return names
	}
	if got := ship(); got != "abc" {
		t.Errorf("shipped %q", got)
	}
	q.All[0].Record(Event{Status: Open})
	if got := ship(); got != "" || q.All[0].Status != Open {
		t.Errorf("a finding that was opened again is %s, and %q shipped", q.All[0].Status, got)
	}
}

func TestExperienceFadesByHalfInThirtyDays(t *testing.T) {
	then := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	q := &Queue{All: []*Finding{{Category: "style", Source: "a"}, {Category: "security", Source: "b"}, {Category: "docs", Source: "c", Status: New}}}
	q.All[0].Record(Event{Status: Rejected, At: then})
	q.All[1].Record(Event{Status: Shipped, At: then})
	for _, test := range []struct {
		category string
		days     int
		want     float64
	}{{"style", 0, -0.03}, {"style", 30, -0.015}, {"security", 60, 0.0075}, {"security", 100, 0}, {"docs", 0, 0}} {
		if got := Recall(q.Patterns(), then.AddDate(0, 0, test.days)).Nudge(&Finding{Category: test.category}); math.Abs(got-test.want) > 1e-9 {
			t.Errorf("%+v: got %g", test, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	name, stored := formatOne(f)
	f.Add(stored)
	f.Add(`{"status": "new", "x": 1, "evidence": null}`)
	f.Fuzz(func(t *testing.T, content string) {
		found, err := Decode(name, []byte(content))
		if err != nil {
			return
		}
		written, err := Encode(found)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Decode(name, written); err != nil || again.Status != found.Status || len(again.History) != len(found.History) {
			t.Errorf("%v:\n%s", err, written)
		}
	})
}
