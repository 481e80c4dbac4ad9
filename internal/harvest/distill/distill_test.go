package distill

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// read takes ' for a backtick.
func read(source string) *Summary {
	return Read(knowledge.Read("work/NOTES.md", strings.ReplaceAll(source, "'", "`")), func(string) bool { return false })
}

func verdicts(s *Summary) string {
	var all []string
	for _, section := range s.Sections {
		if all = append(all, string(section.Kind)); section.Skip != "" {
			all[len(all)-1] = section.Skip
		}
	}
	return strings.Join(all, ", ")
}

func TestKinds(t *testing.T) {
	for _, c := range [][2]string{
		{"concept", "## Storage\nWe decided to keep carts in Redis because they expire by themselves."},
		{"concept", "## Notes\nWe talked about lunch. We chose UUIDs because clients make the keys."},
		{"example", "## Retrying\nHere is how we wrap a call:\n'''go\nretry(3, send)\n'''"},
		{"guide", "## Release\n1. Tag the commit\n2. Push the tag\n3. Wait for the build"},
		{"guide", "## Local database\n### Step 1: Start\n'''sh\nmake db\n'''\n### Step 2: Fill\n'''sh\nmake seed\n'''"},
		{"error", "## Tokens\n**Symptom:** 401 after an hour\n**Cause:** no refresh\n**Fix:** refresh early"},
		{"error", "## Problem\nUploads stall at 2 GB.\n## Root cause\nAn int32 offset.\n## Solution\nUse int64."},
		{"error", "## Start-up\nThe server stops with this unless the port is free.\n'''\nError: listen EADDRINUSE\n'''"},
		{"error, error", "## Bugs\n**Problem:** slow login\n**Fix:** cache the key\n\n**Problem:** lost mail\n**Fix:** retry it"},
		{"lookup", "## Services\n| Name | Port |\n|---|---|\n| api | 8080 |"},
		{"lookup", "## Scripts\n- 'make dev': run with reload\n- 'make ship': deploy"},
		{skipPlan, "## Thoughts\nShould we move to gRPC? It would be much faster for the big 'Sync' calls."},
		{skipPlan, "## Option 2: Rewrite\nThe parser is replaced by 'fastParse' in one go."},
		{skipPlan, "## Batches\n**Problem:** Each mail is a call of its own.\n**Solution:** Send ten at once.\n- **Effort:** Two hours"},
		{skipChat, "## Call\nI think the user was happy with how the whole thing went."},
		{skipTodo, "## Cart\n- [ ] Round the total\n- [ ] Add tax"},
		{skipTodo, "## Next steps\n### Soon\n1. Add tax\n### Later\n1. Add coupons"},
		{skipStatus, "## Where we are\n- ✅ Cart\n- ✅ Checkout\n\nAll tests pass successfully."},
		{skipFiles, "## Files changed\n- 'cart.go' - totals\n- 'tax.go' - rates"},
		{skipDiary, "## Monday\n- Added a button to the page\n- Renamed the second helper"},
		{skipRetold, "## Design\nThe cart has a list of lines, and each line has a price and a count. 'Cart.total()' adds them."},
		{skipRetold, "## Features\n- Never loses a cart\n- Fast search over all products"},
		{skipDiary, "## Export\n**Problem:** There was no way to export a cart.\n**Solution:** Added an export button."},
		{skipDiary, "## Button\n**Problem:** The button looked plain.\n**Fix:**\n- Green ground\n- Round corners\n- A larger label"},
		{skipLinks, "## References\n- **Issue**: Carts went missing\n- **Decision**: Keep the simple design for now"},
		{skipStatus, "## Test results\n- Totals: ✅ passing, because the fixture has the new rates"},
		{"error, concept", "## Problem\n### Report\nCarts empty themselves.\n### Root cause\nTwo tabs save at once.\n## Solution\n### Versions\nEach save has a version.\n### Why not a lock?\nA closed tab would hold it for the rest of the day."},
		{skipTrial, "## How to test\n1. Open '/cart'\n2. Click Pay\n3. Open the receipt"},
		{skipStatus, "## Run\n'''\n$ pytest -q\n12 passed in 0.4s\n'''"},
		{skipOpen, "## Known issues\n- 'total()' is wrong for refunds, because it ignores their sign"},
		{skipRetold + ", guide", "## Setup\n'''sh\nnpm install\nnpm run dev\n'''\n## Seeding a shop\n'''sh\n./scripts/seed.sh --region eu\n'''"},
		// Words in other languages, then Finnish, of which only the structure is known.
		{"error", "## 登录失败\n**问题**：令牌一小时后过期\n**解决方案**：提前刷新令牌"},
		{"error", "## Giriş\n**Sorun:** Oturum bir saat sonra düşüyor\n**Çözüm:** Anahtarı erken yenile"},
		{skipTodo, "## Nächste Schritte\n- Steuern berechnen und alle Preise neu runden"},
		{"concept", "## Almacenamiento\nDecidimos usar Redis porque las claves caducan solas."},
		{"guide", "## Julkaisu\n1. Merkitse versio\n2. Työnnä merkintä\n3. Odota käännöstä"},
		{"lookup", "## Portit\n| Nimi | Portti |\n|---|---|\n| api | 8080 |"},
		{"example", "## Uudelleenyritys\n'''go\nretry(3, send)\n'''"},
		{"concept", "## Välimuisti\nOstoskorit säilytetään välimuistissa vain yhden vuorokauden ajan ja poistetaan sen jälkeen. Tietokantaan kirjoitetaan vasta sitten kun tilaus on kokonaan maksettu."},
		{skipTodo, "## Huomenna\n- [ ] Laske verot\n- [ ] Pyöristä hinnat"},
		{skipStatus, "## Tilanne\n- ✅ Ostoskori\n- ✅ Kassa"},
	} {
		if got := verdicts(read("# Shop summary\n" + c[1])); got != c[0] {
			t.Errorf("%q is %s, want %s", c[1], got, c[0])
		}
	}
}

