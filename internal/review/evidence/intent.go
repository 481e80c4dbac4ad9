package evidence

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerIntent offers what the author says the change is for.
func offerIntent(in *Input, out *Offers) {
	if description := strings.TrimSpace(in.Intent); description != "" {
		offerMessage(out, map[bool]string{true: "as given", false: "the author's description"}[in.Task != nil], description)
		return
	}
	if in.Change == nil {
		return
	}
	for _, message := range in.Change.Messages {
		reason := "commit message"
		if message.Commit != "" {
			reason = "commit " + message.Commit[:min(8, len(message.Commit))]
		}
		offerMessage(out, reason, withoutCredits(message.Text))
	}
}

func offerMessage(out *Offers, reason, message string) {
	form := prose("", message, 0)
	out.add(pack.Candidate{
		Kind: pack.Intent, Reason: reason, Score: 1,
		Forms: []pack.Form{form, cutShort(form, 40), cutShort(form, 10), cutShort(form, 1)},
	})
}

// cutShort is the first lines of prose, with a mark where more follows.
func cutShort(form pack.Form, most int) pack.Form {
	if len(form) <= most+1 {
		return form
	}
	return append(slices.Clone(form[:most]), pack.Line{Text: "…"})
}

// withoutCredits drops the trailers that name people and the blank lines that they leave.
func withoutCredits(message string) string {
	var kept []string
	for _, line := range text.Lines(message) {
		key, _, _ := strings.Cut(strings.ToLower(line), ": ")
		isCredit := strings.HasSuffix(key, "-by") && !strings.Contains(key, " ") || key == "change-id" || line == "---------"
		if !isCredit && (line != "" || len(kept) > 0 && kept[len(kept)-1] != "") {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}
