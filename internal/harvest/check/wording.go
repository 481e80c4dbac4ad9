package check

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// wording is what the English around a mention says of it.
type wording struct {
	pastTense    bool // the writer knows that it is gone
	hypothetical bool // it is an example, or is yet to be made, or must not be
	example      bool
	planned      bool
	directs      bool // the reader is sent to it
}

const (
	pastWords = `removed, deleted, formerly, previously, no longer, renamed, replaced, replaces, used to be, legacy, deprecated, obsolete, old, migrated, moved from, superseded,
		does not exist, doesn t exist, there is no, there are no`
	hypotheticalWords = `e g, eg, example, examples, such as, like, for instance, say, create, creates, created, creating, new, generate, generates, generated, output, outputs,
		writes, written, write to, save, saves, saved, produces, emits, will be, would, if present, if it exists, if exists, if available, if needed, if any, optional, optionally, never, don t, do not, avoid,
		instead of, not, wrong, bad, your, copy, rename, named, naming, planned, future, todo, proposed, upstream, their`
	directingWords = `see, read, follow, follows, refer, consult, defined in, documented in, described in, specified in, lives in, live in, located, found in, according to, per, check, must match, update`
)

func says(words, list string) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(phrase string) bool { return strings.Contains(words, " "+strings.TrimSpace(phrase)+" ") })
}

// wordsOf leaves out code spans and paths, whose words say nothing about themselves.
func wordsOf(s string) string {
	var found []string
	for span, isCode := range markdown.Spans(markdown.Plain(s)) {
		for field := range strings.FieldsSeq(span) {
			if !isCode && !strings.Contains(field, "/") && !strings.Contains(field, "_") {
				found = append(found, words.Split(field)...)
			}
		}
	}
	return " " + strings.Join(found, " ") + " "
}

// wordingAround reads the mention's sentence. The line that brings in its list, and its heading, can make it an example too.
func wordingAround(d document, m knowledge.Mention) wording {
	sentence, heading, lead := d.Lines[m.Line-1], "", ""
	for _, b := range d.Blocks {
		if b.From > m.Line {
			break
		}
		switch b.Kind {
		case markdown.Heading:
			heading, lead = b.Text, ""
		case markdown.Paragraph:
			if lead = b.Text; m.Line <= b.To { // it brings in what follows, not its own sentences
				lead = ""
			}
		case markdown.Table:
			lead = b.Lines[0] + ":"
		}
		markdown.Walk([]markdown.Block{b}, func(inner *markdown.Block) {
			for _, s := range markdown.Sentences(inner.Text) {
				if inner.From <= m.Line && m.Line <= inner.To && strings.Contains(s, m.String()) {
					sentence = s
				}
			}
		})
	}
	if !strings.HasSuffix(strings.TrimRight(lead, "* "), ":") {
		lead = ""
	}
	own, above := wordsOf(sentence), wordsOf(heading+" "+lead)
	return wording{
		pastTense:    says(own, pastWords) || says(above, "removed, deleted, deprecated, legacy, migration, changelog, history, renamed, old"),
		hypothetical: says(own, hypotheticalWords) || says(above, "example, examples, e g, such as, naming, template, output, outputs, creates, generated, planned, future, proposed, never, avoid") || strings.ContainsAny(sentence, "❌✗"),
		example:      says(own, "example, e g, for instance") && !says(own, directingWords),
		planned:      says(wordsOf(d.Lines[m.Line-1])+above, "future, planned, todo, tbd, coming soon, to be created, to be added"),
		directs:      says(own, directingWords) || strings.HasPrefix(m.Path, "@"),
	}
}

// isPlaceholder knows paths such as src/<name>.ts and path/to/foo.go.
func isPlaceholder(name string) bool {
	if strings.ContainsAny(name, "{}<>[]$~%?…") || strings.Contains(name, "...") || strings.Contains(name, "path/to") {
		return true
	}
	return slices.ContainsFunc(words.Parts(name), isMadeUp)
}

var isMadeUp = words.Set("foo bar baz my your xxx xyz yyyy nnn nnnn some something filename myfile name")

// isTemplate reports whether a document is made to be copied into other projects, whose files it names.
func isTemplate(name string) bool {
	return classify.Example(name) && !strings.Contains(name, "/context/") || convert.Shares(strings.Split(path.Dir(name), "/"), "template", "templates", "scaffold", "boilerplate")
}
