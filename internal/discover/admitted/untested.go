package admitted

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
)

var (
	decision = text.Pattern(`\b(?:if|unless|elif|elsif|elseif|case|when|while|catch|except|rescue|raise|throw)\b|&&|\|\||\?\?| \? `)
	// passesOn knows a check of a callee's error, which a test reaches only by making the callee fail.
	passesOn   = text.Pattern(`\berr != nil \{$`)
	aboutTests = anyOf(`tests?|tested|reproduc\w+`)
)

var (
	opensCase = text.Pattern(`^(?:\} ?)?(?:else )?(?:if|unless|elif|elsif|elseif|case|when|catch|except|rescue)\b|^(?:return|raise|next|break)\b.* (?:if|unless) `)
	// tunes knows a change that a test could not tell from the code before, or could only repeat.
	tunes = anyOf(`optimi[sz]\w+|defaults? to|renam\w+|clos(?:e|es|ing)|timing|timeouts?|memory|hint|wording|output`)
)

// addsCase reports whether a fix opened a branch of its own, which tells a test what input to give.
func addsCase(m mend, conditions []string) bool {
	return decisionsIn(m.added) > decisionsIn(m.removed) && slices.ContainsFunc(conditions, opensCase().MatchString)
}

// decides reports whether a line's code, without its strings and comment, has a condition or an error path.
func (s *source) decides(line int) bool {
	code := strings.TrimSpace(s.lines[line])
	bare, _, _ := strings.Cut(quoted().ReplaceAllString(code, `""`), " //")
	return s.startsToken(line, strings.Index(s.lines[line], code)) && decision().MatchString(bare) && !passesOn().MatchString(bare)
}

// decisionsIn counts the branches and their terms.
func decisionsIn(lines []string) int {
	return len(decision().FindAllString(quoted().ReplaceAllString(strings.Join(lines, "\n"), `""`), -1))
}

// untestedFix points at the line that a test should cover, in today's body. It is surest of a small fix that added a case, in code that has tests.
func (p Project) untestedFix(d *facts.Definition, m mend, body []string, home string) *findings.Finding {
	const largeFix, lessPlain = 25, 0.05
	stands := func(line string) bool { return slices.Contains(body, line) }
	conditions := convert.Filter(telling(m.conditions), func(line string) bool { return stands(line) && !slices.Contains(m.removed, line) })
	line := slices.Concat(conditions, convert.Filter(telling(m.added), stands))[0]
	_, explanation, _ := strings.Cut(m.message, "\n")
	worth := 0.6 - 0.012*float64(p.age(m.Date))/float64(year) + 0.001*float64(min(len(m.added), 10)) // of one fix's functions, that with most of it stands for it
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{len(conditions) > 0, 0.08},
		{len(conditions) > 0 && decisionsIn(m.added) > decisionsIn(m.removed), 0.07},
		{home != "", 0.05},
		{closesBug().MatchString(m.message), 0.02}, // a user met it
		{hardToTest().MatchString(m.subject + " " + m.file + " " + line), -0.2},
		{aboutTests().MatchString(explanation), -0.06}, // its author weighed a test
		{len(strings.Fields(m.subject)) < 5, -0.07},
		{!saysFix().MatchString(m.subject), -0.08},
		{len(m.added) > largeFix, -0.05},
	} {
		worth += sign.weight * float64(convert.Bit(sign.holds))
	}
	if !addsCase(m, conditions) || tunes().MatchString(m.subject) || hardToTest().MatchString(m.subject+" "+m.file+" "+line) || elsewhere().MatchString(explanation) || aboutTests().MatchString(explanation) {
		worth = atMost(ceilingOf(UntestedFix)-lessPlain, worth)
	}
	worth = atMost(ceilingOf(UntestedFix), worth)
	at, step := d.Span.Start+slices.Index(body, line), "Add a test that fails without this fix"
	if home != "" {
		step += ", perhaps in " + home
	}
	return &findings.Finding{
		ID: findings.ID(UntestedFix, m.subject), Category: UntestedFix,
		Summary:  fmt.Sprintf("A fix to %s came without a test: %s", p.around(m.file, d.Line), m.subject),
		Detail:   step + ".",
		Evidence: []findings.Evidence{m.evidence(at), {Kind: findings.History, Path: m.file, Line: at, Text: "is from that fix: " + line}},
		Parts:    findings.Parts{Relevance: worth, Impact: 0.4 + 0.1*float64(convert.Bit(grave().MatchString(m.subject)))},
	}
}
