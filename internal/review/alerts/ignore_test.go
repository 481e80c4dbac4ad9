package alerts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

const madeUpValue = `"Kx81` + `vQz3` + `Lm27"`

func places(alerts []Alert) []string {
	return convert.All(alerts, func(a Alert) string { return fmt.Sprintf("%s %s:%d", a.Kind, a.Path, a.Line) })
}

func TestIgnoreComments(t *testing.T) {
	const asks = "dossier:ignore secret a demo's key"
	for _, c := range []struct{ path, after, settings, status string }{
		{"a.py", "  # " + asks, "", applied},
		{"a.py", "  # noqa: E501 " + asks + "\r", "", applied},
		{"a.go", " //" + asks, "", applied},
		{"a.rs", "; f::<'a>('\"'); // " + asks, "", applied},
		{"a.c", "; /* " + asks + " */ int b;", "", applied},
		{"a.lua", " -- " + asks, "", applied},
		{"a.html", " <!-- " + asks + " -->", "", applied},
		{"a.erb", " <%# " + asks + " %>", "", applied},
		{"a.ml", " (* " + asks + " *)", "", applied},
		{"a.clj", " ;; " + asks, "", applied},
		{"a.erl", " % " + asks, "", applied},
		{"a.vb", " ' " + asks, "", applied},
		{"vendor/lib/a.py", " # " + asks, "", applied},
		{"a.py", " # dossier:ignore stale_call old # " + asks, "forbid_ignore: [stale_call]", applied},
		{"a.py", " # " + asks, "forbid_ignore: false", applied},
		{"a.py", " # " + asks, "forbid_ignore: true", forbidden},
		{"a.py", " # " + asks, "forbid_ignore: [secret]", forbidden},
		{"a.c", "; /* dossier:ignore secret */", "", noReason},
		{"a.py", " # dossier:ignore secrets a demo", "", unknownKind},
		{"a.py", " # dossier:ignore stale_call a demo", "", unused},
		{"a.py", "\n# " + asks, "", unused},
		{"a.py", `; note = "# ` + asks + `"`, "", ""},
	} {
		found := Find(t.Context(), input(t, map[string]string{c.path: "password = " + madeUpValue + c.after + "\n"}, c.settings))
		var got Ignore
		if len(found.Ignores) > 0 {
			got = found.Ignores[0]
		}
		waved := c.status == applied
		if got.Status != c.status || len(found.Alerts) != convert.Bit(!waved) || waved && got.Reason != "a demo's key" {
			t.Errorf("%s, %q: %+v, with %q; want %q", c.path, c.after, found.Ignores, places(found.Alerts), c.status)
		}
	}
}

func TestAnIgnoreWavesOnePlaceThrough(t *testing.T) {
	files := impacttest.Shop()
	files["cart.py"] = strings.Replace(files["cart.py"], "prices))", "prices))  # dossier:ignore stale_call patched at run time", 1)
	files["banner.py"] = "GREETING = 'hello'  # dossier:ignore secret an old comment that meets nothing\n"
	in := input(t, nil, "")
	in.Impact = impacttest.Of(t, files, impacttest.NewParameter())
	found := Find(t.Context(), in)
	found.AddAfterRanking(t.Context(), in)
	if got := places(found.Alerts); !slices.Equal(got, []string{"stale_call test_tax.py:5"}) || len(found.Ignores) != 1 || found.Ignores[0].Status != applied {
		t.Errorf("%q, %+v", got, found.Ignores)
	}
}

func TestAReasonIsMasked(t *testing.T) {
	token := "ghp_" + "Zq8Xw3Kd7Lm2Pv9Rt4Yb6Nc1Hs5Jf0Ga8Ue3"
	found := Find(t.Context(), input(t, map[string]string{"a.py": "# dossier:ignore secret " + token + " is revoked\n"}, ""))
	if len(found.Ignores) != 1 || found.Ignores[0].Reason != "[masked] is revoked" {
		t.Errorf("%+v", found.Ignores)
	}
}
