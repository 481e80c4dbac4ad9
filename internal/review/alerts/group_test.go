package alerts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

func TestManyAlertsWithOneCauseAreOne(t *testing.T) {
	const users = 30
	before := map[string]string{
		"units.py": "def grams(n):\n    return n\n\n\ndef metres(n):\n    return n\n",
		"text.py":  "def pad(s):\n    return s\n\n\ndef trim(s):\n    return s\n",
		"once.py":  "import text\n\ntext.trim('')\ntext.trim(' ')\n",
	}
	for i := range users {
		before[fmt.Sprintf("job%02d.py", i)] = "from units import grams, metres\nimport text\n\ngrams(1)\nmetres(1)\ntext.pad('')\n"
	}
	in := input(t, nil, "silence: {stale_call: [job00.py]}")
	in.Impact = impacttest.Of(t, before, map[string]string{"units.py": "", "text.py": "def pad(s, width):\n    return s\n"})
	got := Find(t.Context(), in).Grouped()
	if len(got) != 4 {
		t.Fatalf("%+v", got)
	}
	file, few, calls := got[0], got[1], got[3]
	if file.Group.Count != 4*users || len(file.Group.Places) != mostListed || file.Group.Places[0] != (Place{file.Path, file.Line}) {
		t.Errorf("the deleted file: %+v, %+v", file, file.Group)
	}
	if few.Path != "once.py" || few.Group != nil {
		t.Errorf("two uses stay apart: %+v", few)
	}
	if calls.Path != "job01.py" || !strings.HasSuffix(calls.Message, "; 28 more places have this cause, first job02.py:6, job03.py:6, job04.py:6") {
		t.Errorf("the calls, less the silenced one: %+v", calls)
	}
}
