package standards

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/config"
)

var (
	testRoom = Room{Usual: 2200, Most: 5400}
	onCart   = Focus{Paths: []string{"shop/checkout/cart.ts"}, Text: "function applyDiscount(prices) { return sum * 1.2 }"}
)

const money = "Never use floating point for money."

// shownText is the lines of a selection that a dossier shows.
func shownText(selection Selection) string {
	var all strings.Builder
	for _, section := range selection.Sections {
		for i, line := range strings.Split(section.Text, "\n") {
			if short, isCut := section.Abridged[i]; !isCut {
				all.WriteString(line + "\n")
			} else if short != "" {
				all.WriteString(short + "\n")
			}
		}
	}
	return all.String()
}

// guide repeats a sentence under a heading, once for each of twenty places.
func guide(heading, sentence string) string {
	content := "\n## " + heading + "\n\n"
	for i := range 20 {
		content += "- " + fmt.Sprintf(sentence, fmt.Sprint("Town", i)) + "\n"
	}
	return content
}

var otherSubjects = guide("Database migrations", "The schema for %s is migrated at night, after a backup has been restored.") +
	guide("Terraform", "The cluster in %s must have its own workspace and state bucket.") +
	guide("The newsletter", "Always send readers in %s their photograph on Tuesday morning.") +
	guide("Opening a pull request", "If you live in %s, fork the repository and wait for an answer.")

