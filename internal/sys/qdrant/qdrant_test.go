package qdrant

import (
	"bytes"
	"cmp"
	secure "crypto/rand"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/qdrant/qdranttest"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

const testModel = "test model/24"

// chunks gives n vectors by hash, the same for any n.
func chunks(n int) map[string]embed.Vector {
	random := rand.New(rand.NewPCG(1, 2))
	vectors := map[string]embed.Vector{}
	for i := range n {
		values := make([]float32, 24)
		for j := range values {
			values[j] = float32(random.NormFloat64())
		}
		vectors[fmt.Sprint("chunk", i)] = embed.NewVector(values)
	}
	return vectors
}

func hashesOf(vectors map[string]embed.Vector) []string { return slices.Sorted(maps.Keys(vectors)) }

func open(t *testing.T, server *qdranttest.Server, repository, model string) *Index {
	t.Helper()
	index, err := Open(t.Context(), server.Settings, repository, model)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func store(t *testing.T, index *Index, vectors map[string]embed.Vector) {
	t.Helper()
	if err := index.Store(t.Context(), vectors); err != nil {
		t.Error(err)
	}
}

func wantFetched(t *testing.T, index *Index, hashes []string, want map[string]embed.Vector) {
	t.Helper()
	got, err := index.Fetch(t.Context(), hashes)
	if err != nil || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("fetched %d vectors, want exactly the %d stored: %v", len(got), len(want), err)
	}
}

func TestAChunkIsSentOnceForEverybody(t *testing.T) {
	server, repository := qdranttest.New(t), secure.Text()
	first, second := open(t, server, repository, testModel), open(t, server, repository, testModel)
	older, newer := chunks(300), chunks(310)
	newer["no tokens"] = embed.NewVector(make([]float32, 24))

	wantFetched(t, first, hashesOf(older), nil)
	store(t, first, older)
	wantFetched(t, second, append(hashesOf(newer), "chunk1"), older)
	store(t, second, newer)
	store(t, first, newer)
	wantFetched(t, open(t, server, repository, testModel), hashesOf(newer), newer)
	if got := server.Uploaded(); got != len(newer) {
		t.Errorf("%d points were sent for %d chunks", got, len(newer))
	}
}

func TestRepositoriesAndModelsStayApart(t *testing.T) {
	server, repository, vectors := qdranttest.New(t), "https://user:hunter2@example.test/"+secure.Text(), chunks(5)
	store(t, open(t, server, repository, testModel), vectors)
	for _, other := range []*Index{open(t, server, repository+"2", testModel), open(t, server, repository, "other model/24")} {
		wantFetched(t, other, hashesOf(vectors), nil)
		if matches, err := other.Nearest(t.Context(), vectors["chunk0"], hashesOf(vectors), 5); err != nil || len(matches) > 0 {
			t.Errorf("found %v, %v", matches, err)
		}
	}
	for _, exchange := range server.Exchanges() {
		if sent := string(exchange.Request) + exchange.URL.String(); strings.Contains(sent, "hunter2") || strings.Contains(sent, "chunk") {
			t.Errorf("the server learns a name from %.200s", sent)
		}
	}
}

func TestNearestKeepsToTheSnapshot(t *testing.T) {
	server, vectors := qdranttest.New(t), chunks(200)
	index := open(t, server, secure.Text(), testModel)
	store(t, index, vectors)
	query, snapshot := vectors["chunk199"], hashesOf(chunks(100))
	slices.SortFunc(snapshot, func(a, b string) int { return cmp.Compare(query.Cosine(vectors[b]), query.Cosine(vectors[a])) })
	within := slices.Clone(snapshot)
	for i := range 2 * idsPerQuery {
		within = append(within, fmt.Sprint("never stored", i))
	}
	matches, err := index.Nearest(t.Context(), query, within, 7)
	if err != nil || len(matches) != 7 {
		t.Fatalf("got %v, %v", matches, err)
	}
	for i, match := range matches {
		if off := match.Score - query.Cosine(vectors[snapshot[i]]); match.Hash != snapshot[i] || max(off, -off) > 1e-4 {
			t.Errorf("match %d is %v, want %s", i, match, snapshot[i])
		}
	}
	if matches, err := index.Nearest(t.Context(), query, nil, 7); err != nil || len(matches) > 0 {
		t.Errorf("an empty snapshot gives %v, %v", matches, err)
	}
}

func TestTeammatesMayStartTogether(t *testing.T) {
	server, repository, vectors := qdranttest.New(t), secure.Text(), chunks(20)
	var team []*Index
	for range 4 {
		team = append(team, open(t, server, repository, "racing model/24"))
	}
	var group sync.WaitGroup
	for i, index := range team {
		group.Go(func() { store(t, index, chunks(5*(i+1))) })
	}
	group.Wait()
	wantFetched(t, team[0], hashesOf(vectors), vectors)
}

func TestAChangedDimensionIsNamedAndDropsNothing(t *testing.T) {
	server, repository, vectors := qdranttest.New(t), secure.Text(), chunks(3)
	store(t, open(t, server, repository, testModel), vectors)
	index, short := open(t, server, repository, testModel), embed.NewVector([]float32{1, 2})
	_, searching := index.Nearest(t.Context(), short, hashesOf(vectors), 1)
	for _, err := range []error{searching, index.Store(t.Context(), map[string]embed.Vector{"new": short})} {
		if err == nil || !strings.Contains(err.Error(), "24 dimensions") {
			t.Errorf("got %v", err)
		}
	}
	wantFetched(t, index, append(hashesOf(vectors), "new"), vectors)
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	if index, err := Open(t.Context(), userconfig.Qdrant{}, "r", "m"); index != nil || err != nil {
		t.Errorf("without a URL: %v, %v", index, err)
	}
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	cases := map[string]userconfig.Qdrant{
		"check the URL and":  {URL: serve(http.NotFound)},
		"does not describe":  {URL: serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })},
		"write it as http:/": {URL: "qdrant:6333"},
	}
	if os.Getenv("DOSSIER_TEST_QDRANT_URL") == "" { // a real server may want no key
		cases["check the key"] = userconfig.Qdrant{URL: qdranttest.New(t).Settings.URL, APIKey: "wrong"}
	}
	for want, settings := range cases {
		if _, err := Open(t.Context(), settings, "r", "m"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadingWritesNothing(t *testing.T) {
	server := qdranttest.New(t)
	index := open(t, server, secure.Text(), "unused model/24")
	wantFetched(t, index, []string{"a"}, nil)
	store(t, index, nil)
	for _, exchange := range server.Exchanges() {
		if exchange.Method != http.MethodGet && !bytes.Contains(exchange.Request, []byte(`"ids"`)) {
			t.Errorf("sent %s %s", exchange.Method, exchange.URL.Path)
		}
	}
}
