package alerts

import (
	"testing"

	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

func TestAnAlertIsTracedToTheChangedLine(t *testing.T) {
	const top, middle = "def first():\n    return 1\n", "\n\nA = 1\nB = 2\nC = 3\nD = 4\nE = 5\n\n\n"
	before := map[string]string{
		"lib.py": top + middle + "def area(\n    side,\n):\n    return 4\n",
		"app.py": "import lib\nfrom lib import area\n\nprint(area(2))\n",
	}
	for after, want := range map[string]int{
		"def area(\n    side,\n    unit,\n):\n    return 4\n": 15,
		"def size(\n    side,\n):\n    return 4\n":            13,
		"": 12,
	} {
		in := input(t, nil, "")
		in.Impact = impacttest.Of(t, before, map[string]string{"lib.py": "# Shapes.\n" + top + middle + after})
		found := Find(t.Context(), in).Alerts
		if len(found) == 0 {
			t.Errorf("%q raises nothing", after)
		}
		for _, a := range found {
			if a.Path != "app.py" || a.CausePath != "lib.py" || a.CauseLine != want {
				t.Errorf("%q: got %+v, want line %d", after, a, want)
			}
		}
	}
}
