package chunk_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
)

func build(t *testing.T, path, source string) chunk.Table {
	t.Helper()
	var parsed *facts.File
	if language := lang.Detect(path); language != nil {
		var err error
		if parsed, err = language.Extract(t.Context(), source); err != nil {
			t.Fatal(err)
		}
	}
	table := chunk.Build(source, chunk.SyntaxOf(path), parsed)
	if !table.Valid() {
		t.Fatal("the table is not valid")
	}
	return table
}

func chunksOf(table chunk.Table) (chunks []chunk.Chunk) {
	for i := range table.Len() {
		chunks = append(chunks, chunk.Chunk{Span: table.Span(i), Kind: table.Kind(i)})
	}
	return chunks
}

func lines(from, to int) facts.Span { return facts.Span{Start: from, End: to} }

func TestChunksFollowDefinitions(t *testing.T) {
	table := build(t, "cart.py", `import os

class Cart:
    limit = 3

    @cached
    def total(self):
        def price(item):
            cost = item.cost
            return cost
        return sum(map(price, self.items))

    def clear(self):
        self.items = []
        self.save()

main()
`)
	want := []chunk.Chunk{{Span: lines(1, 1), Kind: chunk.Imports}, {Span: lines(3, 4), Kind: chunk.Text}, {Span: lines(6, 11), Kind: chunk.Function}, {Span: lines(13, 15), Kind: chunk.Function}, {Span: lines(17, 17), Kind: chunk.Text}}
	if got := chunksOf(table); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestLongFunctionIsCutAndStaysWhole(t *testing.T) {
	table := build(t, "a.go", "package a\n\n// Run runs.\nfunc Run() {\n"+strings.Repeat("\tstep(oneThing, another)\n", 300)+"}\n")
	if whole := table.Whole(table.At(200)); table.Len() < 5 || whole != (chunk.Chunk{Span: lines(3, 305), Kind: chunk.Function}) {
		t.Errorf("%d chunks; the whole is %v", table.Len(), whole)
	}
}

func TestEachWordIsInTheOneChunkThatHoldsItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"\n", "\n\n", "function f%d() {\n", "}\n", "class C%d {\n", "  m%d() { run() }\n", "/* note%d */\n", "const k%d = `\n",
		"  call(word%d, '" + strings.Repeat("x ", 200) + "')\n"}
	for round := range 100 {
		var source strings.Builder
		for i := range random.IntN(150) {
			source.WriteString(strings.Replace(pieces[random.IntN(len(pieces))], "%d", fmt.Sprint(i), 1))
		}
		table := build(t, []string{"a.js", "a.txt"}[round%2], source.String())
		for i := 1; i < table.Len(); i++ {
			if table.Span(i).Start <= table.Span(i-1).End {
				t.Fatalf("round %d: %v overlap", round, chunksOf(table)[i-1:i+1])
			}
		}
		for i, line := range strings.Split(source.String(), "\n") {
			for term := range chunk.Terms(line) {
				if !slices.ContainsFunc(postingsOf(table, term), func(p chunk.Posting) bool { return p.Chunk == table.At(i+1) }) {
					t.Fatalf("round %d: line %d, %q, is not found", round, i+1, line)
				}
			}
		}
	}
}

func postingsOf(table chunk.Table, term chunk.Term) (all []chunk.Posting) {
	for _, postings := range table.Find(chunk.NewTermSet([]chunk.Term{term})) {
		all = slices.AppendSeq(all, postings.All)
	}
	return all
}

func TestPostingsCountAndMarkNames(t *testing.T) {
	table := build(t, "a.go", "package a\nfunc LoadCart() {\n\tx()\n}\nfunc Pay() {\n\tcart(carts)\n}\n")
	if got, want := postingsOf(table, chunk.AppendTerms(nil, "cart")[0]), []chunk.Posting{{Chunk: 1, Count: 1, Named: true}, {Chunk: 2, Count: 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRelativesShareATerm(t *testing.T) {
	for _, group := range []string{
		"parseURL parse_url ParseUrl parseurl", "route routes router routing routed", "entry entries", "log logs logging logger logged",
		"validate validation validator validated", "HTTPServer http_server servers", "getURLs get_url", "render rendering renderer",
		"Größe größe", "検索結果 結果",
	} {
		names := strings.Fields(group)
		for _, name := range names[1:] {
			if terms := chunk.AppendTerms(nil, name); !slices.Contains(chunk.AppendTerms(nil, names[0]), terms[len(terms)-1]) {
				t.Errorf("%s does not find %s", name, names[0])
			}
		}
	}
	for _, pair := range [][2]string{{"user", "use"}, {"string", "str"}, {"status", "state"}, {"sha1", "sha11"}} {
		if slices.Equal(chunk.AppendTerms(nil, pair[0]), chunk.AppendTerms(nil, pair[1])) {
			t.Errorf("%v are one term", pair)
		}
	}
}

func TestTokensLeaveOutComments(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.go", "x := f(\"//\", 1) // why\n/* and\nhow */ y", `x := f ( "//" 1 ) y`},
		{"a.py", "def f():\n  \"\"\"Doc.\"\"\"\n  return a // 2 # half", "def f ( ) : return a / / 2"},
		{"a.rs", "fn f<'a>(x: &'a T)", "fn f < ' a > ( x : & ' a T )"},
		{"a.md", "<!-- licence -->\n# It's", "# It ' s"},
		{"a.js", "f('open \\", "f ( ' open \\"},
	} {
		var words []string
		for _, token := range chunk.SyntaxOf(c.path).AppendTokens(nil, c.source) {
			words = append(words, c.source[token.From:token.To])
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s: got %s", c.path, got)
		}
	}
}

func TestSketchIgnoresNames(t *testing.T) {
	sketch := func(source string) *chunk.Sketch {
		s := chunk.NewSketch(chunk.SyntaxOf("a.go").AppendTokens(nil, source))
		return &s
	}
	original := sketch(`for i := range items { if items[i].cost > 10 { total += items[i].cost * rate } }`)
	if got := original.Resemblance(sketch(`for n := range rows { if rows[n].size > 99 { sum += rows[n].size * k } }`)); got != 1 {
		t.Errorf("a renamed copy has %v", got)
	}
	if got := original.Resemblance(sketch(`file, err := os.Open(name); if err != nil { return nil, err }; defer file.Close()`)); got > 0.15 {
		t.Errorf("other code has %v", got)
	}
}
