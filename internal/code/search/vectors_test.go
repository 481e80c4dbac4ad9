package search

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/embed/embedtest"
	"github.com/dossier/dossier/internal/sys/qdrant/qdranttest"
)

var vocabulary = []string{"delete remove", "account user", "draw paint", "circle", "price cost"}

// isolate keeps the user's own model and servers out of a test.
func isolate(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range []string{"DOSSIER_EMBED_URL", "DOSSIER_EMBED_MODEL", "DOSSIER_EMBED_DIMENSIONS", "DOSSIER_QDRANT_URL", "QDRANT_URL"} {
		t.Setenv(name, "")
	}
}

func useModel(t *testing.T, words ...string) {
	isolate(t)
	t.Setenv("DOSSIER_EMBED_MODEL", embedtest.Model(t, words...))
}

// endpoint serves a tiny model, and refuses requests beyond its allowance.
type endpoint struct {
	mu        sync.Mutex
	texts     []string
	allowance int
}

func useEndpoint(t *testing.T) *endpoint {
	isolate(t)
	model, err := embed.Open(embedtest.Model(t, vocabulary...))
	if err != nil {
		t.Fatal(err)
	}
	e := &endpoint{allowance: 1000}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		var request struct{ Input []string }
		if e.allowance--; e.allowance < 0 || json.NewDecoder(r.Body).Decode(&request) != nil {
			http.Error(w, "no credit left", http.StatusPaymentRequired)
			return
		}
		e.texts = append(e.texts, request.Input...)
		vectors, _ := model.Embed(r.Context(), request.Input)
		var data []map[string]any
		for i, vector := range vectors {
			data = append(data, map[string]any{"index": i, "embedding": vector.Floats()})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	t.Setenv("DOSSIER_EMBED_URL", server.URL)
	t.Setenv("DOSSIER_EMBED_MODEL", "tiny")
	return e
}

// embedded counts the texts with this in them that the endpoint has been sent.
func (e *endpoint) embedded(part string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(e.texts), func(text string) bool { return !strings.Contains(text, part) }))
}

func useQdrant(t *testing.T) *qdranttest.Server {
	server := qdranttest.New(t)
	t.Setenv("QDRANT_URL", server.Settings.URL)
	t.Setenv("QDRANT_API_KEY", server.Settings.APIKey)
	return server
}

// shop has text of its own each time, since a real Qdrant keeps its points.
func shop() map[string]string {
	function := func(name, body string) string {
		return fmt.Sprintf("func %s() {\n\t%s // %s\n}\n", name, body, rand.Text())
	}
	return map[string]string{"a.go": goFile(function("first", "remove(user)"), function("second", "paint(circle)")), "b.go": goFile(function("third", "cost()"))}
}

// ask is one command: it searches, and closes the cache.
func ask(t *testing.T, dir string, files map[string]string, query string, adjust ...func(*Searcher)) (hits []Hit, notes string) {
	t.Helper()
	view := viewOf(t, dir, files)
	defer view.Cache().Close()
	s := Open(view, nil)
	for _, change := range adjust {
		change(s)
	}
	hits, err := s.Search(t.Context(), Query{Text: query, Limit: 10})
	if err != nil {
		t.Fatal(err)
	}
	return hits, strings.Join(s.Notes(), "\n")
}

func wantFirst(t *testing.T, symbol string, hits []Hit, notes string) {
	t.Helper()
	if len(hits) == 0 || hits[0].Symbol != symbol || notes != "" {
		t.Errorf("want %s first, got %v %s", symbol, hits, notes)
	}
}

func TestVectorsFindSynonymsAndStayFresh(t *testing.T) {
	dir, files := t.TempDir(), shop()
	isolate(t)
	if hits, notes := ask(t, dir, files, "delete account"); len(hits) > 0 || notes != "" {
		t.Errorf("without a model: %v %s", hits, notes)
	}
	useModel(t, vocabulary...)
	hits, notes := ask(t, dir, files, "delete account")
	wantFirst(t, "first", hits, notes)

	files["a.go"], files["b.go"] = strings.Replace(files["a.go"], "remove(user)", "cost()", 1), strings.Replace(files["b.go"], "cost()", "remove(user)", 1)
	warm, notes := ask(t, dir, files, "delete account")
	wantFirst(t, "third", warm, notes)
	if cold, _ := ask(t, "", files, "delete account"); !reflect.DeepEqual(warm, cold) {
		t.Errorf("warm %v, cold %v", warm, cold)
	}

	useModel(t, "delete paint", "account circle", "remove", "user", "cost")
	hits, notes = ask(t, dir, files, "delete account")
	wantFirst(t, "second", hits, notes)
}

