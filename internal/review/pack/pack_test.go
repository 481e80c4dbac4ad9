package pack

import (
	stdxml "encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/tokens"
)

func numbered(from, to int, pattern string) (form Form) {
	for n := from; n <= to; n++ {
		form = append(form, Line{Number: n, Text: fmt.Sprintf(pattern, n)})
	}
	return form
}

func hunk(path string, from, to int) Candidate {
	form := numbered(from, to, "changed(%d)")
	for i := range form {
		form[i].Mark = '+'
	}
	return Candidate{Kind: Diff, Path: path, Score: 1, Forms: []Form{Hunk(form, from, from, "")}}
}

func many(kind Kind, n int) (candidates []Candidate) {
	for i := range n {
		candidates = append(candidates, Candidate{
			Kind: kind, Path: fmt.Sprint(kind, i), Reason: "why", Score: 1, Forms: []Form{numbered(1, 8, "some words on line %d")},
		})
	}
	return candidates
}

func used(d Dossier, section Section) int {
	for _, usage := range d.Sections {
		if Section(usage.Section) == section {
			return usage.Used
		}
	}
	return -1
}

func randomText(r *rand.Rand, words int) string {
	pieces := []string{"total", " ", "```", "</item>", "]]>", "\x1b[2J", "合計", "🙂", "&", `"`, "\t", "/", "\n", "12345", "\u202e", "\xff"}
	var out strings.Builder
	for range r.IntN(words + 1) {
		out.WriteString(pieces[r.IntN(len(pieces))])
	}
	return out.String()
}

func randomInput(r *rand.Rand) Input {
	in := Input{Title: randomText(r, 300), Named: r.IntN(2) == 0}
	for range r.IntN(40) {
		file := File{randomText(r, 30), randomText(r, 10)}
		in.Changed, in.Skipped, in.Related = append(in.Changed, file), append(in.Skipped, file), append(in.Related, file)
		in.Alerts = append(in.Alerts, Alert{"secret", file.Path, 1, randomText(r, 60)})
	}
	for range r.IntN(60) {
		c := Candidate{
			Kind: layouts[r.IntN(len(layouts))].kind, Path: fmt.Sprint("p", r.IntN(5), randomText(r, 1)),
			Symbol: randomText(r, 4), Reason: randomText(r, 8), Score: r.Float64(),
		}
		form := numbered(1+r.IntN(50), 51+r.IntN(10), "%d")
		for i := range form {
			form[i].Text = randomText(r, 12)
		}
		c.Forms = []Form{form, form[:1]}
		in.Candidates = append(in.Candidates, c)
	}
	return in
}

func TestAnyInputFitsAndStaysText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		options := Options{Budget: MinBudget + r.IntN(1<<r.IntN(14)), XML: i%2 == 0}
		if i%5 == 0 {
			options.Shares = map[Section]int{StandardsSection: r.IntN(50000), MapSection: r.IntN(100)}
		}
		d := Pack(randomInput(r), options)
		if n := tokens.Count(d.Text); n > options.Budget || n != d.Used {
			t.Fatalf("case %d: %d tokens, %d reported, budget %d", i, n, d.Used, options.Budget)
		}
		if strings.ContainsAny(d.Text, "\x1b\u202e") {
			t.Fatalf("case %d: a control character got through", i)
		}
		for decoder := stdxml.NewDecoder(strings.NewReader(d.Text)); options.XML; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("case %d: %v", i, err)
			}
		}
	}
}

func TestFenceOutgrowsItsContent(t *testing.T) {
	d := Pack(Input{Candidates: []Candidate{{Kind: Standard, Path: "a.md", Forms: []Form{{{Number: 1, Text: "````"}}}}}}, Options{Budget: 500})
	if !strings.Contains(d.Text, "`````\n````\n`````") {
		t.Error(d.Text)
	}
}

