package text

import (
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