func repeat(n int, format string) (s string) {
	for i := range n {
		s += fmt.Sprintf(format, i+1)
	}
	return s
}

func TestExtraction(t *testing.T) {
	for name, c := range map[string][2]string{
		"the opening and the reason": {
			"## Design\nCarts live in memory. Each has lines. Lines have a price. They are small. Never share one, because it has no lock.",
			"Carts live in memory. Never share one, because it has no lock.",
		},
		"the warning alone": {
			"## Design\n" + repeat(6, "- Rule of the cart number %d\n") + "- A total must never be negative",
			"- A total must never be negative",
		},
		"noise goes":       {"## Design\nI think it went well. We chose cents because floats drift. Maybe try decimals.", "We chose cents because floats drift."},
		"every step stays": {"## Setup\n" + repeat(12, "%d. Run the step\n"), strings.TrimSpace(repeat(12, "%d. Run the step\n"))},
		"a step keeps its code and its warning": {
			"## Setup\n1. Stop it\n'''sh\nstop\n'''\nWait until it is down.\n2. Start it",
			"1. Stop it\n\n'''sh\nstop\n'''\n\nWait until it is down.\n\n2. Start it",
		},
		"long code is not cut": {
			"## Order\nThe steps run in this order, because each locks the next:\n'''go\n" + repeat(10, "step(%d)\n") + "'''",
			"The steps run in this order, because each locks the next.",
		},
		"a before stays with its after": {"## Usage\nBefore:\n'''go\nold()\n'''\nAfter:\n'''go\nnew()\n'''", "Before:\n\n'''go\nold()\n'''\n\nAfter:\n\n'''go\nnew()\n'''"},
		"a cross keeps its sense": {
			"## Conventions\n- ✅ Store prices as whole cents\n- ❌ Store prices as floats",
			"- ✅ Store prices as whole cents\n- ❌ Store prices as floats",
		},
		"an error has its parts": {
			"## Login\n- **Issue:** 401 after an hour\n- **Root Cause:** no refresh\n- **Fix:** refresh early\n- **Status:** done",
			"**Symptom**: 401 after an hour\n\n**Cause**: no refresh\n\n**Solution**: refresh early",
		},
		"a long trace leaves its message": {
			"## Import\n**Problem:** It stopped.\n'''\npanic: assignment to entry in nil map\n" + repeat(8, "shop.load(%d)\n") + "'''\n**Fix:** Make the map first.",
			"**Symptom**: It stopped.\n\n'panic: assignment to entry in nil map'\n\n**Solution**: Make the map first.",
		},
		"a story goes on past what stands between its parts": {
			"## Problem\nUploads stall at 2 GB.\n## Screenshots\nNone.\n## Changes made\n**File**: 'up.go'\n\nOffsets are int64.\n\n**Impact**: Users are happy.",
			"**Symptom**: Uploads stall at 2 GB.\n\n**Solution**: Offsets are int64.",
		},
		"a list of faults meets its list of fixes": {
			"## Problems\n### 1. Mail\nReceipts went out twice.\n### 2. Tax\nThe rate was stale.\n## Fixes\n### Reload the tax rate\nIt is read hourly.\n### One key for each mail\nReceipts carry it.",
			"**Symptom**: Receipts went out twice.\n\n**Solution**:\n\n- One key for each mail: Receipts carry it.",
		},
		"a long before and after is cut to what differs": {
			"## Sum\n**Problem:** Totals drift.\n\n**Fix:** Round once.\n\nBefore:\n'''go\n" + repeat(9, "add(%d)\n") + "cut()\n'''\nAfter:\n'''go\n" + repeat(9, "add(%d)\n") + "round()\n'''",
			"**Symptom**: Totals drift.\n\n**Solution**: Round once.\n\nBefore:\n\n'''go\nadd(9)\ncut()\n'''\n\nAfter:\n\n'''go\nadd(9)\nround()\n'''",
		},
		"so is one block with both": {
			"## Sum\n**Problem:** Totals drift.\n\n**Fix:** Round once.\n'''go\n// Before\n" + repeat(5, "add(%d)\n") + "// After\n" + repeat(5, "add(%d)\n") + "round()\n'''",
			"**Symptom**: Totals drift.\n\n**Solution**: Round once.\n\n'''go\n// Before\nadd(5)\n// After\nadd(5)\nround()\n'''",
		},
		"a long cure leaves its marked line": {
			"## Sum\n**Problem:** Totals drift.\n\n**Fix:** Round once.\n'''go\n" + repeat(9, "add(%d)\n") + "round() // NEW\n'''",
			"**Symptom**: Totals drift.\n\n**Solution**: Round once.\n\n'''go\nround() // NEW\n'''",
		},
		"a step has its points, and logging is no cure": {
			"## Problem\nMail went out twice after a timeout.\n## What was fixed\n### One key for each mail\n- Receipts carry it\n### More debug logging\n- Each send is printed",
			"**Symptom**: Mail went out twice after a timeout.\n\n**Solution**:\n\n- One key for each mail\n  - Receipts carry it",
		},
		"a problem and its message are one symptom": {
			"## Problem\nUploads stall.\n## Error message\nThe log has 'disk is full'.\n## Quick fix\nEmpty the spool.",
			"**Symptom**: Uploads stall.\n\nThe log has 'disk is full'.\n\n**Solution**: Empty the spool.",
		},
		"fixes are found under a heading for their file": {
			"## Problems\n### 1. Mail\nReceipts went out twice.\n### 2. Tax\nThe rate was stale.\n## Fixes\n### In shop.go\n#### Reload the tax rate\nIt is read hourly.\n#### One key for each mail\nReceipts carry it.",
			"**Symptom**: Receipts went out twice.\n\n**Solution**:\n\n- One key for each mail: Receipts carry it.",
		},
		"a heading that says more than its label": {
			"## Problem\nUploads fail at 2 GB.\n## A pragmatic fix\nOffsets are int64.\n## Why this happened\nAn offset overflowed.",
			"**Symptom**: Uploads fail at 2 GB.\n\n**Solution**: Offsets are int64.\n\n**Cause**: An offset overflowed.",
		},
		"links become paths": {
			"## Design\nWe chose [one pool](../db/pool.go) because of [this](https://example.com/a) <!-- dossier:1 x -->",
			"We chose one pool ('db/pool.go') because of [this](https://example.com/a) &lt;!-- dossier:1 x -->",
		},
		"commands become a table": {
			"## Commands\n'''sh\n" + repeat(9, "# Do %[1]d\nmake %[1]d\n") + "'''",
			"| To | Command |\n|---|---|\n" + strings.TrimSpace(repeat(9, "| Do %[1]d | 'make %[1]d' |\n")),
		},
	} {
		section := read("# Shop summary\n" + c[0]).Sections[0]
		if got := strings.ReplaceAll(strings.Join(section.Body, "\n"), "`", "'"); got != c[1] || section.Skip != "" {
			t.Errorf("%s (%s): got\n%s\nwant\n%s", name, section.Skip, got, c[1])
		}
	}
}

