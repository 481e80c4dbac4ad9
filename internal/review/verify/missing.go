package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/change"
)

// IsMissing reports whether the comment is about something that the change lacks.
func (c Comment) IsMissing() bool { return c.Missing != nil && *c.Missing }

// placeMissing keeps a comment on what is not there, and so cannot be quoted. It stands on the definition
// or the line that it names, else on the file's first edit, else on the file as a whole, which need not exist.
func (c *checker) placeMissing(v *Verdict) {
	if v.OnChange = true; v.Status != NotFound {
		return
	}
	v.Status, v.Note = Unquoted, "it is about something missing, and no code confirms it"
	if strings.TrimSpace(v.Quote) != "" {
		v.Note = "it is about something missing; the file does not hold its quote"
	}
	if files := c.ChangedFiles(); strings.TrimSpace(v.Path) == "" && len(files) > 0 {
		v.Path, v.Line = files[0].Path, 0 // SARIF and annotations need a file
	}
	claimed := v.Line
	v.Path, v.Side, v.Quote, v.Line = text.OneLine(secrets.Mask("", v.Path)), New, "", 0
	if _, exists := c.Files.Lookup(v.Path); exists {
		here, named := c.side(v.Path, New), c.spansOf(v.Symbol, v.Path)
		switch {
		case len(named) > 0 && !named.Overlaps(facts.At(claimed)):
			v.Line = named[0].Start
		case claimed > 0 && claimed <= here.file.All().End:
			v.Line = claimed
		default:
			v.Line = firstEdit(c.changed[v.Path])
		}
	}
	if v.EndLine = v.Line; claimed != v.Line {
		v.ClaimedLine = claimed
	}
}

func firstEdit(file *change.File) int {
	if file == nil || len(file.Hunks) == 0 {
		return 0
	}
	lines := file.Hunks[0].Lines
	first := lines[max(slices.IndexFunc(lines, func(line change.Line) bool { return line.Op != change.Keep }), 0)]
	return cmp.Or(first.New, newLineAt(file, first.Old))
}

// bordersRemoval reports whether lines were taken out, with none in their place, right beside or within a span of the new side.
func (c *checker) bordersRemoval(path string, span facts.Span) bool {
	gaps, known := c.gaps[path]
	if !known && c.changed[path] != nil {
		gaps = gapsIn(c.changed[path].Hunks)
		c.gaps[path] = gaps
	}
	first, _ := slices.BinarySearch(gaps, span.Start-1)
	return first < len(gaps) && gaps[first] <= span.End
}

// gapsIn lists, in order, the lines of the new side after which some were only taken out.
func gapsIn(hunks []change.Hunk) (gaps []int) {
	for _, hunk := range hunks {
		before, removed := hunk.NewStart-min(hunk.NewLines, 1), false
		for _, line := range append(slices.Clone(hunk.Lines), change.Line{Op: change.Keep}) {
			if line.Op == change.Keep && removed {
				gaps = append(gaps, before)
			}
			before, removed = max(before, line.New), line.Op == change.Remove
		}
	}
	return gaps
}
