package python

import (
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// notebooks is Jupyter's format, whose prose and outputs name nothing.
func notebooks() *parse.Language {
	l := python.Inside("notebook", cutNotebook)
	l.Fence, l.HasTemplate = python.Fence, false
	return l
}

// The lines that only IPython knows.
var (
	timed   = regexp.MustCompile(`^(\s*)%(?:time|timeit|prun|memit)(?: +-\w ?\d*)* +`)
	command = regexp.MustCompile(`^(\s*)(?:([\w, ]+= *)?(?:%[A-Za-z%]|![^=]).*|\?+[\w.*]*|[\w.*]+\?+\s*)$`)
)

func cutNotebook(e *parse.Embedded) {
	n, _ := notebook.Parse(e.Source)
	if n.Language != "" && !strings.HasPrefix(n.Language, "python") {
		return
	}
	for _, cell := range n.Cells {
		if !cell.IsCode || len(cell.Lines) == 0 || isForeign(cell.Lines[0].Text) {
			continue
		}
		for _, line := range cell.Lines {
			code := command.ReplaceAllString(timed.ReplaceAllString(line.Text, "$1"), "${1}${2}...")
			e.Replace(line.From, line.To, code+"\n")
		}
	}
}

// isForeign reports whether a cell's first line hands the rest to another program.
func isForeign(first string) bool {
	return strings.HasPrefix(first, "%%") && !text.HasAnyPrefix(first, "%%time", "%%capture", "%%prun")
}