func TestWhatAChangeGets(t *testing.T) {
	for _, test := range []struct {
		name    string
		files   files
		focus   *Focus
		in, out []string
	}{
		{
			name:  "other subjects",
			files: files{"AGENTS.md": "# Shop\n\n## Code style\n\n- Indent with tabs.\n" + otherSubjects},
			in:    []string{"## Code style\n\n- Indent with tabs."}, out: []string{"Town"},
		},
		{
			name:  "the subject of a path",
			files: files{"AGENTS.md": otherSubjects}, focus: &Focus{Paths: []string{"db/migrations/2.sql"}},
			in: []string{"Town19 is migrated"}, out: []string{"cluster", "photograph"},
		},
		{
			name: "language",
			files: files{"AGENTS.md": otherSubjects + "## TypeScript\nExport types by name.\n## Python\nSort the imports.\n- Never call `os.system()`.\n" +
				"## Style (enforced by robots)\n- Lines end at 99.\n- Run gofmt on Golang files.\n"},
			in: []string{"Export types", "Lines end"}, out: []string{"Sort the", "os.system", "gofmt"},
		},
		{
			name: "names, files and folders",
			files: files{"AGENTS.md": otherSubjects + "## Lore\n\nOld notes.\n\n- `applyDiscount` rounds down.\n- `cart.ts` is frozen.\n- `shop/checkout/` is audited.\n" +
				"- `shop/search/` is slow.\n\n## Gardens\n\n" + strings.Repeat("Tulips flower early. ", 70)},
			in: []string{"rounds down", "is frozen", "is audited"}, out: []string{"is slow", "Tulips"},
		},
		{
			name: "process",
			files: files{
				"AGENTS.md": otherSubjects + "## Rules\n- Keep functions small.\n- Never force push.\n- Always run `make` first.\n- `make fmt` tidies up.\n- [Contents](#rules)\n## Setup\n```sh\nmake install\n```\n" +
					"## Contributing guidelines\n- Features are opt-in.\n",
				"CONTRIBUTING.md": "## Conduct\nAlways be kind to all.\n## Pull requests\n- Sign the CLA.\n- A bug fix needs a test.\n",
			},
			in: []string{"functions small", "opt-in", "needs a test"}, out: []string{"force push", "make", "Contents", "kind", "CLA"},
		},
		{
			name:  "a table keeps its header",
			files: files{"AGENTS.md": otherSubjects + "## Owners\n\n| File | Note |\n|---|---|\n| `mail.ts` | Queued |\n| `cart.ts` | In cents |\n| Logs | Never hold a card's number |\n"},
			in:    []string{"## Owners\n", "| File | Note |\n|---|---|\n| `cart.ts` | In cents |\n| Logs | Never"}, out: []string{"Queued"},
		},
		{
			name: "code blocks",
			files: files{"AGENTS.md": otherSubjects + "## Gardens\n```\n# Style\nNever water at noon.\n```\n" +
				"## Error handling\nWrap the cause:\n```ts\nthrow wrap(cause)\n```\n```python\nraise wrap(cause)\n```\n"},
			in: []string{"Wrap the cause:\n```ts\nthrow wrap(cause)\n```"}, out: []string{"noon", "raise"},
		},
		{
			name:  "a list keeps the words that negate it",
			files: files{"AGENTS.md": otherSubjects + "## Gardens\nNever:\n- Swallow an exception\n\n### Don'ts\n- Trust the clock\n"},
			in:    []string{"Never:\n- Swallow", "### Don'ts\n- Trust"},
		},
		{
			name:  "one huge paragraph",
			files: files{"AGENTS.md": strings.Repeat("The tulips flower early. ", 2000) + money + strings.Repeat(" The roses come late.", 2000) + " `cart.ts` is frozen."},
			in:    []string{"… " + money + " … `cart.ts` is frozen.\n"}, out: []string{"early. The", "roses"},
		},
		{
			name:  "CRLF",
			files: files{"AGENTS.md": strings.ReplaceAll(otherSubjects+"- "+money+"\n## Naming\nShort names\nwin.\n", "\n", "\r\n")},
			in:    []string{money, "Short names\nwin."}, out: []string{"Town", "\r"},
		},
		{
			name: "other human languages",
			files: files{
				"AGENTS.md": strings.Repeat(guide("Garten", "Im Beet von %s blühen die Tulpen sehr früh."), 30) + "- Geld wird niemals gerundet.\n",
				"CLAUDE.md": "## 风格\n\n函数要短。\n\n## 金额\n\n" + strings.Repeat("郁金香开得早。", 400) + "禁止用浮点数表示金额。\n",
			},
			in: []string{"niemals gerundet", "禁止用浮点数表示金额。"},
		},
		{
			name:  "a short file in another human language",
			files: files{"AGENTS.md": "# Règles\n\n## Montants\n\n" + strings.Repeat("Les montants sont en centimes. ", 20) + "\n\n## Noms\n\nChoisir des noms courts.\n"},
			in:    []string{"centimes", "noms courts"},
		},
		{
			name:  "a folder's README",
			files: files{".claude/rules/README.md": "Always put one rule in a file here.", ".claude/rules/money.md": "Count in cents."},
			in:    []string{"cents"}, out: []string{"one rule"},
		},
		{
			name:  "a short scoped file is whole",
			files: files{"AGENTS.md": otherSubjects, "shop/AGENTS.md": "Ask the Python team first."},
			in:    []string{"Python team"}, out: []string{"Town"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.focus == nil {
				test.focus = &onCart
			}
			got := shownText(discover(t, test.files).Select(*test.focus, testRoom))
			for _, text := range slices.Concat(test.in, test.out) {
				if want := slices.Contains(test.in, text); strings.Contains(got, text) != want {
					t.Errorf("%q shown: %v, in\n%.2000s", text, !want, got)
				}
			}
			if size := tokens.Count(got); size > testRoom.Most {
				t.Errorf("%d tokens", size)
			}
		})
	}
}

func TestAGeneralRuleIsShownWhereverItStands(t *testing.T) {
	lines := strings.Split("# Shop\n\nWelcome to the shop, where\n"+strings.Repeat("the prose goes on and on. ", 20)+"\n\n## Python\n\nUse ruff.\n"+otherSubjects, "\n")
	for _, rule := range []string{money, "Times are always stored in UTC.", "Do not swallow an error.", "Never call `eval`.", "Input must not reach a shell.", "Never assume that a list is sorted."} {
		for at := 0; at <= len(lines); at += 1 + at/10 {
			for _, name := range []string{"AGENTS.md", "CONTRIBUTING.md", ".claude/rules/android.md"} {
				for _, marker := range []string{"- ", "\n", ""} {
					content := strings.Join(slices.Insert(slices.Clone(lines), at, marker+rule+"\n"), "\n")
					if !strings.Contains(shownText(discover(t, files{name: content}).Select(onCart, testRoom)), rule) {
						t.Errorf("%q is lost at %s:%d", marker+rule, name, at+1)
					}
				}
			}
		}
	}
}

