package lang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// samples gives the source files of the resolver's fixtures, which cover every language.
func samples(t testing.TB) []txtar.File {
	t.Helper()
	paths, _ := filepath.Glob("*/testdata/*.txtar")
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return Detect(f.Name) == nil })...)
	}
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	return files
}

func extract(t testing.TB, name, source string) *facts.File {
	t.Helper()
	parsed, err := Detect(name).Extract(t.Context(), source)
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", name, err, source)
	}
	return parsed
}

// checkFacts tests what the users of facts rely on, whatever the source.
func checkFacts(t testing.TB, name, source string) {
	t.Helper()
	parsed, lines := extract(t, name, source), strings.Count(source, "\n")+1
	fail := func(what string, v any) { t.Fatalf("%s: %s: %+v\n%s", name, what, v, source) }
	for i, d := range parsed.Definitions {
		switch {
		case d.Parent >= i:
			fail("a definition precedes its parent", d)
		case d.Span.Start < 1 || d.Span.End > lines || !d.Span.Contains(d.Line) || d.Doc.End > lines:
			fail("a definition's lines are out of range", d)
		case d.Signature.From < 0 || d.Signature.From > d.Signature.To || d.Signature.To > len(source):
			fail("a signature is out of range", d)
		}
	}
	for _, r := range parsed.References {
		if r.Line < 1 || r.Line > lines {
			fail("a reference's line is out of range", r)
		}
	}
	record := parsed.Encode()
	decoded, err := facts.Decode(record)
	if err != nil {
		fail("the facts do not decode", err)
	}
	if !bytes.Equal(decoded.Encode(), record) || !bytes.Equal(extract(t, name, source).Encode(), record) {
		fail("the facts change when they are stored, or extracted again", len(record))
	}
}

func FuzzExtract(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(filepath.Ext(file.Name), string(file.Data))
	}
	f.Fuzz(func(t *testing.T, extension, source string) {
		if Detect(extension) != nil {
			checkFacts(t, extension, source)
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(extract(f, file.Name, string(file.Data)).Encode())
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		if parsed, err := facts.Decode(record); err == nil {
			parsed.EachRoot(func(id *facts.ExprID) {
				if int(*id) >= len(parsed.Exprs) {
					t.Fatalf("expression %d is out of range", *id)
				}
			})
		}
	})
}

// A file is saved at any point while it is being typed.
func TestUnfinishedFiles(t *testing.T) {
	for i, file := range samples(t) {
		source := string(file.Data)
		for end := 1 + i%7; end < len(source); end += 1 + len(source)/5 {
			checkFacts(t, file.Name, source[:end])
			checkFacts(t, file.Name, source[:end-1]+source[min(end+3, len(source)):])
		}
	}
}

// These fixtures have what each language gained since its grammar was made.
func TestRecentSyntaxIsParsedWhole(t *testing.T) {
	paths, _ := filepath.Glob("*/testdata/*_recent.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if Detect(file.Name) != nil && extract(t, file.Name, string(file.Data)).Partial {
				t.Errorf("%s: %s is partly parsed", path, file.Name)
			}
		}
	}
}

// The grammar's own recovery from these never ends.
func TestSwiftThatEndsInsideABlock(t *testing.T) {
	for _, source := range []string{"{p=p{t", "{do{{}}catch{//"} {
		checkFacts(t, "a.swift", source)
	}
}

func TestOutline(t *testing.T) {
	const want = `class Cart doc 2 name 3 "%s"; method Cart.total doc 4 name 6 "%s" ends 8`
	for _, c := range []struct{ name, source, class, method string }{
		{"a.java", "package a;\n/** A. */\nclass Cart {\n  /** B. */\n  @Pure\n  int total(int tax) {\n    return 1;\n  }\n}\n", "class Cart", "int total(int tax)"},
		{"a.kt", "import a.B\n/** A. */\nclass Cart {\n  /** B. */\n  @Pure\n  fun total(tax: Int): Int {\n    return 1\n  }\n}\n", "class Cart", "fun total(tax: Int): Int"},
		{"a.cs", "using A;\n/// A.\nclass Cart {\n  /// B.\n  [Pure]\n  int total(int tax) {\n    return 1;\n  }\n}\n", "class Cart", "int total(int tax)"},
		{"a.ts", "import 'a'\n/** A. */\nclass Cart {\n  /** B. */\n  @pure\n  total(tax: number) {\n    return 1\n  }\n}\n", "class Cart", "total(tax: number)"},
		{"a.py", "import a\n# A.\nclass Cart:\n  # B.\n  @pure\n  def total(self, tax):\n    x = 1\n    return x\n", "class Cart", "def total(self, tax)"},
	} {
		defs := extract(t, c.name, c.source).Definitions
		var parts []string
		for _, d := range defs {
			parts = append(parts, fmt.Sprintf("%s %s doc %d name %d %q", d.Kind, d.Qualified(), d.Doc.Start, d.Line, c.source[d.Signature.From:d.Signature.To]))
		}
		got := fmt.Sprintf("%s ends %d", strings.Join(parts, "; "), defs[len(defs)-1].Span.End)
		if want := fmt.Sprintf(want, c.class, c.method); got != want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, want)
		}
	}
}

