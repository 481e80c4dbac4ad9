package admitted

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

var (
	// citedTicket also gives the project, where an address or "name#12" says it.
	citedTicket   = text.Pattern(`(?i)(?:([\w.-]+)/(?:issues|pull)/|([\w.-]*)#|\b(?:issue |gh-))(\d{2,})`)
	closingTicket = text.Pattern(`(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(?:#|gh-)(\d+)`)
)

// ticketsCited gives this project's tickets in a text, and whether it cites another's.
func (p Project) ticketsCited(said string) (own []string, foreign bool) {
	for _, m := range citedTicket().FindAllStringSubmatch(said, -1) {
		if project := m[1] + m[2]; project == "" || strings.EqualFold(project, p.Name) {
			own = append(own, m[3])
		} else {
			foreign = true
		}
	}
	return own, foreign
}

// settled names the commit that closed the last of the tickets which a line cites, if all were closed after it was written.
func (p Project) settled(said string, sinceWritten []history.Edit) string {
	open, foreign := p.ticketsCited(said)
	if len(open) == 0 || foreign || len(sinceWritten) == 0 {
		return ""
	}
	written := slices.IndexFunc(p.Messages, func(m git.Message) bool { return m.Commit == sinceWritten[len(sinceWritten)-1].Commit })
	for _, m := range p.Messages[written+1:] {
		for _, closed := range closingTicket().FindAllStringSubmatch(m.Text, -1) {
			if open = slices.DeleteFunc(open, func(number string) bool { return number == closed[1] }); len(open) == 0 {
				return git.Short(m.Commit) + " has since closed #" + closed[1]
			}
		}
	}
	return ""
}
