package distill

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Why a section is skipped.
const (
	skipTodo   = "to-do list"
	skipPlan   = "planning"
	skipChat   = "conversation"
	skipStatus = "status report"
	skipFiles  = "list of changed files"
	skipLinks  = "links only"
	skipDiary  = "account of the work, which history keeps"
	skipLong   = "it rests on a listing that is too long to quote"
	skipOpen   = "open fault, for the queue of findings"
	skipTrial  = "how to try or take back this piece of work"
	skipRetold = "no reason, trap, cure or procedure; the code says the rest"
	skipAgain  = "it repeats an earlier section"
	skipThin   = "nothing specific to keep"
)

// IsNoise reports whether a reason to skip says that the section never had knowledge, as against that it is known or outdated.
func IsNoise(skip string) bool {
	return slices.Contains([]string{skipTodo, skipPlan, skipChat, skipStatus, skipFiles, skipLinks, skipDiary, skipLong, skipOpen, skipTrial, skipRetold, skipAgain, skipThin}, skip)
}

// statement is a sentence or a point, judged by itself.
type statement struct {
	cues     cue
	words    int
	ticked   bool
	whole    bool   // it ends as a sentence does
	leads    bool   // it ends in a colon
	forbids  bool   // it is a sentence such as "Never share one."
	specific bool   // it names code or gives a figure
	noise    string // why it is no knowledge
}

// judge takes a tick for a boast, unless ticks are only bullets here.
func judge(s string, bulleted bool) statement {
	words := proseWords(s)
	st := statement{words: length(words), specific: isSpecific(s), ticked: strings.ContainsAny(s, "✅✔✓☑🎉✨")}
	st.cues, _ = sentenceWords().within(words)
	opening, _ := openingWords().starting(words)
	if label, rest := cutLabel(s); label != "" && opening == 0 {
		opening, _ = openingWords().starting(proseWords(rest))
		opening &= logs
	}
	if label, _ := cutLabel(s); length(proseWords(label)) != 1 && (label == "" || slices.Index(words, "why") != 0) {
		opening &^= reasoned // "Decision:" is one, and "Decision making" is none
	}
	st.cues |= opening
	plain := markdown.Plain(s)
	if label, _ := cutLabel(s); strings.EqualFold(strings.Trim(label, "*"), "note") && st.cues.has(aims|denies|fails|owes) {
		st.cues |= warns
	}
	first, _ := sentenceWords().starting(words)
	st.whole, st.leads = strings.HasSuffix(plain, "."), endsInColon(plain)
	if st.cues.has(owes) && (st.whole || st.leads) {
		st.cues |= explains
	}
	st.forbids = (first.has(denies) || slices.Index(words, "always") == 0) && (st.whole || st.specific)
	switch {
	case strings.HasPrefix(s, "[ ]") || st.cues.has(todo) && !st.cues.has(explains) || strings.HasPrefix(plain, "TODO") || strings.ContainsAny(s, "⏳🔜🚧"):
		st.noise = skipTodo
	case strings.HasPrefix(strings.ToLower(s), "[x]"), st.cues.has(status) && !st.cues.has(explains|warns):
		st.noise = skipStatus
	case st.cues.has(decides) && !strings.HasSuffix(plain, "?"):
	case st.cues.has(plans) || strings.HasSuffix(plain, "?") || strings.HasSuffix(plain, "？"):
		st.noise = skipPlan
	case st.cues.has(chats):
		st.noise = skipChat
	case !st.cues.has(explains) && (st.cues.has(boasts) || !st.cues.has(reasoned) && (!bulleted && st.ticked && !st.informs(s) || strings.HasSuffix(plain, "!"))):
		st.noise = skipStatus
	case st.words == 0 || strings.HasPrefix(s, "~~"):
		st.noise = skipThin
	}
	return st
}

// informs tells a ticked sentence about how things are from a ticked task.
func (st statement) informs(s string) bool {
	const sentence = 8
	return st.words >= sentence && !st.cues.has(logs) && !strings.ContainsFunc(s, unicode.IsDigit) && !strings.Contains(strings.ToLower(s), "test")
}

// length counts two characters of an unspaced script as a word.
func length(list []string) int {
	return len(list) - convert.Count(list, func(word string) bool { return strings.ContainsFunc(word, words.Unspaced) })/2
}

func isSpecific(s string) bool {
	if strings.Contains(s, "`") || strings.Contains(s, "()") {
		return true
	}
	for name := range text.Identifiers(s) {
		if mention.Compound(name) {
			return true
		}
	}
	const sentence = 40 // in a shorter text a figure is a score
	return len(s) > sentence && strings.ContainsFunc(s, unicode.IsDigit)
}

// givesReason reports whether the statement says why, in so many words.
func (st statement) givesReason() bool {
	const clause, sentence = 4, 7
	return st.noise == "" && (st.cues.has(decides) && st.words >= clause || st.cues.has(explains) && (st.words >= sentence || st.leads && st.words >= clause))
}

// tells reports whether the statement has a reason or a trap, which the code would not show.
func (st statement) tells() bool {
	const clause, sentence, long = 6, 9, 14
	hints := st.cues.has(warns) && st.words >= clause || st.forbids && st.words >= clause-2 ||
		st.cues.has(aims|denies) && (st.specific && st.words >= sentence || st.whole && st.words >= long)
	return st.givesReason() || hints && st.noise == "" && !st.ticked && !st.cues.has(logs|checks)
}

// worth is how much the statement tells someone who was not there.
func (st statement) worth() int {
	const phrase, sentence = 4, 8
	worth := convert.Bit(st.cues.has(reasoned) && st.words >= phrase) + convert.Bit(st.cues.has(decides)) +
		convert.Bit(st.specific && st.words >= phrase) + convert.Bit(st.words >= sentence)
	if st.cues.has(reasoned) {
		return worth + 1
	} else if st.cues.has(logs) {
		return 0
	}
	return worth
}

// cutLabel splits "**Cause:** text", "Cause: text" and a bold line. Other text has no label.
func cutLabel(s string) (label, rest string) {
	const mostWords = 5
	s = markdown.Undecorated(s)
	if inner, bold := strings.CutPrefix(s, "**"); bold {
		label, rest, _ = strings.Cut(inner, "**")
		if rest != "" && !endsInColon(label) && strings.TrimLeft(rest, ":： ") == strings.TrimLeft(rest, " ") {
			return "", s
		}
	} else if before, after, found := strings.Cut(strings.Replace(s+" ", "：", ": ", 1), ": "); found && strings.Count(before, "`")%2 == 0 && length(proseWords(before)) <= mostWords {
		label, rest = before, after
	} else {
		return "", s
	}
	return strings.TrimRight(label, ":： "), strings.TrimSpace(strings.TrimLeft(rest, ":： "))
}

func endsInColon(s string) bool {
	s = strings.TrimRight(s, "* ")
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

// hasCross reports whether marks say what not to do, so that dropping them would reverse the sense.
func hasCross(s string) bool { return strings.ContainsAny(s, "❌✗✘✖🚫⛔👎") }

// ShowsFailure knows the look of an error message, whatever language surrounds it.
func ShowsFailure(s string) bool {
	return text.HasAny(s, "Traceback (most", "panic: ", "fatal: ", "FATAL", "error: ", "Error: ", "ERROR", "Exception: ", "Exception in ", "error[E", "ERR!",
		"Segmentation fault", "error TS", "error CS", "SQLSTATE", "Caused by: ", "panicked at", "ENOENT", "EACCES", "EADDRINUSE", "ECONN", "ETIMEDOUT", "EMFILE", "SIGSEGV")
}