func TestEndpointResumesAndGetsNoTextTwice(t *testing.T) {
	e, dir := useEndpoint(t), t.TempDir()
	var functions []string
	for i := range 3 * embed.Batch {
		functions = append(functions, fmt.Sprintf("func step%d() {\n\tpaint(circle)\n}\n", i))
	}
	const secret = "ghp_" + "R4nd0mT0k3nV4lu3F0rT3st1ng0nlyZq81xW"
	files := map[string]string{"a.go": goFile(functions...), "b.go": goFile("func gone() {\n\tremove(user, \"" + secret + "\")\n}\n")}

	e.allowance = 3 // the dimension, the query and one batch
	if hits, notes := ask(t, dir, files, "step7"); len(hits) == 0 || !strings.Contains(notes, "by its words alone") || !strings.Contains(notes, "no credit left") {
		t.Errorf("got %v %s", hits, notes)
	}
	e.allowance = 1000
	files["a.go"] += "\nfunc stepMore() {\n\tcost()\n}\n"
	hits, notes := ask(t, dir, files, "delete account")
	wantFirst(t, "gone", hits, notes)
	if got := e.embedded("func step"); got != len(functions)+1 || e.embedded(secret) > 0 {
		t.Errorf("%d functions were embedded, and the secret %d times", got, e.embedded(secret))
	}
}

func TestTeamEmbedsEachChunkOnce(t *testing.T) {
	for name, adjust := range map[string]func(*Searcher){"scanned here": func(*Searcher) {}, "searched in Qdrant": func(s *Searcher) { s.mostLocal = 0 }} {
		t.Run(name, func(t *testing.T) {
			e, files, mine := useEndpoint(t), shop(), t.TempDir()
			ask(t, mine, files, "circle") // these vectors are older than the server
			server := useQdrant(t)
			for _, dir := range []string{mine, t.TempDir()} {
				hits, notes := ask(t, dir, files, "delete account", adjust)
				wantFirst(t, "first", hits, notes)
			}
			if got := e.embedded("remove(user)"); got != 1 || server.Uploaded() != 4 {
				t.Errorf("embedded %d times, %d points sent", got, server.Uploaded())
			}
			delete(files, "a.go")
			if hits, _ := ask(t, t.TempDir(), files, "delete account", adjust); slices.ContainsFunc(hits, func(h Hit) bool { return h.Path != "b.go" }) {
				t.Errorf("another branch's code was found: %v", hits)
			}
			for _, exchange := range server.Exchanges() {
				if strings.Contains(string(exchange.Request), "circle") || strings.Contains(string(exchange.Request), ".go") {
					t.Errorf("the server was sent %s", exchange.Request)
				}
			}
		})
	}
}

func TestLocalModelOutlivesQdrant(t *testing.T) {
	useModel(t, vocabulary...)
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	t.Setenv("QDRANT_URL", server.URL)
	if hits, notes := ask(t, "", shop(), "delete account"); len(hits) == 0 || !strings.Contains(notes, "not shared: Qdrant") {
		t.Errorf("got %v %s", hits, notes)
	}
}

func TestModelFindsTheSameJobInOtherWords(t *testing.T) {
	files := map[string]string{"new.go": goFile(`func deleteAccount(store *Store, account *Account) error {
	for _, invoice := range store.invoices[account.id] {
		if !invoice.paid {
			return ErrUnpaid
		}
	}
	delete(store.invoices, account.id)
	return store.save(account.id, nil)
}
`), "old.go": goFile(median, `func (db *DB) removeUser(user int) (err error) {
	bills := db.bills[user]
	if slices.ContainsFunc(bills, func(bill Bill) bool { return !bill.settled }) {
		return ErrOwing
	}
	db.remove(user)
	return db.write(user, nil)
}
`)}
	useModel(t, "delete remove", "account user", "invoice invoices bill bills", "paid settled", "store db", "save write",
		"sorted", "middle", "path", "job", "rate", "email", "pen", "node")
	view := viewOf(t, "", files)
	for s, want := range map[*Searcher]string{New(view): "", Open(view, nil): "old.go:16-23"} {
		matches, err := s.Similar(t.Context(), snippetOf(files, "new.go", 3), SimilarOptions{})
		if err != nil || places(matches) != want || len(matches) > 0 && matches[0].NearCopy {
			t.Errorf("want %q, got %v %v", want, matches, err)
		}
	}
}

func TestClonesHaveOneAddress(t *testing.T) {
	for _, address := range []string{"https://me:key@Example.com/team/shop.git", "git@example.com:team/shop", "ssh://git@example.com:2222/team/shop.git/"} {
		if got := plainAddress(address); got != "example.com/team/shop" {
			t.Errorf("%s gives %s", address, got)
		}
	}
}