func TestHundredsOfGeneralRules(t *testing.T) {
	rules := func(n int) (content string) {
		for i := range n {
			content += fmt.Sprintf("- Never let counter %d grow past its limit of %d.\n", i, 7*i)
		}
		return content
	}
	selection := discover(t, files{"AGENTS.md": "## Rules\n" + rules(250)}).Select(onCart, testRoom)
	if got := strings.Count(shownText(selection), "Never"); got != 250 || selection.Crowded || len(selection.Left) > 0 {
		t.Errorf("%d of 250 rules; left %v", got, selection.Left)
	}

	selection = discover(t, files{
		config.Path: "context: A shop\nrules: {critical: [No floats]}", "AGENTS.md": "## Rules\n" + rules(900), "shop/AGENTS.md": "Prices are in cents.",
	}).Select(onCart, testRoom)
	got := shownText(selection)
	if size := tokens.Count(got); size > testRoom.Most || !selection.Crowded || len(selection.Left) != 1 {
		t.Errorf("%d tokens; crowded %v, left %v", size, selection.Crowded, selection.Left)
	}
	if want := "Critical:\n- No floats\nPrices are in cents.\nA shop\n## Rules\n"; !strings.HasPrefix(got, want) {
		t.Errorf("the order of payment is %.200q", got)
	}
}

func TestLeftSaysWhereTheRestIs(t *testing.T) {
	left := discover(t, files{"AGENTS.md": money + "\n" + otherSubjects, "CONTRIBUTING.md": guide("Chat", "People of %s meet on Mondays.")}).Select(onCart, testRoom).Left
	if len(left) != 2 || !left[0].Partly || len(left[0].Headings) != 3 || left[0].Headings[0] != (Heading{"Database migrations", 3}) ||
		left[1].Path != "CONTRIBUTING.md" || left[1].Partly {
		t.Errorf("left %+v", left)
	}
}

// wantOwnLines checks that a selection quotes only what the file says, where it says it.
func wantOwnLines(t *testing.T, selection Selection, lines []string) {
	t.Helper()
	for _, section := range selection.Sections {
		own := strings.Split(section.Text, "\n")
		if !slices.Equal(own, lines[section.StartLine-1:][:len(own)]) {
			t.Fatalf("%q is not at line %d", section.Text, section.StartLine)
		}
		for i, short := range section.Abridged {
			for part := range strings.SplitSeq(short, Ellipsis) {
				if !strings.Contains(own[i], strings.TrimSpace(part)) {
					t.Fatalf("%q is not in %q", part, own[i])
				}
			}
		}
	}
}

func TestSelectionsAreTheFilesOwnLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	blocks := []string{
		"", "", "---", "# Style", "### Python", "**Bold**", "Under\n=====", "Never:", "- item", "  - Never nest été. Or so.", "1. Do not stop", "> Always quote.",
		"| a | b |\n|---|---|\n| never | x |", "```\nx\n```", "<!-- must\n-->", "\u00a0 Spaces。禁止空格。 ", strings.Repeat("Long é text.  ", 130) + money,
	}
	for range 300 {
		content := "Start\n"
		for range random.IntN(30) {
			content += blocks[random.IntN(len(blocks))] + "\n"
		}
		wantOwnLines(t, discover(t, files{"CLAUDE.md": content}).Select(onCart, Room{Usual: 200, Most: 500}), strings.Split(content, "\n"))
	}
}

func TestAmongHundredsOfRuleFilesTheLikeliestAreRead(t *testing.T) {
	const bearing = "Round the result of `applyDiscount` to whole cents."
	all := files{"AGENTS.md": money, ".claude/rules/zebra.md": bearing}
	for i := range 3 * mostRuleFiles {
		all[fmt.Sprintf(".claude/rules/town%d.md", i)] = fmt.Sprintf("The shop in Town%d opens at nine.", i)
	}
	selection := discover(t, all).Select(onCart, testRoom)
	if got := shownText(selection); !strings.Contains(got, money) || !strings.Contains(got, bearing) || !selection.Crowded || len(selection.Left) < 2*mostRuleFiles {
		t.Errorf("%d files are left; crowded %v; shown:\n%s", len(selection.Left), selection.Crowded, got)
	}
}
