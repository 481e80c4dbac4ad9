package mention

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for line, want := range map[string]string{
		"Plain words, and/or https://example.com/a.go": "",
		"See (src/cart.go:12) and maxAge.":             "prose src/cart.go; prose #maxAge",
		"Call `Cart::total(a, b)` or flush()":          "quoted #Cart.total(); prose #flush()",
		"`res.json`":                                   "quoted res.json; quoted #res.json",
		"Run `make docs/out`":                          "command docs/out",
		"[`Cart`](../cart.md#top), [site](http://a.b)": "linked ../cart.md; quoted #Cart",
		"修改retry_max的值":                                "prose #retry_max",
	} {
		var got []string
		for _, m := range Find(line) {
			spelled := fmt.Sprintf("%s %s#%s", strings.Fields("code prose command quoted linked")[m.Setting], m.Path, m.Name)
			if m.Called {
				spelled += "()"
			}
			got = append(got, strings.TrimSuffix(spelled, "#"))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestCodeMentionsOnlyCompoundNames(t *testing.T) {
	if got := FindInCode("print(max_age)"); len(got) != 1 || got[0].Name != "max_age" {
		t.Errorf("got %v", got)
	}
}
