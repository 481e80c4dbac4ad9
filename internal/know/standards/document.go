package standards

import (
	"fmt"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/text"
)

// Document renders sources in the layout that Open Code Review's reviewers read.
func Document(sources []Source, date time.Time) string {
	var sections, rules []string
	for _, source := range sources {
		name, body := text.OneLine(source.Path), closeFence(strings.Trim(text.Visible(source.Text), "\n"))
		switch {
		case source.Priority == priorityConfig && source.Part == partRules:
			rules = append(rules, fmt.Sprintf("## Review Rules (from %s)\n\n%s", name, body))
			continue
		case source.Part != "":
			name += " (" + text.OneLine(source.Part) + ")"
		case source.Scope != "":
			body = "**Applies to**: " + text.OneLine(source.Scope) + "\n\n" + body
		}
		sections = append(sections, "## From: "+name+"\n\n"+body)
	}
	if len(sources) == 0 {
		sections = []string{"No project standards were found."}
	}
	return fmt.Sprintf("# Discovered Project Standards\n\n**Discovery Date**: %s\n**Sources Found**: %d\n\n%s\n",
		date.Format(time.DateOnly), len(sources), strings.Join(append(sections, rules...), "\n\n---\n\n"))
}

// closeFence keeps one file's open code fence from swallowing the files after it.
func closeFence(body string) string {
	if fence := parsePage(body, false).openFence; fence != "" {
		return body + "\n" + fence
	}
	return body
}
