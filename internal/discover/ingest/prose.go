package ingest

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// letterRuns is words.Split with a run of Chinese or Japanese as one word. Whether a section is one finding
// or a list of them depends on the count, and so do the ids of stored findings.
func letterRuns(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// keyOf makes relevance_score, relevanceScore and "Relevance Score" one key.
func keyOf(s string) string { return strings.Join(letterRuns(norm.NFKC.String(s)), "") }

func slug(s string) string { return text.Clip(strings.Join(letterRuns(s), "_"), 60) }

// wordCount counts two characters of a script without spaces as a word.
func wordCount(s string) int {
	ideographs := 0
	for _, r := range s {
		ideographs += convert.Bit(r >= 0x3040 && unicode.IsLetter(r))
	}
	return len(strings.Fields(s)) + ideographs/2
}

// sentences cuts the first paragraph of s. The ids of findings depend on where it cuts, so it cannot
// give way to markdown.Sentences.
func sentences(s string) []string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(s), "\n\n")
	words := strings.Fields(paragraph)
	var found []string
	start := 0
	for i, word := range words {
		if last, _ := utf8.DecodeLastRuneInString(word); i+1 < len(words) {
			next, _ := utf8.DecodeRuneInString(words[i+1])
			if !strings.ContainsRune(".!?。", last) || unicode.IsLower(next) || i-start < 2 ||
				slices.Contains([]string{"e.g.", "i.e.", "vs.", "al.", "fig.", "cf.", "no."}, strings.ToLower(strings.TrimLeft(word, "("))) {
				continue
			}
		}
		found, start = append(found, strings.Join(words[start:i+1], " ")), i+1
	}
	return found
}

func firstSentence(s string) string {
	if all := sentences(s); len(all) > 0 {
		return all[0]
	}
	return ""
}

// clipWords is text.Clip between words.
func clipWords(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if at := strings.LastIndexByte(s[:limit-len("…")], ' '); at > limit/2 {
		return strings.TrimRight(s[:at], ",;:") + "…"
	}
	return text.Clip(s, limit)
}

var (
	troubleStems = strings.Fields(`bug broke crash panic fail leak slow wrong incorrect inconsist missing lack
		cannot unable deadlock corrupt vulnerab insecure unsafe overflow regress flak outdated obsolete stale
		problem limitation defect risk todo fixme workaround untested unbounded complain confus silently
		bottleneck mismatch expensive ignores drops loses forgets twice`)
	troubleWords = strings.Fields(`hang hangs race races lost never doesn isn won`)
	// reportWords in a file's name say that it is about problems.
	reportWords = strings.Fields(`issue issues bug bugs problem problems finding findings todo feedback backlog audit postmortem incident incidents
		risks complaints debt research ideas`)
)

// statesProblem reports whether a text says that something is wrong or wanting.
func statesProblem(s string) bool {
	words := letterRuns(s)
	for i, word := range words {
		if slices.Contains(troubleWords, word) || i > 0 && word == "not" && slices.Contains([]string{"does", "do", "is", "are"}, words[i-1]) ||
			i > 0 && word == "no" && slices.Contains([]string{"has", "have", "is"}, words[i-1]) ||
			text.HasAnyPrefix(word, troubleStems...) {
			return true
		}
	}
	return false
}

// isPraise knows a text that says only that something is good.
func isPraise(s string) bool {
	words := letterRuns(s)
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"is", "are", "works", "work", "looks"}, words[i-1]) &&
			slices.Contains([]string{"clean", "solid", "great", "excellent", "good", "well", "fine"}, words[i]) {
			return !statesProblem(s) && len(words) < 60 &&
				!convert.Shares(words, "but", "however", "except", "although", "only", "not", "no", "unless", "until", "should")
		}
	}
	return false
}

// keepProblems drops what only describes, from a document that nobody named. Most
// sections of a report state a problem somewhere. A manual's sections mention
// failures in passing, so there only one that opens with a problem counts.
// Of a long document, only the steps that it asks for count.
func (r *result) keepProblems(name string) {
	if convert.Shares(letterRuns(path.Base(name)), reportWords...) {
		return
	}
	const opening = 600 // bytes
	before, size := len(r.claims), 0
	for _, c := range r.claims {
		size += len(c.Detail)
	}
	if size >= standingSize {
		r.keepSteps()
		return
	}
	r.claims = slices.DeleteFunc(r.claims, func(c Claim) bool {
		return c.Priority == 0 && !statesProblem(c.Category+" "+text.Clip(c.Text(), opening))
	})
	if 2*len(r.claims) < before {
		r.claims = slices.DeleteFunc(r.claims, func(c Claim) bool { return c.Priority == 0 && !statesProblem(c.Summary+" "+firstSentence(c.Detail)) })
	}
	for i := range r.claims {
		r.claims[i].InPassing = r.claims[i].Priority == 0
	}
	if left := before - len(r.claims); left > 0 {
		r.partial = true
		r.note = "left out " + text.Count(left, "section") + " with no problem stated; name the file to read all"
	}
}
