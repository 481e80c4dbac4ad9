//go:build integration

package cli_test

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/page/browsertest"
)

func TestContextPageInChromium(t *testing.T) {
	dom := browsertest.Check(t, pageWithMarkup(t))
	if want := `Add &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=x onerror="alert(1)"&gt;`; !strings.Contains(dom, want) {
		t.Errorf("the commit message is not shown as text in:\n%s", dom)
	}
}
