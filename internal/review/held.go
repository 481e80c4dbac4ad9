package review

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
)

// held is what the caller has already, and is not sent again.
type held struct {
	spans map[string]facts.Spans // as they stand, on the caller's word
	lines map[heldLine]bool      // of earlier dossiers
	files map[string]bool        // of either, which then need no map
}

// A heldLine is known by its text too, so that one which has changed since is sent again.
type heldLine struct {
	path   string
	number int
	start  string
}

func newHeldLine(path string, number int, line string) heldLine {
	const compared = 280 // bytes; any item has that much of a long line
	return heldLine{path, number, strings.TrimSpace(text.OneLine(line[:min(len(line), compared)]))}
}

func (j *Job) held() (held, error) {
	h := held{map[string]facts.Spans{}, map[heldLine]bool{}, map[string]bool{}}
	for _, name := range j.Request.Have {
		selections, err := j.SelectAll(name)
		if err != nil {
			return h, usage.Errorf("have: %w", err)
		}
		for _, s := range selections {
			if s.Span.Len() == 0 {
				s.Span = facts.Span{Start: 1, End: 1 << 30}
			}
			h.spans[s.Path], h.files[s.Path] = facts.Merge(append(h.spans[s.Path], s.Span)), true
		}
	}
	for _, item := range j.Request.Seen {
		h.files[item.Path] = true
		for i, line := range strings.Split(item.Text, "\n") {
			if item.Kind != string(pack.Diff) && item.Kind != string(pack.Map) && len(item.LineNumbers) > i {
				h.lines[newHeldLine(item.Path, item.LineNumbers[i], line)] = true
			}
		}
	}
	return h, nil
}

// dropFrom takes the held lines out of all but the diff, and says where it did.
func (h held) dropFrom(offers *evidence.Offers) {
	if len(h.files) == 0 {
		return
	}
	var paths []string
	for i := range offers.Candidates {
		c := &offers.Candidates[i]
		isHeld := func(line pack.Line) bool {
			// Texts without a file, such as the review instructions, have no numbers.
			return line.Number > 0 && h.spans[c.Path].Covers(line.Number) || (line.Number > 0 || c.Kind == pack.Instructions) && h.lines[newHeldLine(c.Path, line.Number, line.Text)]
		}
		for form := len(c.Forms) - 1; form >= 0 && c.Kind != pack.Diff && c.Kind != pack.Map; form-- {
			rest := slices.DeleteFunc(slices.Clone(c.Forms[form]), isHeld)
			if len(rest) == len(c.Forms[form]) {
				continue
			}
			if c.Path != "" && !slices.Contains(paths, c.Path) {
				paths = append(paths, c.Path)
			}
			if form < len(c.Worth) {
				c.Worth[form] *= float64(len(rest)) / float64(len(c.Forms[form]))
			}
			if c.Forms[form] = rest; !slices.ContainsFunc(rest, func(line pack.Line) bool { return strings.TrimSpace(line.Text) != "" }) {
				c.Forms, c.Worth = slices.Delete(c.Forms, form, form+1), slices.Delete(c.Worth, min(form, len(c.Worth)), min(form+1, len(c.Worth)))
			}
		}
	}
	offers.Candidates = slices.DeleteFunc(offers.Candidates, func(c pack.Candidate) bool { return len(c.Forms) == 0 || c.Kind == pack.Map && h.files[c.Path] })
	if paths != nil {
		offers.Coverage = append(offers.Coverage, "Lines that you have already are left out, of "+text.Some(paths, 8)+".")
	}
}
