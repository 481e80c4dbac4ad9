package ingest

import (
	"strings"
	"testing"
)

func TestATrackersExportGivesItsOpenIssues(t *testing.T) {
	for name, test := range map[string]struct{ content, id string }{
		"github.json": {`[[{"id": 901, "number": 7, "html_url": "https://example.com/7", "title": "Totals are wrong", "body": "Tax is added twice.", "state": "open", "labels": [{"name": "P1"}]},
			{"title": "Mend the tax", "state": "open", "pull_request": {"url": "https://example.com/8"}}], [{"title": "Old one", "state": "CLOSED"}]]`, "7"},
		"gitlab.json": {`[{"id": 901, "iid": 7, "web_url": "https://example.com/7", "title": "Totals are wrong", "description": "Tax is added twice.", "state": "opened",
			"closed_at": "2024-01-01", "labels": ["priority::high"]}, {"title": "Old one", "state": "opened", "labels": ["wontfix"]}]`, "7"},
		"jira.json": {`{"issues": [{"id": "901", "key": "S-7", "fields": {"summary": "Totals are wrong", "priority": {"name": "High", "id": "2"}, "resolution": null, "status": {"name": "To Do"},
			"description": {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "Tax is "}, {"type": "text", "text": "added twice."}]}]}}},
			{"key": "S-8", "fields": {"summary": "Old one", "status": {"name": "Live", "statusCategory": {"key": "done"}}}}]}`, "S-7"},
		"beads.jsonl": {`{"id": "s-7", "title": "Totals are wrong", "description": "Tax is added twice.", "status": "open", "priority": 1.0, "issue_type": "bug"}
			{"id": "s-8", "title": "Old one", "status": "tombstone", "priority": 0, "issue_type": "bug"}`, "s-7"},
		"jira.csv":   {"\ufeffSummary,Issue key,Issue id,Status,Priority,Resolution,Description\r\nTotals are wrong,S-7,901,Open,High,,\"Tax is added twice.\"\r\nOld one,S-8,902,Live,Low,Won't Do,\r\n", "S-7"},
		"gitlab.csv": {"sep=;\nIssue ID;Title;State;Description;Labels\n7;Totals are wrong;Open;Tax is added twice.;\"bug,P1\"\n8;Old one;Closed;;\n;;;;\n", "7"},
		"pages.json": {`[{"number": 7, "url": "https://example.com/7", "title": "Totals are wrong", "body": "Tax is added twice.", "labels": [{"name": "priority: high"}]}][
			{"title": "Old one", "state": "closed"}][]`, "7"},
		"graphql.json": {`{"data": {"repository": {"issues": {"edges": [{"node": {"number": 7, "title": "Totals are wrong", "body": "Tax is added twice.", "labels": {"nodes": [{"name": "P1"}]}}},
			{"node": {"title": "Old one", "state": "CLOSED"}}]}}}}`, "7"},
		"board.json": {`{"items": [{"status": "Todo", "priority": "P1", "content": {"number": 7, "title": "Totals are wrong", "body": "Tax is added twice."}},
			{"status": "Done", "content": {"title": "Old one"}}]}`, "7"},
		"alerts.json": {`[{"number": 7, "state": "open", "security_advisory": {"summary": "Totals are wrong", "description": "Tax is added twice.", "severity": "high"}},
			{"number": 8, "state": "fixed", "security_advisory": {"summary": "Old one"}}]`, "7"},
		"jira.xml": {`<rss version="0.92"><channel><item><key id="901">S-7</key><summary>Totals are wrong</summary><description>&lt;p&gt;Tax is added twice.&lt;/p&gt;</description>
			<priority id="2">High</priority><resolution id="-1">Unresolved</resolution></item>
			<item><key id="902">S-8</key><summary>Old one</summary><status>Live</status><statusCategory key="done"/></item></channel></rss>`, "S-7"},
		"sheet.csv":  {"Open bugs, by team\n\nKey;Summary;Priority;Description\nS-7;Totals are wrong;High;Tax is added twice.\nKey;Summary;Priority;Description\n", "S-7"},
		"pasted.csv": {"```csv\nKey,Summary,Priority,Description\nS-7,Totals are wrong,High,Tax is added twice.\n```\n", "S-7"},
		"board.tsv":  {"Title\tID\tStatus\tPriority\tBody\nTotals are wrong\t7\t\tP1\tTax is added twice.\nOld one\t8\t✅ Done\t\t\n", "7"},
	} {
		report := readOne(t, name, test.content)
		if len(report.Claims) != 1 {
			t.Errorf("%s gives %q: %s", name, summaries(report.Claims), report.Note)
		} else if c := report.Claims[0]; c.Summary != "Totals are wrong" || c.Detail != "Tax is added twice." || c.StatedID != test.id || c.Priority != 0.8 {
			t.Errorf("%s gives %+v", name, c)
		}
	}
}

func TestABrokenTableSaysWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{"Title,Body\nOne,\"open\nTwo,b\n": "check the quotes", "a,b\n1,2\n": "column Title or Summary"} {
		if report := readOne(t, "a.csv", content); report.Status != StatusFailed || !strings.Contains(report.Note, want) {
			t.Errorf("%q gives %+v", content, report)
		}
	}
}

func TestWhatIsMarkedDoneIsLeftOut(t *testing.T) {
	const open = "- Exports hang when the socket is closed\n- ❌ Fixed prices are shown without tax\n- [ ] Mail is sent (closed orders only) twice\n"
	for _, done := range []string{
		"- ✅ Totals are wrong", "- Totals are wrong ✔️", "* [X] Totals are wrong", "- ~~Totals are wrong~~", "- Totals are wrong (fixed in 2.1)", "- [DONE] Totals are wrong",
		"- **Resolved:** Totals are wrong", "- Totals are wrong - done", "\n## Done\n\n- Totals are wrong", "\n## ~~Totals are wrong~~\n\nTax is added twice.",
		"\n## Totals are wrong abroad\n\n**Status:** Fixed\n\nTax is added twice.",
	} {
		if got := readOne(t, "a.md", "# Bugs\n\n"+open+done+"\n").Claims; len(got) != 3 || strings.Contains(summaries(got), "Totals") {
			t.Errorf("%q gives %s", done, summaries(got))
		}
	}
}

func TestAScanReadsTheTrackerAndNoAccountOfFinishedWork(t *testing.T) {
	const problem = "## Problem\n\nThe export crashed on empty rows.\n\n"
	options := folderWith(t, map[string]string{
		".beads/issues.jsonl": `{"title": "Totals are wrong", "status": "open"}`, "prices.csv": "name,price\ntea,3\n",
		"export.md":  "# Export\n\n" + problem + "## Changes made\n\nIt now skips them.\n",
		"bugfix.md":  "# Fix of the export\n\n" + problem + "All 12 tests pass.\n",
		"export2.md": "# Export\n\n" + problem + "## Fix\n\nSkip them.\n",
	})
	const want = "bugfix.md skipped 0, export.md skipped 0, export2.md read 1, .beads/issues.jsonl read 1"
	if got := outcomes(Read(t.Context(), Scan(options), options)); got != want {
		t.Errorf("got %s", got)
	}
}
