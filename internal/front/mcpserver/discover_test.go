package mcpserver

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestDiscoverQueuesFindingsAndStaysInTheRepository(t *testing.T) {
	repo := shop(t)
	repo.Write("findings/audit.md", "## checkout.py charges an empty cart\n")
	c := connect(t, repo.Dir)
	c.expect("discover", arguments{"dry_run": true}, "1 new finding", "Nothing was stored")
	c.expect("discover", arguments{}, "1 new finding", "checkout.py is named")
	c.expect("discover", arguments{}, "No new findings", "charges an empty cart")

	local := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a private address was fetched") }))
	defer local.Close()
	c.expect("discover", arguments{"sources": []string{t.TempDir(), local.URL}, "fetch": true}, "Escalated", "outside the repository", "private address")
}
