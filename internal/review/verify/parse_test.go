package verify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
)

const (
	plain = `{"path": "a b.go", "line": 3, "quote": "x()", "message": "m", "severity": "high"}`
	sarif = `{"runs": [{"artifacts": [{"location": {"uri": "a%20b.go"}}], "results": [{"level": "error", "message": {"text": "{0}", "arguments": ["m"]},
		"locations": [{"physicalLocation": {"artifactLocation": {"index": 0}, "region": {"startLine": 3, "snippet": {"text": "x()"}}}}]}]}]}`
)

func TestParseReadsEachForm(t *testing.T) {
	for source, count := range map[string]int{
		`{"comments": []}`:                                    0,
		`{"comments": [` + plain + `]}`:                       1,
		"\ufeff[" + plain + ",\r\n" + plain + "]":             2,
		plain + "\n" + plain:                                  2,
		"Here:\n```json\n{\"comments\": [" + plain + ",]}```": 1,
		sarif: 1,
		"One:\n```json\n[" + plain + "]\n```\nTwo:\n```\n{\"findings\": [" + plain + "]}\n```\n```json\n[1]\n```": 2,
		"None:\n```json\n[]\n```":                                                               0,
		"Not\n```json\n[]\n```\nbut {\"findings\": [" + plain + "]}":                            1,
		`{"comments": [], "error": null, "errors": []}`:                                         0,
		`[{"File": "a b.go:3", "existing_code": ["x()"], "body": "m", "level": "Major"}]`:       1,
		`[{"path": "a b.go", "lines": "3-4", "code": "x()", "comment": "m", "severity": "P1"}]`: 1,
	} {
		comments, err := Parse([]byte(source))
		if err != nil || len(comments) != count {
			t.Errorf("%s: %d comments, %v", source, len(comments), err)
		}
		for _, c := range comments {
			if got := fmt.Sprintln(c.Path, c.Line, c.Quote, c.Message, c.Severity); got != "a b.go 3 x() m high\n" {
				t.Errorf("%s: got %s", source, got)
			}
		}
	}
}

// Input that is read in part would drop comments silently.
func TestParseRefusesWhatItCannotReadWhole(t *testing.T) {
	for _, source := range []string{
		"", "\x00\x01", "Looks good.", "null", `{"issues": []}`, `{"comments": null}`,
		`{"comments": [` + plain + `, {"path": "b.go", "li`,
		plain + "\n" + `{"path": "b.go", "li`,
		`{"runs": [{"invocations": [{"executionSuccessful": false}], "results": []}]}`,
		`{"outcome": "failed", "comments": []}`,
		`{"comments": [], "error": "timed out"}`, `[{"error": {"code": 500}}]`,
		"Not\n```json\n[]\n```\nbut\n```json\n[" + plain + ", {",
	} {
		if comments, err := Parse([]byte(source)); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, %v", source, comments, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("[" + plain + "]"))
	f.Add([]byte(sarif))
	f.Fuzz(func(t *testing.T, data []byte) {
		comments, err := Parse(data)
		if err != nil && comments != nil {
			t.Errorf("both comments and %v", err)
		}
		for _, c := range comments {
			if c.Severity != Severity(c.Severity) {
				t.Errorf("the severity %q", c.Severity)
			}
		}
	})
}

// Any quote is placed within the file or nowhere, and a line of the file is found.
func FuzzLocate(f *testing.F) {
	f.Add("a := 1\n\nif a {\n}\n", "+1| a := ...\n-}", 2)
	f.Fuzz(func(t *testing.T, source, quote string, line int) {
		lines := text.Lines(strings.ToValidUTF8(source, ""))
		sides := []*side{{name: New, raw: func() *squeezed { return squeeze(lines) }}, {name: Old, raw: func() *squeezed { return squeeze(nil) }}}
		for _, s := range sides {
			s.masked, s.file = s.raw, &excerpt.File{}
		}
		if found := locate(sides, quote, line, ""); found != nil && (found.span.Start < 1 || found.span.End > len(lines)) {
			t.Errorf("placed at %v of %d lines", found.span, len(lines))
		}
		for i, own := range lines {
			if found := locate(sides, own, i+1, ""); squeeze(lines[i:i+1]).Text != "" && (found == nil || found.span.Start != i+1) {
				t.Errorf("line %d, %q, is placed at %v", i+1, own, found)
			}
		}
	})
}
