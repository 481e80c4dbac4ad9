package search

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const retry = `func fetchWithRetry(client *Client, url string, attempts int) (*Page, error) {
	delay := client.baseDelay
	for attempt := 0; attempt < attempts; attempt++ {
		page, err := client.Fetch(url)
		if err == nil && page.Status < 500 {
			return page, nil
		}
		client.failures[url]++
		time.Sleep(delay + jitter(delay))
		delay = min(delay*2, client.maxDelay)
	}
	return nil, fmt.Errorf("gave up on %s", url)
}
`

const median = `func median(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	switch middle := len(sorted) / 2; {
	case len(sorted) == 0:
		return math.NaN()
	case len(sorted)%2 == 1:
		return sorted[middle]
	default:
		return (sorted[middle-1] + sorted[middle]) / 2
	}
}
`

var renamedRetry = strings.NewReplacer("client.failures[url]++", "q.log(n)", "fetchWithRetry", "send", "client", "q", "Client", "Queue", "url", "topic", "attempts", "most",
	"attempt", "n", "delay", "pause", "page", "ack", "Page", "Ack", "Fetch", "Publish").Replace(retry)

func goFile(functions ...string) string { return "package a\n\n" + strings.Join(functions, "\n") }

func viewOf(t *testing.T, dir string, files map[string]string) *index.View {
	t.Helper()
	store := cache.Open(dir)
	t.Cleanup(func() { store.Close() })
	view, err := index.Open(t.Context(), store, snapshot.FromMap(files), index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return view
}

// snippetOf runs from a line to the end of the file.
func snippetOf(files map[string]string, path string, from int) []Snippet {
	source := chunk.NewSource(files[path])
	span := facts.Span{Start: from, End: source.Lines()}
	return []Snippet{{path, span, source.Slice(span)}}
}

func similar(t *testing.T, files map[string]string, path string, from int, opts SimilarOptions) []Match {
	t.Helper()
	matches, err := New(viewOf(t, "", files)).Similar(t.Context(), snippetOf(files, path, from), opts)
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func places(matches []Match) string {
	var list []string
	for _, m := range matches {
		list = append(list, fmt.Sprintf("%s:%d-%d", m.Path, m.Span.Start, m.Span.End))
	}
	return strings.Join(list, " ")
}

func TestCopiesAreFoundBestFirst(t *testing.T) {
	matches := similar(t, map[string]string{
		"new.go": goFile(retry), "queue.go": goFile(median, renamedRetry), "z.go": goFile(retry), "other.py": retry,
		"new_test.go": goFile(retry), "testdata/a.go": goFile(retry), "a.pb.go": goFile(retry), "examples/a.go": goFile(retry),
	}, "new.go", 3, SimilarOptions{})
	if places(matches) != "z.go:3-15 queue.go:16-28" {
		t.Fatalf("got %+v", matches)
	}
	if same, renamed := matches[0], matches[1]; same.Similarity != 1 || renamed.Similarity > 0.95 || !renamed.NearCopy || renamed.Symbol != "send" {
		t.Errorf("got %+v", matches)
	}
}

func TestSimilarityIsTheSameInEveryRepository(t *testing.T) {
	files := map[string]string{"new.go": goFile(retry), "a.go": goFile(renamedRetry)}
	alone := similar(t, files, "new.go", 3, SimilarOptions{})
	for i := range 30 {
		files[fmt.Sprint("more", i, ".go")] = goFile(median, "func f() { client.Fetch(url, delay, jitter) }")
	}
	if among := similar(t, files, "new.go", 3, SimilarOptions{}); len(alone) != 1 || !reflect.DeepEqual(alone, among) {
		t.Errorf("alone %v, among others %v", alone, among)
	}
}

func TestExcludeComesBeforeTheLimit(t *testing.T) {
	files := map[string]string{"new.go": goFile(retry), "z.go": goFile(renamedRetry)}
	for i := range 40 {
		files[fmt.Sprint("changed", i, ".go")] = goFile(retry)
	}
	matches := similar(t, files, "new.go", 3, SimilarOptions{Limit: 1, Exclude: func(path string, _ facts.Span) bool { return path != "z.go" }})
	if places(matches) != "z.go:3-15" {
		t.Errorf("got %v", matches)
	}
}

func TestBoilerplateIsNoMatch(t *testing.T) {
	table := func(subject string, rows ...string) string {
		return goFile("func Test" + subject + "(t *testing.T) {\n\ttests := []struct {\n\t\tname, in, want string\n\t}{\n\t\t" +
			strings.Join(rows, ",\n\t\t") + ",\n\t}\n\tfor _, tt := range tests {\n\t\tt.Run(tt.name, func(t *testing.T) {\n\t\t\tif got := " + subject +
			"(tt.in); got != tt.want {\n\t\t\t\tt.Errorf(\"got %q, want %q\", got, tt.want)\n\t\t\t}\n\t\t})\n\t}\n}\n")
	}
	var imports, licence, fields string
	for i := range 30 {
		imports += fmt.Sprintf("import { a%d, b as c%[1]d } from './m%[1]d'\n", i)
		licence += fmt.Sprintf("# Clause %d: the software is provided as is, without warranty of any kind.\n", i)
		fields += fmt.Sprintf("\tField%d %smap[string]Kind%[1]d\n", i, strings.Repeat("[]*", i%4))
	}
	getter := goFile("func (c *Cart) Total(ctx context.Context) (int, error) {\n\treturn c.store.Sum(ctx, c.items[0].id)\n}\n")
	for name, c := range map[string]struct{ suffix, a, b string }{
		"imports": {".ts", imports, imports},
		"licence": {".sh", licence, licence},
		"getter":  {".go", getter, getter},
		"other":   {".go", goFile(retry), goFile(median)},
		"fields":  {".go", goFile("type A struct {\n" + fields + "}\n"), goFile("type B struct {\n" + strings.NewReplacer("Field", "Col", "Kind", "T").Replace(fields) + "}\n")},
		"table": {"_test.go", table("Slug", `{"spaces", "a b", "a-b"}`, `{"accents", "café", "cafe"}`, `{"symbols", "rock & roll", "rock-roll"}`),
			table("Plural", `{"regular", "dog", "dogs"}`, `{"sibilant", "box", "boxes"}`, `{"irregular", "mouse", "mice"}`)},
	} {
		if matches := similar(t, map[string]string{"a" + c.suffix: c.a, "b" + c.suffix: c.b}, "a"+c.suffix, 3, SimilarOptions{}); len(matches) > 0 {
			t.Errorf("%s: got %v", name, matches)
		}
	}
}

func TestCopyInsideOtherText(t *testing.T) {
	job := "  runs-on: ubuntu-latest\n  steps:\n    - uses: actions/checkout@v4\n    - name: Build the site\n      run: make site OUT=public\n" +
		"    - name: Upload\n      run: rsync -a public/ host:/srv/www\n"
	var filler string
	for i := range 100 {
		filler += fmt.Sprintf("setting%d = value%[1]d\n", i)
	}
	matches := similar(t, map[string]string{"new.yml": "deploy:\n" + job, "old.yaml": filler + job + filler}, "new.yml", 2, SimilarOptions{})
	if places(matches) != "old.yaml:101-107" || !matches[0].NearCopy {
		t.Errorf("got %v", matches)
	}
}

func TestRenamedCopyInALanguageThatIsNotParsed(t *testing.T) {
	matches := similar(t, map[string]string{"new.swift": retry, "old.swift": median + renamedRetry}, "new.swift", 1, SimilarOptions{})
	if places(matches) != "old.swift:13-25" {
		t.Errorf("got %v", matches)
	}
}

func TestFileScoresFavourRareWords(t *testing.T) {
	scores := New(viewOf(t, "", map[string]string{
		"a.txt": "the max_delay", "b.txt": "the delays", "c.txt": "the rest", "d.txt": "nothing",
	})).FileScores("the maxDelay")
	if len(scores) != 3 || scores["a.txt"] <= scores["b.txt"] || scores["b.txt"] <= scores["c.txt"] {
		t.Errorf("got %v", scores)
	}
}

func TestCancelledSimilarIsAnError(t *testing.T) {
	files := map[string]string{"a.go": goFile(retry), "b.go": goFile(retry)}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(viewOf(t, "", files)).Similar(ctx, snippetOf(files, "a.go", 3), SimilarOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