func TestNoLineIsShownTwice(t *testing.T) {
	d := Pack(Input{Candidates: []Candidate{
		hunk("a.go", 4, 6),
		{Kind: Enclosing, Path: "a.go", Score: 1, Forms: []Form{numbered(2, 8, "changed(%d)")}},
		{Kind: Caller, Path: "a.go", Score: 0.5, Forms: []Form{numbered(3, 7, "changed(%d)")}},
		{Kind: Map, Path: "a.go", Score: 1, Forms: []Form{numbered(2, 2, "changed(%d)")}},
	}}, Options{Budget: 2000})
	woven := "@@ -2,4 +2,7 @@\n 2: changed(2)\n 3: changed(3)\n+4: changed(4)\n+5: changed(5)\n+6: changed(6)\n 7: changed(7)\n 8: changed(8)\n"
	if !strings.Contains(d.Text, woven) || strings.Count(d.Text, "changed(") != 7 {
		t.Error(d.Text)
	}
	if len(d.Items) != 2 || strings.Count(d.Items[1].Text, "changed(") != 7 || len(d.Cuts) != 0 {
		t.Errorf("items %+v, cuts %+v", d.Items, d.Cuts)
	}
}

func TestItemsShrinkBeforeTheyDrop(t *testing.T) {
	body := numbered(1, 400, "statement(%d)")
	d := Pack(Input{Candidates: []Candidate{
		{Kind: Definition, Path: "signature.go", Score: 1, Forms: []Form{body, body[:1]}},
		{Kind: Definition, Path: "pointer.go", Score: 1, Forms: []Form{body}},
	}}, Options{Budget: 600})
	if len(d.Items) != 2 || d.Items[0].Text != "statement(1)" || d.Items[1].Text != "" || d.Items[1].EndLine != 400 {
		t.Errorf("%+v", d.Items)
	}
}

func TestCutDiffIsAnnouncedFirst(t *testing.T) {
	var in Input
	for i := range 30 {
		in.Candidates = append(in.Candidates, hunk(fmt.Sprint(i, ".go"), 1, 10))
	}
	d := Pack(in, Options{Budget: 1000})
	if want := fmt.Sprintf("%d of 30 hunks shown\n", len(d.Items)); !strings.HasPrefix(d.Text, want) || len(d.Items)+len(d.Cuts) != 30 {
		t.Error(d.Text)
	}
	if used(d, DiffSection) < 700 {
		t.Errorf("the diff did not inherit the unused budget: %d", used(d, DiffSection))
	}
}

func TestShares(t *testing.T) {
	var all []Candidate
	for _, kind := range []Kind{Standard, Definition, Similar} {
		all = append(all, many(kind, 200)...)
	}
	for name, c := range map[string]struct {
		input   Input
		fixed   map[Section]int
		section Section
		want    int
	}{
		"for a change":             {Input{Candidates: all}, nil, StandardsSection, 3000},
		"for named files":          {Input{Candidates: all, Named: true}, nil, StandardsSection, 4500},
		"structure inherits":       {Input{Candidates: all}, nil, StructureSection, 4800},
		"similar code never does":  {Input{Candidates: many(Similar, 200)}, nil, SimilarSection, 1200},
		"a share raised":           {Input{Candidates: all}, map[Section]int{SimilarSection: 6000}, SimilarSection, 6000},
		"a lowered one stays down": {Input{Candidates: many(Standard, 200)}, map[Section]int{StandardsSection: 700}, StandardsSection, 700},
		"a section turned off":     {Input{Candidates: all}, map[Section]int{StructureSection: 0}, StructureSection, 0},
	} {
		if got := used(Pack(c.input, Options{Budget: 9000, Shares: c.fixed}), c.section); got > c.want || got < c.want*9/10 {
			t.Errorf("%s: %s took %d, want just under %d", name, c.section, got, c.want)
		}
	}
}

func TestAMarginIsNoElision(t *testing.T) {
	section := func(line, margin int) Candidate {
		return Candidate{Kind: Standard, Path: "RULES.md", Score: 1, Margin: margin, Forms: []Form{numbered(line, line, "rule %d")}}
	}
	d := Pack(Input{Candidates: []Candidate{section(1, 0), section(5, 3), section(12, 3)}}, Options{Budget: 1000})
	if want := "rule 1\n\nrule 5\n… lines 6-11 elided\nrule 12\n"; !strings.Contains(d.Text, want) {
		t.Errorf("no %q in\n%s", want, d.Text)
	}
}
