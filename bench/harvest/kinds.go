package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

type tally struct{ sections, kinds, verdicts int }

// kinds prints how often the kind agrees with the label, and how often the verdict to keep or skip does.
func kinds(labels, dir string, verbose bool) error {
	content, err := os.ReadFile(labels)
	if err != nil {
		return err
	}
	sets := map[string]*tally{}
	for _, row := range text.Lines(string(content)) {
		fields := strings.Split(row, "\t")
		if strings.HasPrefix(row, "#") {
			continue
		} else if len(fields) != 4 {
			return fmt.Errorf("%s: %q does not have four fields", labels, row)
		}
		got, title, err := kindAt(filepath.Join(dir, fields[0]), fields[1])
		if err != nil {
			return err
		}
		for _, set := range []string{fields[3], "all"} {
			sets[set] = cmp.Or(sets[set], &tally{})
			sets[set].add(got, fields[2])
		}
		if verbose && got != fields[2] {
			fmt.Printf("%s:%s %s: labelled %s, sorted as %s\n", fields[0], fields[1], title, fields[2], got)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		t := sets[name]
		fmt.Printf("%-10s %3d sections  kind or skip %.3f  keep or skip %.3f\n", name, t.sections, float64(t.kinds)/float64(t.sections), float64(t.verdicts)/float64(t.sections))
	}
	return nil
}

func (t *tally) add(got, want string) {
	if t.sections++; got == want {
		t.kinds++
	}
	if (got == "skip") == (want == "skip") {
		t.verdicts++
	}
}

// kindAt sorts the item that holds a line. A line that no item holds is skipped.
func kindAt(file, number string) (kind, title string, err error) {
	line, err := strconv.Atoi(number)
	if err != nil {
		return "", "", err
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return "", "", err
	}
	content, _ := text.Decode(raw)
	for _, section := range distill.Read(knowledge.Read(filepath.Base(file), content), func(string) bool { return false }).Sections {
		if section.From <= line && line <= section.To {
			if section.Skip != "" {
				return "skip", section.Title + " (" + section.Skip + ")", nil
			}
			return string(section.Kind), section.Title, nil
		}
	}
	return "skip", "", nil
}
