package claimgraph

import (
	"fmt"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want Verdict
	}{
		{"The importer panics on a blank sheet", "An empty sheet crashes the importer", Same},
		{"Invoices are not validated", "Invoice validation is missing", Same},
		{"readSheet leaks handles", "writeSheet leaks handles", Different},
		{"The importer crashes on a large sheet", "The importer hangs on a large sheet", Different},
		{"The importer rejects sheets over 5 MB", "The importer rejects sheets over 50 MB", Different},
		{"The invoice page lacks a footer", "The invoice page lacks a logo", Different},
		{"sheets: importer, wrap errors", "sheets: importer, error on a nil reader", Different},
		{"The importer is thread safe", "The importer is not thread safe", Opposed},
		{"The importer honours the locale", "The importer does not honour the locale", Opposed},
		{"The importer works on Windows", "The importer does not work on Windows", Opposed},
		{"The batch size is too small", "The batch size is too big", Opposed},
		{"导入空表格时程序崩溃", "导入空表格时程序崩溃了", Same},
	} {
		a, b := NewStatement(test.a, "", nil), NewStatement(test.b, "", nil)
		if got, back := Compare(a, b), Compare(b, a); got.Verdict != test.want || got != back {
			t.Errorf("%q and %q: got %+v and %+v, want %d", test.a, test.b, got, back, test.want)
		}
	}
}

func TestOneTitleForDifferentThings(t *testing.T) {
	for _, pair := range [][2]*Statement{
		{NewStatement("Unchecked error", "", []string{"a/x.go"}), NewStatement("Unchecked error", "", []string{"b/y.go"})},
		{NewStatement("High memory use", "The decoder keeps every frame of a film.", nil), NewStatement("High memory use", "Prepared statements pile up in the pool.", nil)},
	} {
		if Compare(pair[0], pair[1]).Verdict != Different {
			t.Errorf("merged %+v", pair)
		}
	}
}

func TestTheIndexFindsOneAmongManyAlike(t *testing.T) {
	var index Index
	index.Add(NewStatement("The importer crashes on a ledger with footnotes", "", nil))
	for i := range 3 * mostVisits {
		index.Add(NewStatement(fmt.Sprintf("The importer crashes on sheet %d", i), "", nil))
	}
	if match := index.Match(NewStatement("Footnotes in a ledger make the importer panic", "", nil)); match.Same != 0 {
		t.Errorf("got %+v", match)
	}
}

func TestCheck(t *testing.T) {
	nodes := []string{6: "test", 7: "test", 8: "requirement"}
	edges := []Edge{
		{0, 1, "requires", false}, {1, 2, "implies", false}, {2, 0, "requires", false}, {2, 3, "requires", false},
		{4, 5, "requires", false}, {5, 4, "requires", false}, {4, 3, "requires", false}, {3, 3, "requires", false},
		{8, 3, Contradicts, false}, {3, 8, Contradicts, true}, {6, 0, "tests", false},
	}
	if got, want := fmt.Sprint(Check(nodes, edges)), "{[{3 8 contradicts false}] [[0 1 2] [4 5]] [7]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("fix(a): `b::c` doesn't re-read x/y.go, 1,5", "[a] un-tested: b_c() #3 é")
	f.Fuzz(func(t *testing.T, one, other string) {
		a, b := NewStatement(one, other, nil), NewStatement(other, "", []string{one})
		if got := Compare(a, b); !(got.Similarity >= 0 && got.Similarity <= 1.0001) || got.Verdict != Compare(b, a).Verdict || Compare(a, a).Verdict == Opposed {
			t.Errorf("got %+v and %+v", got, Compare(b, a))
		}
	})
}

func TestNamesAreCutIntoTheirParts(t *testing.T) {
	if got := strings.Join(tokens("HttpOnly 缓存"), " "); got != "http only 缓 存" {
		t.Errorf("got %q", got)
	}
}
