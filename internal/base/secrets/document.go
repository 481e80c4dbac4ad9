package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
)

// MaskDocument is Mask for text that is written as Markdown, whatever its name. Besides what any file
// may hold, it knows a value after a bold label, and in a table beside or under its name.
func MaskDocument(name, content string) string {
	lines := strings.Split(maskSpans(name, content), "\n")
	var header []string
	for i, line := range lines {
		if !strings.HasPrefix(strings.TrimSpace(line), "|") {
			header = nil
			fields := strings.Split(strings.ReplaceAll(line, "：", ":"), ":")
			for j := 1; j < len(fields); j++ {
				lines[i] = maskValue(lines[i], fields[j-1], fields[j])
			}
			continue
		}
		cells := markdown.Cells(line)
		for j, cell := range cells {
			if j > 0 {
				lines[i] = maskValue(lines[i], cells[j-1], cell)
			}
			if j < len(header) {
				lines[i] = maskValue(lines[i], header[j], cell)
			}
		}
		if header == nil {
			header = cells
		}
	}
	return strings.Join(lines, "\n")
}

// maskValue asks whether a setting named like the label's end would be a secret, with the first word after it for a value.
func maskValue(line, label, after string) string {
	const shortest, labelWords = 6, 3
	words, fields := words.Split(label), strings.Fields(strings.TrimLeft(after, "* "))
	if len(words) == 0 || len(fields) == 0 {
		return line
	}
	value := strings.Trim(fields[0], "`*\"',")
	// A word, a name in code and a path have neither digits nor such marks.
	if len(value) < shortest || !strings.ContainsAny(value, "0123456789!@#%&") || strings.HasSuffix(value, ")") || len(fields) > 1 && isPlainWords(value) {
		return line
	}
	setting := strings.Join(words[max(0, len(words)-labelWords):], "_") + `="` + value + `"`
	if maskSpans(".env", setting) != setting {
		return strings.ReplaceAll(line, value, masked)
	}
	return line
}
