package harvest

import (
	"context"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// aged is the number of later commits from which a summary is no longer taken at its word.
const aged = 10

// doubt notes why a draft is not borne out. Unlike a check it proves nothing, so the draft stays whole, and is only held back.
func (p *planner) doubt(ctx context.Context, drafts []*draft) {
	retellings := p.loadRetellings(ctx, p.dir.folder)
	var quoted *quotedCode
	var retold string
	for _, d := range drafts {
		if quoted == nil || quoted.source != d.source {
			quoted, retold = p.codeQuotedBy(ctx, d.source), retellings.of(d.source)
		}
		switch {
		case d.fate.rewritten != "":
			d.doubt = "its code has changed since: " + d.fate.rewritten
		case retold != "":
			d.doubt = "another document takes up its subject: " + retold
		case p.ages[d.source.commit] < aged:
		case !p.tiedToCode(d):
			d.doubt = "it is old, and tied to no code"
		default:
			if quote := quoted.lacking(d.section.Claims()); quote != "" {
				d.doubt = "the code lacks what it quotes: " + text.Clip(quote, quoteLength)
			}
		}
	}
}

func (t *truth) tiedToCode(d *draft) bool {
	return d.fate.traced || slices.ContainsFunc(t.code.About(d.section.Mentions, d.Source), func(s knowledge.Symbol) bool { return !classify.Prose(s.Path) })
}
