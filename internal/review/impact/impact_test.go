package impact_test

import (
	"reflect"
	"testing"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

func TestSaysWhatAChangeDoes(t *testing.T) {
	im := impacttest.Of(t, impacttest.Shop(), impacttest.NewParameter())
	file := im.File("tax.py")
	if len(im.Files) != 1 || !reflect.DeepEqual(file.Lines, facts.Spans{{Start: 1, End: 2}}) || file.OldLines.Lines() != 6 {
		t.Fatalf("files: %+v", file)
	}
	if len(file.Removed) != 1 || im.Old.Graph.Definition(file.Removed[0]).Name != "unused" {
		t.Errorf("removed: %v", file.Removed)
	}
	changed := im.ChangedCode()
	if len(changed) != 1 || changed[0].Name != "with_tax" || !changed[0].SignatureChanged || !changed[0].ReturnChanged {
		t.Fatalf("changed: %+v", changed)
	}
	if tests := im.TestsOf(changed[0]); len(tests) != 1 || tests[0].Path != "test_tax.py" || !tests[0].Direct {
		t.Errorf("tests: %+v", tests)
	}
}

func TestACommentChangesNoCode(t *testing.T) {
	im := impacttest.Of(t, impacttest.Shop(), map[string]string{
		"cart.py": "from tax import with_tax\n\n\ndef total(prices):\n    # In cents.\n    return with_tax(sum(prices))\n",
	})
	if len(im.File("cart.py").Definitions) != 1 || len(im.ChangedCode()) != 0 {
		t.Errorf("changed: %+v", im.ChangedCode())
	}
	_, before := im.LineBefore("cart.py", 6)
	_, added := im.LineBefore("cart.py", 5)
	if _, after := im.LineAfter("cart.py", 5); before != 5 || added != 0 || after != 6 {
		t.Errorf("lines across the change: %d, %d, %d", before, added, after)
	}
}
