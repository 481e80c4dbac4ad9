package report

import (
	"fmt"
	"io"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// Posted says in a line what a run did to a pull request.
func Posted(p *dossier.Posting) string {
	what := fmt.Sprintf("the summary, %s on lines and %s marked as mended", text.Count(len(p.Inline), "new comment"), text.Count(len(p.Mended), "remark"))
	if p.Posted {
		return fmt.Sprintf("%s has %s: %s", p.Pull, what, p.URL)
	}
	return fmt.Sprintf("nothing was posted; %s would get %s", p.Pull, what)
}

// Posting writes each comment that a run would post.
func Posting(out io.Writer, p *dossier.Posting) {
	fmt.Fprintf(out, "==> The summary of %s\n\n%s\n", p.Pull, p.Summary)
	for _, c := range p.Inline {
		fmt.Fprintf(out, "\n==> On %s:%d, %s side\n\n%s\n", text.OneLine(c.Path), c.Line, c.Side, c.Body)
	}
	for _, r := range p.Mended {
		fmt.Fprintf(out, "\n==> Marked as mended: %s\n", text.OneLine(fmt.Sprintf("%s:%d: %s", r.Path, r.Line, r.Message)))
	}
}
