package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/words"
)

// hasPhrase looks for whole words. A phrase without a space at its end takes any ending.
func hasPhrase(s string, phrases ...string) bool {
	joined := " " + strings.Join(words.Split(s), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(joined, phrase) })
}

// aboutCraft reports whether a title is about how code is written, tested or committed.
func aboutCraft(title string) bool {
	return hasPhrase(title, " style", " convention", " standards ", " coding ", " naming ", " formatting ", " lint", " test ", " tests ",
		" testing ", " commit ", " commits ", " best practices ", " principles ", " rules ", " code guidelines ", " error handling ",
		" compatibility ") && !hasPhrase(title, " conduct ", " running ", " run ")
}

// topic is what a rule's name or description says that it is about.
type topic struct {
	Words   []term // other than those on craft
	General bool   // it is on craft and nothing else, so it holds for any code
}

func topicOf(title string) topic {
	words := words.Split(title)
	var rest []string
	for i := 0; i < len(words); i++ {
		switch {
		case aboutCraft(words[i]):
		case i+1 < len(words) && !aboutCraft(words[i+1]) && aboutCraft(words[i]+" "+words[i+1]):
			i++
		case isTopical(words[i]) && strings.Trim(words[i], "0123456789") != "":
			rest = append(rest, words[i])
		}
	}
	return topic{wordsOf(strings.Join(rest, " ")), rest == nil && aboutCraft(title)}
}

// topicFits stands in for the model that a tool would ask. It returns why the rule fits, if it does.
func (q *query) topicFits(e *entry, m match) string {
	const inTextCounts, enough, supported = 0.7, 0.45, 0.12
	name, description := topicOf(subject(e.name)), e.facts.Topic
	switch {
	case q.covers(name.Words, inText) > enough, q.covers(description.Words, inTextCounts) > enough,
		q.covers(name.Words, inTextCounts) > enough && m.similarity >= supported:
		return "its topic fits the change"
	case name.General || description.General:
		return "on how code is written"
	}
	return m.why()
}
