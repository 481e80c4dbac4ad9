package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWhichFileComesFirst(t *testing.T) {
	const code = "package a\n\n// Drain empties the queue.\nfunc Drain() {\n\tqueue = nil\n}\n"
	for _, c := range []struct{ query, better, worse string }{
		{"drain the queue", "z/worker.go", "a/worker_test.go"},
		{"tests of draining the queue", "z/worker_test.go", "a/worker.go"},
		{"drain the queue", "z/worker.go", "examples/worker.go"},
		{"drain the queue", "z/worker.go", "legacy/worker.go"},
		{"drain the queue", "z/queues.go", "a/worker.go"},
		{"drain the queue", "queue/worker.go", "a/worker.go"},
		{"drain with a dead letter queue", "z/dlq.go", "a/worker.go"},
		{"drain configuration", "z/config.go", "a/worker.go"},
		{"drain the queue", "api/v10/worker.go", "api/v1/worker.go"},
		{"drain the v1 queue", "api/v1/worker.go", "api/v2/worker.go"},
		{"drain the queue", "a/v1/worker.go", "b/v2/worker.go"}, // neither is older, so the path decides
		{"worker.Drain", "z/worker.go", "a/other.go"},
	} {
		hits, err := New(viewOf(t, "", map[string]string{c.better: code, c.worse: code})).Search(t.Context(), Query{Text: c.query, Limit: 5})
		if err != nil || len(hits) < 2 || hits[0].Path != c.better {
			t.Errorf("%q: want %s before %s, got %v, %v", c.query, c.better, c.worse, hits, err)
		}
	}
}

func TestAFileThatOthersUseComesFirst(t *testing.T) {
	files := map[string]string{
		"a.go": goFile("// Keeps tokens.\ntype Lone struct{}\n"), "z.go": goFile("// Keeps tokens.\ntype Used struct{}\n"),
		"one.go": goFile("var x Used\n"), "two.go": goFile("var y Used\n"),
	}
	hits, err := New(viewOf(t, "", files)).Search(t.Context(), Query{Text: "keeps tokens", Limit: 5})
	if err != nil || len(hits) != 2 || hits[0].Path != "z.go" {
		t.Errorf("got %v, %v", hits, err)
	}
}

func FuzzQuery(f *testing.F) {
	for _, query := range []string{"remove a user", "Cart::total#", "...", "é\xff ÉA 用户", "a b c"} {
		f.Add(query, "api/v2/\xffÉx.go")
	}
	f.Fuzz(func(t *testing.T, query, path string) {
		files := shop()
		files[path] = query
		hits, err := New(viewOf(t, "", files)).Search(t.Context(), Query{Text: query, Limit: 5})
		if err != nil || slices.ContainsFunc(hits, func(hit Hit) bool { return !(hit.Score >= 0 && hit.Score <= 1) }) {
			t.Errorf("got %v, %v", hits, err)
		}
	})
}

func TestModelsForCodeCountForMore(t *testing.T) {
	for id, want := range map[string]float64{
		"minishlab/blink-code-16M-int8@0123/256": codeModelWeight, "CodeRankEmbed@0123/768": codeModelWeight,
		"text-encoder@0123/256": meaningWeight, "all-minilm@code.example.com/384": meaningWeight,
	} {
		if got := weightOf(id); got != want {
			t.Errorf("%s counts for %v", id, got)
		}
	}
}

func TestRankingFewerFilesKeepsTheLeaders(t *testing.T) {
	isolate(t)
	useModel(t, vocabulary...)
	files := shop()
	for i := range 60 {
		files[fmt.Sprintf("a/f%d.go", i)] = goFile(fmt.Sprintf("func step%d() {\n\t%slimit()\n}\n", i, strings.Repeat("retry(); ", i%7)))
	}
	files["z/throttle.go"] = goFile("func slow() {\n\twait()\n}\n")
	s := Open(viewOf(t, "", files), nil)
	for _, text := range []string{"retry limit", "step33", "throttle", "remove a user"} {
		all, _ := s.Search(t.Context(), Query{Text: text, Limit: 1})
		few, _ := s.Search(t.Context(), Query{Text: text, Limit: 1, mostFiles: 10})
		if len(all) != 1 || !slices.Equal(all, few) {
			t.Errorf("%q gives %v, but %v from all files", text, few, all)
		}
	}
}
