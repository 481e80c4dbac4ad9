package verify

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// suggest applies a comment's suggestion to the quoted lines, or says why that fails.
func (c *checker) suggest(ctx context.Context, v *Verdict) (fault string) {
	if strings.TrimSpace(v.Suggestion) == "" || v.Status == NotFound || v.Status == Stale {
		return ""
	}
	if v.Side == Old || strings.TrimSpace(v.Quote) == "" || notebook.Is(v.Path) {
		return "it has no lines of the file to replace"
	}
	file, span := c.side(v.Path, New).file, facts.Span{Start: v.Line, End: v.EndLine}
	lines := file.UnmaskedLines()
	quoted := strings.Join(lines[span.Start-1:span.End], "\n")
	quote, suggestion := unfenced(v.Quote), unfenced(v.Suggestion)
	replacement, applies := apply(quoted, quote, suggestion, v.wholeLines)
	leavesOut := func(s string) bool { return ellipsis.MatchString(s) && !ellipsis.MatchString(quoted) }
	switch {
	case strings.Contains(suggestion, "[masked]") || quoted != strings.Join(file.Lines(span), "\n"):
		return "its lines hold a secret"
	case leavesOut(quote) || leavesOut(suggestion):
		return "it or the quote leaves code out"
	case !applies:
		return "it does not fit the quoted lines"
	case replacement == quoted:
		return "it changes nothing"
	}
	after := slices.Concat(lines[:span.Start-1], strings.Split(replacement, "\n"), lines[span.End:])
	if !parses(ctx, v.Path, after) && parses(ctx, v.Path, lines) || misindented(v.Path, after) > misindented(v.Path, lines) {
		return "the file would no longer parse"
	}
	v.Replacement = replacement
	return ""
}

func unfenced(code string) string {
	code = strings.ReplaceAll(code, "\r\n", "\n")
	if parts := fenced.FindStringSubmatch(code); parts != nil && !strings.Contains(parts[2], "`") {
		code = parts[1] + parts[2]
	}
	return strings.TrimRight(strings.TrimLeft(code, "\n"), " \t\n")
}

// apply gives whole lines, since those are what a forge replaces.
func apply(lines, quote, suggestion string, wholeLines bool) (string, bool) {
	if wholeLines {
		return reindented(lines, quote, suggestion), true
	}
	before, after, _ := strings.Cut(lines, strings.TrimSpace(quote))
	if strings.Count(lines, strings.TrimSpace(quote)) != 1 {
		return "", false
	}
	// A model often quotes a part of a line, and suggests all of it.
	part := strings.TrimSpace(suggestion)
	if start := strings.TrimSpace(before); strings.HasPrefix(part, start) && (start != "" || strings.HasSuffix(part, strings.TrimSpace(after))) {
		return reindented(lines, quote, suggestion), true
	}
	return before + part + after, true
}

// reindented gives back the indentation that a model left off: that of every line, or that of the first alone.
func reindented(lines, quote, suggestion string) string {
	indent := lines[:len(lines)-len(strings.TrimLeft(lines, " \t"))]
	if text.Indentation(suggestion) > 0 || indent == "" {
		return suggestion
	}
	first, rest, _ := strings.Cut(suggestion, "\n")
	_, quotedRest, isLong := strings.Cut(quote, "\n")
	onlyFirst := text.Indentation(rest) == text.Indentation(indent) && !text.HasAnySuffix(first, ":", "{", "(", "[")
	if isLong && text.Indentation(quote) == 0 {
		onlyFirst = strings.Contains(lines, "\n"+quotedRest)
	}
	if onlyFirst {
		return indent + suggestion
	}
	rows := strings.Split(suggestion, "\n")
	for i, row := range rows {
		if row != "" {
			rows[i] = indent + row
		}
	}
	return strings.Join(rows, "\n")
}

// parses is true too for a format that has no parser here.
func parses(ctx context.Context, name string, lines []string) bool {
	source := strings.Join(lines, "\n") + "\n"
	switch path.Ext(name) {
	case ".json":
		_, err := hujson.Parse([]byte(source))
		return err == nil
	case ".yaml", ".yml":
		_, err := looseyaml.Parse(source)
		return err == nil
	}
	view, err := index.InMemory(ctx, snapshot.FromMap(map[string]string{name: source}))
	return err != nil || view.File(name) == nil || !view.File(name).Partial()
}

var pythonLiteral = text.Pattern(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*|\\\n`)

// misindented counts the statements of a Python file that stand at a wrong depth, which its grammar forgives.
func misindented(name string, lines []string) (wrong int) {
	if !text.HasAnySuffix(name, ".py", ".pyi") {
		return 0
	}
	code := pythonLiteral().ReplaceAllStringFunc(strings.Join(lines, "\n")+"\nend", func(found string) string {
		return map[byte]string{'"': "s", '\'': "s"}[found[0]]
	})
	depths, brackets, opens := []int{0}, 0, false
	for line := range strings.Lines(code) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if depth := text.Indentation(line); brackets <= 0 {
			isDeeper := depth > depths[len(depths)-1]
			wrong += convert.Bit(isDeeper != opens || !isDeeper && !slices.Contains(depths, depth))
			depths = append(slices.DeleteFunc(depths, func(d int) bool { return d >= depth }), depth)
		}
		for _, r := range line {
			brackets += convert.Bit(strings.ContainsRune("([{", r)) - convert.Bit(strings.ContainsRune(")]}", r))
		}
		opens = strings.HasSuffix(strings.TrimSpace(line), ":")
	}
	return wrong
}