func TestSyntaxErrorCostsOneDefinition(t *testing.T) {
	for name, source := range map[string]string{
		"a.go":   "package a\nfunc before() {}\nfunc broken() {\n\tif x {\n}\nfunc after() { used() }\n",
		"a.py":   "def before(): pass\ndef broken():\n    f(1,\ndef after(): used()\n",
		"b.py":   "class A:\n    def before(self): pass\n    def broken(self):\n        f(1,\n    def after(self): used()\n",
		"a.ts":   "class A {\n  before() {}\n  broken() {\n    if (x) {\n  }\n  after() { used() }\n}\n",
		"a.java": "class A {\n  void before() {}\n  void broken() {\n    f(\"}\",\n  }\n  void after() { used(); }\n}\n",
		"a.kt":   "class A {\n  fun before() {}\n  fun broken() {\n    if (x) {\n  }\n  fun after() { used() }\n}\n",
		"a.cs":   "namespace N\n{\n  class A\n  {\n    void before() {}\n    void broken()\n    {\n      f();\n\n    void after() { used(); }\n  }\n}\n",
	} {
		parsed := extract(t, name, source)
		parents := map[string]int{}
		for _, d := range parsed.Definitions {
			parents[d.Name] = d.Parent + 2
		}
		used := slices.ContainsFunc(parsed.References, func(r facts.Reference) bool { return r.Name == "used" && r.Use == facts.Call })
		if !parsed.Partial || parents["before"] == 0 || parents["after"] != parents["before"] || !used {
			t.Errorf("%s: partial %t, call found %t, definitions %v", name, parsed.Partial, used, parents)
		}
	}
}

func eachLanguage(t *testing.T, test func(t *testing.T, extension string)) {
	for _, extension := range strings.Fields(".c .cc .cs .go .h .java .js .kt .php .py .rb .rs .scala .sh .sql .swift .tf .ts .tsx") {
		t.Run(Detect(extension).Name, func(t *testing.T) { test(t, extension) })
	}
}

func TestLimits(t *testing.T) {
	eachLanguage(t, func(t *testing.T, extension string) {
		if parsed := extract(t, extension, strings.Repeat("\n", parse.MaxSource+1)); !parsed.Partial {
			t.Error("a file that is too large is not reported")
		}
		const depth = 3 * parse.MaxDepth
		for _, nest := range [][2]string{{"f(", ")"}, {"{", "}"}, {"a.", ""}, {"[", ""}} {
			checkFacts(t, extension, "x = "+strings.Repeat(nest[0], depth)+"a"+strings.Repeat(nest[1], depth)+";\n")
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Detect(extension).Extract(ctx, "x"); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled parse gives %v", err)
		}
	})
}

func TestHalfOfALetterIsNoEscape(t *testing.T) {
	const letter = "\x95\x5c" // in Shift-JIS
	for name, source := range map[string]string{
		"a.c":    "// @\nint one(void) { return 1; }\nint two(void) { return one(); }\n",
		"a.java": "class A {\n  int one() { return f(\"@\"); }\n  int two() { return one() + f(\"x\"); }\n}\n",
		"a.php":  "<?php\nfunction one() { return f('@'); }\nfunction two() { return one() . 'x'; }\n",
		"a.py":   "def one():\n    return f(\"@\")  # @\ndef two():\n    return one() + \"x\"\n",
	} {
		decoded, _ := text.Decode([]byte(strings.ReplaceAll(source, "@", letter)))
		got, want := extract(t, name, decoded), extract(t, name, strings.ReplaceAll(source, "@", "four"))
		same := func(a, b facts.Definition) bool { return a.Name == b.Name && a.Span == b.Span }
		if got.Partial || !slices.EqualFunc(got.Definitions, want.Definitions, same) {
			t.Errorf("%s: partial %t, definitions %+v", name, got.Partial, got.Definitions)
		}
	}
}

// Facts are cached, and a literal may be a secret.
func TestFactsHoldNoLiterals(t *testing.T) {
	for name, source := range map[string]string{
		"a.go":    "package a\nvar k = map[string]string{\"hunter 2\": f(\"hunter2\")} // hunter2\n",
		"a.py":    "k = {'a': f('hunter2')}  # hunter2\n",
		"a.ts":    "const k = { a: f('hunter2', `hunter2`) } // hunter2\n",
		"a.java":  "class A { @B(\"hunter2\") String k = f(\"hunter2\").g(); } // hunter2\n",
		"a.kt":    "val k = f(\"hunter2\").g() to \"hunter2\" // hunter2\n",
		"a.cs":    "class A { [B(\"hunter2\")] string k = f($\"hunter2{x}\").g(); } // hunter2\n",
		"a.swift": "let k = f(a: \"hunter2\").g() // hunter2\n",
		"a.scala": "val k = f(s\"hunter2$x\").g // hunter2\n",
		"a.sh":    "K=hunter2 login -p hunter2 # hunter2\n",
		"a.sql":   "insert into t values ('hunter2', \"hunter2\"); -- hunter2\n",
		"a.tf":    "module \"a\" { source = \"git::https://hunter2@host\" }\n",
	} {
		if record := extract(t, name, source).Encode(); bytes.Contains(record, []byte("hunter")) {
			t.Errorf("%s: the facts hold a literal: %q", name, record)
		}
	}
}

func TestPreludesParse(t *testing.T) {
	for _, family := range families {
		if d := family.dialect(); d.Prelude != "" {
			if parsed := extract(t, d.PreludePath, d.Prelude); parsed.Partial || len(parsed.Definitions) == 0 {
				t.Errorf("%s has a syntax error", d.PreludePath)
			}
		}
	}
}

// Markup is cut by hand, so each byte of it may be where the file ends, or where something is missing.
func TestUnfinishedTemplates(t *testing.T) {
	for _, file := range samples(t) {
		cut, source := Detect(file.Name).Cut, string(file.Data)
		for end := 0; cut != nil && end < len(source); end++ {
			cut(&parse.Embedded{Source: source[:end]})
			cut(&parse.Embedded{Source: source[:end] + source[end+1:]})
		}
	}
}
