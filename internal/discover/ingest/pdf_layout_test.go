package ingest

import (
	"strings"
	"testing"
)

// twoColumns is a page that is drawn row by row, under a running header and above its number.
func twoColumns(page int, left, right []string) []pdfLine {
	lines := []pdfLine{{text: "Journal of Shops, volume " + strings.Repeat("1", page), left: 50, right: 300, baseline: 780, size: 10}}
	for row := range left {
		for column, words := range []string{left[row], right[row]} {
			x := 50 + 260*float64(column)
			heading, bold := strings.CutPrefix(words, "*")
			lines = append(lines, pdfLine{text: heading, left: x, right: x + 230, baseline: 700 - 12*float64(row), size: 10, bold: bold})
		}
	}
	lines = append(lines, pdfLine{text: "7", left: 300, right: 305, baseline: 40, size: 10})
	for i := range lines {
		lines[i].page = page
	}
	return lines
}

func TestColumnsAreReadInOrder(t *testing.T) {
	claims, _ := split("", pdfBlocks([][]pdfLine{
		twoColumns(1,
			[]string{"*1 Carts lose their items", "When a session ends, the cart is emp\u00ad", "tied although the user is signed in", "and has done nothing to ask for"},
			[]string{"that, which costs sales every day.", "*2 Tax is added twice over", "Both the cart and the invoice add it,", "so that a customer in any country"}),
		twoColumns(2,
			[]string{"pays more than the price that was", "shown on the page of the product.", "*3 References", "A. Author. A book about many shops."},
			[]string{"B. Author. A second book on shops.", "C. Author. A third book on shops.", "D. Author. A fourth book on shops.", "E. Author. A fifth book on shops."}),
	}))
	if got := summaries(claims); got != "Carts lose their items | Tax is added twice over" {
		t.Fatalf("got %q", got)
	}
	for i, want := range []string{
		"When a session ends, the cart is emptied although the user is signed in and has done nothing to ask for that, which costs sales every day.",
		"Both the cart and the invoice add it, so that a customer in any country pays more than the price that was shown on the page of the product.",
	} {
		if claims[i].Detail != want || claims[i].Page != 1 {
			t.Errorf("got %q on page %d", claims[i].Detail, claims[i].Page)
		}
	}
}
