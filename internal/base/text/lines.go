package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Lines splits decoded text into its lines, without their line ends.
func Lines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
}

// Count gives a number with its regular noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Squeeze leaves one space between words, and none around them.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// Some joins the first few names for a sentence, and counts the others.
func Some(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// Size gives a document's size: "800 bytes", "4.2 KB".
func Size(bytes int64) string {
	if bytes < 1024 {
		return Count(int(bytes), "byte")
	}
	return fmt.Sprintf("%.1f KB", float64(bytes)/1024)
}

// Indentation is the width of the white space that a line starts with. A tab counts as four spaces.
func Indentation(line string) int {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(indent) + 3*strings.Count(indent, "\t")
}

// JSON writes a value and a line end, with <, > and & as they are. Without an indent it is one line.
func JSON(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