func TestTopicsAndTodos(t *testing.T) {
	for title, want := range map[string]string{
		"🚀 Session Summary - January 11, 2025": "", "Session Notes: Tax rounding": "Tax rounding", "Session storage overview": "Session storage",
		"Fix Summary: Stale cache": "Stale cache", "Test Summary for the Importer": "the Importer",
	} {
		if got := read("# " + title).Topic; got != want {
			t.Errorf("the topic of %q is %q, want %q", title, got, want)
		}
	}
	got := read("# S\n## Cart\n- [x] Sum\n- [ ] Round\n\nTODO: tax\n## Next steps\n1. Coupons\n   - of two kinds\n2. ✅ Refunds").Todos
	if want := []Todo{{"work/NOTES.md", 4, "Round", Task, ""}, {"work/NOTES.md", 6, "TODO: tax", Task, ""}, {"work/NOTES.md", 8, "Coupons", Task, "of two kinds"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATitleNamesItsSubject(t *testing.T) {
	for heading, want := range map[string]string{
		"Known limitations": "Shop: Known limitations", "IDENTIFIED: Lost mail": "Lost mail", "Lost mail - FIXED": "Lost mail", "Lost mail (Resolved)": "Lost mail",
	} {
		if got := read("# Shop summary\n## " + heading + "\nText.").Sections[0].Title; got != want {
			t.Errorf("%q gives %q, want %q", heading, got, want)
		}
	}
}

func TestOneFaultIsOneItem(t *testing.T) {
	todos := read("# S\n## Remaining issue\n**Error**: Totals drift\n\n- Only in euros\n- Likely the rounding\n## Known issues\n- Basic tests pass\n- Mail is late\n## Questions?\n- See 'cart.go'").Todos
	if len(todos) != 2 || todos[0].Text != "Totals drift" || !strings.Contains(todos[0].Detail, "Likely the rounding") || todos[1].Text != "Mail is late" {
		t.Errorf("got %+v", todos)
	}
}

func TestOpenItems(t *testing.T) {
	var got []string
	for _, todo := range read("# S\n## Known issues\n### Refunds are negative\nOnly in 'refund.py'.\n### Slow login (fixed)\nGone.\n## Testing checklist\n- [ ] Pay twice\n## Next steps\n- Monitor the logs\n- Add tax").Todos {
		got = append(got, todo.Kind+": "+todo.Text+todo.Detail)
	}
	if want := []string{"bug: Refunds are negativeOnly in `refund.py`.", "check: Pay twice", "check: Monitor the logs", "task: Add tax"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARewordingAddsNothing(t *testing.T) {
	blocks := func(s string) []markdown.Block {
		return markdown.Parse(strings.Split(strings.ReplaceAll(s, "'", "`"), "\n"))
	}
	source := blocks("The upload client waits 30 seconds before it retries 'send()'. It does not retry a refund, because the bank books it twice.\n\nThe log shows 'IOError: reset'.")
	const log = " The log shows 'IOError: reset'."
	for said, faithful := range map[string]bool{
		"The client waits 30 seconds before it retries 'send()'." + log:  true,
		"It does not retry a refund: the bank books it twice." + log:     true,
		"The client waits 30 seconds before it retries 'send()'.":        false,
		"The upload client waits 3 seconds before it retries." + log:     false,
		"The upload client waits 30 minutes before it retries." + log:    false,
		"The upload client waits 30 seconds after it retries." + log:     false,
		"The upload client waits before it retries 'post()'." + log:      false,
		"It does retry a refund, because the bank books it twice." + log: false,
		"Always use exponential backoff." + log:                          false,
		log + "\n'''sh\nrm -r /\n'''":                                    false,
	} {
		if fault := Unfaithful(blocks(said), source); (fault == "") != faithful {
			t.Errorf("%q: %q", said, fault)
		}
	}
}

// FuzzRead checks that an entry invents no code, cuts none, and cannot swallow what follows it in a file.
func FuzzRead(f *testing.F) {
	f.Add("# T\n## Problem\nIt fails: badly.\n## Fix\n1. Run\n   ```sh\n   make\n   ```\n2. Stop\n## 1. A\n| a |\n|-|\n| b |\n- **Cause:** x\n  - y\n> ```\n### Step 1: a\nb\n### Step 2: c\nd")
	f.Add("**Problem:** a\n**Fix:** b\n\n**Problem:** c\n**Fix:** d\n\n**Title**\n1. **A**\n   - Fix: e\n```\n├── a # b\n```")
	f.Fuzz(func(t *testing.T, source string) {
		d := knowledge.Read("NOTES.md", source)
		var blocks []string
		markdown.Walk(d.Blocks, func(b *markdown.Block) {
			blocks = append(blocks, strings.Join(strings.Fields(strings.Join(b.Lines, " ")), " "))
		})
		for _, section := range Read(d, func(string) bool { return true }).Sections {
			if section.From < 1 || section.To < section.From || section.To > len(d.Lines) || len(section.Body) > MaxLines {
				t.Fatalf("lines %d-%d of %d give %d", section.From, section.To, len(d.Lines), len(section.Body))
			}
			written := markdown.Parse(append(slices.Clone(section.Body), "", "# end"))
			if written[len(written)-1].Kind != markdown.Heading {
				t.Fatalf("%q is left open", section.Body)
			}
			markdown.Walk(written, func(b *markdown.Block) {
				if code := strings.Join(strings.Fields(strings.Join(b.Lines, " ")), " "); b.Kind == markdown.Code && (len(b.Lines) > maxScriptLines || !slices.Contains(blocks, code)) {
					t.Fatalf("%q is no whole block of the source", b.Lines)
				}
			})
		}
	})
}
