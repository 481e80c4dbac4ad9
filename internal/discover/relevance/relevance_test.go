package relevance

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestWeigh(t *testing.T) {
	view, err := index.InMemory(t.Context(), snapshot.FromMap(map[string]string{
		"shop/cart.py":     "class Cart:\n    def total(self):\n        return self.net - self.coupon.discount\n\ndef apply_coupon(cart): pass\n",
		"shop/invoice.py":  "class Invoice:\n    def total(self): pass\n",
		"requirements.txt": "requests>=2\nJinja2\n",
		"README.md":        "A shop.\n",
		"notes.md":         "The telescope mirror fogs on humid nights\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	corpus := Corpus{View: view, History: &history.History{}, Excluded: func(path string) bool { return path == "notes.md" }}
	for _, test := range []struct {
		report   Report
		relevant bool
		evidence string // the first
	}{
		{Report{Summary: "Invoice.total overflows"}, true, "symbol shop/invoice.py:2"},
		{Report{Summary: "apply_coupon is baffling", Detail: strings.Repeat("Nobody whom we interviewed on Tuesday understood its purpose. ", 3)}, true, "symbol shop/cart.py:5"},
		{Report{Summary: "Traceback at /srv/app/shop/cart.py"}, true, "file shop/cart.py"},
		{Report{Summary: "Something is off", Paths: []string{`.\shop\invoice.py:2`}}, true, "file shop/invoice.py"},
		{Report{Summary: "shop.invoice is imported lazily"}, true, "file shop/invoice.py"},
		{Report{Summary: "A sandbox escape in jinja2"}, true, "dependency requirements.txt:2"},
		{Report{Summary: "Redirects leak headers in requests 2.30"}, true, "dependency requirements.txt:1"},
		{Report{Summary: "A coupon's discount can exceed the cart"}, true, "text shop/cart.py:"},
		{Report{Summary: "Pilots' requests for winter leave are denied by the airline"}, false, ""},
		{Report{Summary: "The telescope mirror fogs on humid nights"}, false, ""},
		{Report{Summary: "README.md misspells OrbitSolver in lib/orbit.rs"}, false, "file README.md"},
	} {
		scores, err := Weigh(t.Context(), corpus, []Report{test.report})
		if err != nil {
			t.Fatal(err)
		}
		evidence := ""
		if len(scores[0].Evidence) > 0 {
			evidence = scores[0].Evidence[0].Kind + " " + scores[0].Evidence[0].Place()
		}
		if relevance := scores[0].Relevance; test.relevant && relevance < 0.75 || !test.relevant && relevance > 0.4 ||
			!strings.HasPrefix(evidence, test.evidence) || test.evidence == "" && evidence != "" {
			t.Errorf("%q: got %.2f and %q", test.report.Summary, relevance, evidence)
		}
	}
}

var manifests = map[string]string{
	"go.mod":           "module x\nrequire a.io/one v1.0.0\nrequire (\n\ta.io/two v2.0.0\n\ta.io/far v1.0.0 // indirect\n)\n",
	"package.json":     `{"name": "x", "dependencies": {"one": "1"}, "scripts": {"far": "y"}, "devDependencies": {"@a/two": "2"}}`,
	"Cargo.toml":       "[package]\nname = \"far\"\n[dependencies]\none = { version = \"1\" }\n\n[dependencies.two]\nversion = \"2\"\n",
	"pyproject.toml":   "[project]\nname = \"far\"\ndependencies = [\n  \"one[x]>=1\",\n  'two',\n]\nkeywords = [\"far\"]\n",
	"requirements.txt": "# far\none==1\n-r far.txt\ntwo\n",
	"pom.xml":          "<artifactId>far</artifactId><dependency><artifactId>one</artifactId></dependency><dependency><artifactId>two</artifactId></dependency>",
	"build.gradle.kts": "api(\"a.b:one:1\")\nimplementation 'a:two:2'\n",
	"Gemfile":          "gem 'one'\n# gem 'far'\n  gem \"two\", '2'\n",
	"a.csproj":         `<PackageReference Include="one" /><PackageReference Include="two" />`,
}

func TestManifests(t *testing.T) {
	for name, content := range manifests {
		if found := readManifest(name, content); len(found) != 2 || !strings.HasSuffix(found[0].Name, "one") || !strings.HasSuffix(found[1].Name, "two") {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func FuzzManifest(f *testing.F) {
	for name, content := range manifests {
		f.Add(name, content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		for _, e := range readManifest(name, content) {
			if line := strings.Split(content, "\n")[e.Line-1]; !strings.Contains(line, strings.Split(e.Name, "\n")[0]) {
				t.Errorf("%+v is not on %q", e, line)
			}
		}
	})
}
