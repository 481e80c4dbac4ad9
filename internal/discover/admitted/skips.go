package admitted

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/findings"
)

// A skip is a test that is switched off everywhere.
type skip struct {
	path   string
	line   int
	test   int // a line of the test, from 0: an attribute may lie outside it
	first  string
	name   string // if the line gives it
	reason string
}

var (
	skipSigns = []string{"skip", "Skip", "xit", "xtest", "xdescribe", "xcontext", "xfail", "ignore", "Ignore", "Disabled", "DISABLED_", "pending", "fixme", "expectedFailure", "Incomplete"}

	// namingSkip also declares the test, so that its string is a name.
	namingSkip = text.Pattern(`^(?:(?:(?:it|test|describe|context|suite)\.(?:skip|fixme)|x(?:it|test|describe|context)|ignore)[( ]\s*["'` + "`" + `]|test\(".*"\.ignore\)|TEST\w*\(.*\bDISABLED_)`)
	// markingSkip stands above the test.
	markingSkip = text.Pattern(`^(?:@(?:Test\s+@)?(?:Ignore|Disabled)\b|#\[ignore\b|\[(?:Ignore\b|(?:Fact|Theory)\(.*\bSkip\s*=)|@(?:pytest\.mark\.|unittest\.)?(?:skip|expectedFailure)(?:\(|\s*$)|` +
		`@pytest\.mark\.xfail(?:\s*$|\((?:reason|strict|raises)))`)
	// callingSkip counts only as the first statement of a test, where no condition guards it.
	callingSkip = text.Pattern(`^(?:\w+\.Skip(?:f|Now)?\(|(?:skip|pending)(?:\s*$|[( ]\s*["'])|(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(|` +
		`(?:pytest\.skip|self\.skipTest|this\.skip|GTEST_SKIP|throw XCTSkip)\()`)
	testStart = text.Pattern(`^(?:func [tT]est|(?:async )?def test|(?:public )?function test|(?:it|test|specify)[( ]|@test |TEST\w*\(|\w+\.Run\()`)
	guard     = text.Pattern(`\s(?:if|unless)\s|\|\||&&`)
	quoted    = text.Pattern("\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|`([^`]*)`")
	disabled  = text.Pattern(`DISABLED_\w+`)
)

func firstString(line string) string {
	if m := quoted().FindStringSubmatch(line); m != nil {
		return m[1] + m[2] + m[3]
	}
	return ""
}

func (s *source) skips() []skip {
	var found []skip
	for i, line := range s.lines {
		code := strings.TrimSpace(line)
		if !text.HasAny(code, skipSigns...) || !s.startsToken(i, strings.Index(line, code)) {
			continue
		}
		k := skip{path: s.path, line: i + 1, first: line}
		switch {
		case namingSkip().MatchString(code):
			k.name = cmp.Or(firstString(code), disabled().FindString(code))
		case markingSkip().MatchString(code):
			if k.reason = firstString(code); strings.HasSuffix(code, "(") && i+1 < len(s.lines) {
				k.reason = firstString(s.lines[i+1])
			}
		case callingSkip().MatchString(code) && !guard().MatchString(quoted().ReplaceAllString(code, "")) && testStart().MatchString(s.codeBefore(i)):
			k.name, k.reason = firstString(s.codeBefore(i)), firstString(code)
		default:
			continue
		}
		_, beside, _ := strings.Cut(quoted().ReplaceAllString(code, ""), "//")
		k.reason = cmp.Or(k.reason, strings.TrimSpace(beside), strings.TrimSpace(s.comment(i-2)+" "+s.comment(i-1)))
		if k.reason == "" && s.comment(i+1) != "" {
			k.reason = text.Squeeze(s.paragraph(i + 1))
		}
		for k.test = i; markingSkip().MatchString(code) && k.test+1 < len(s.lines) && (!s.hasCode(k.test) || strings.HasPrefix(strings.TrimSpace(s.lines[k.test]), "#[")); {
			k.test++
		}
		found = append(found, k)
	}
	return found
}

// codeBefore is the nearest line above that has more than a brace.
func (s *source) codeBefore(line int) string {
	for line--; line >= 0; line-- {
		if code := strings.TrimSpace(s.lines[line]); s.hasCode(line) && code != "{" {
			return code
		}
	}
	return ""
}

var admitsFault = anyOf(`flak\w+|fail\w*|broken|bug|fixme|todo|crash\w*|hangs?|regress\w*|intermittent\w*|temporar\w+|for now|(?:not|n't) work\w*`)

var skipClues = []clue{
	{admitsFault, 0.12},
	// It is meant to run only on request, or somewhere else.
	{anyOf(`slow|interactive|stress|manual\w*|bench\w*|perf|performance|expensive|long|takes|requires?|needs?|network|internet|only|on demand|compatibility|false positive|to run|ignored|locally|example|helper|by design|` +
		`(?:not |n't |un)support\w*|not applicable|cannot|deprecated|environment`), -0.45},
	{waits, -0.2},
	{awaitsWork, -0.35},
}

var (
	// awaitsWork knows the reason of a test that would still fail, since what it checks is not built yet.
	awaitsWork = anyOf(`tracked|not (?:yet|currently|implemented)|unimplemented|prototyp\w+|(?:does|do)(?: not|n't) (?:\w+ )?(?:consider|handle|implement|have|allow)|once|nice to have|(?:don't|do not) (?:run|test)`)
	// dropped knows the reason of a test of what the code is no longer meant to do.
	dropped  = anyOf(`no longer|any ?more|obsolete|(?:was|were|been) (?:removed|dropped)|(?:correctly|rightly) (?:\w+ ){0,2}fail\w*`)
	unsteady = anyOf(`flak\w+|random\w*|unstable|intermittent\w*|sporadic\w*|sometimes|races?|racy`)
)

// skipStep says what to do about a test that is off for a reason.
func skipStep(reason string) string {
	switch {
	case dropped().MatchString(reason):
		return "By its own reason, it checks what the code is no longer meant to do. Delete it, or make it assert today's behaviour."
	case unsteady().MatchString(reason):
		return "What it checks can break unseen. Take the skip out and run it many times; if it still fails now and then, make it wait for the event and not for time."
	}
	return "What it checks can break unseen. Take the skip out and run it. If it passes, leave it on; if not, mend it or delete it."
}

// isForgotten knows the reason of a test that was meant to come back.
func isForgotten(reason string) bool {
	return (admitsFault().MatchString(reason) || ticket().MatchString(reason)) && !hedges().MatchString(reason) && !awaitsWork().MatchString(reason)
}

// isDeliberate knows a test that still runs and is expected to fail, and one that takes the place of an inherited test.
func (p Project) isDeliberate(k skip) bool {
	owner, name, isMember := strings.Cut(k.name, ".")
	if text.HasAny(k.first, "xfail", "expectedFailure") {
		return true
	}
	parsed := p.View.Facts(k.path)
	return isMember && parsed != nil && slices.ContainsFunc(parsed.Definitions, func(d facts.Definition) bool { return d.Name == owner && len(d.Bases) > 0 }) &&
		(len(p.View.Defining(name)) > 1 || convert.Count(parsed.Definitions, func(d facts.Definition) bool { return d.Name == name }) > 1)
}

// skipFindings gives one for the tests of a folder that are off for the same reason.
func (p Project) skipFindings(ctx context.Context, skips []skip) []*findings.Finding {
	const mostPlaces = 8
	groups := map[[2]string][]skip{}
	key := func(k skip) [2]string {
		if k.reason == "" {
			return [2]string{k.path}
		}
		return [2]string{path.Dir(k.path), k.reason}
	}
	for _, k := range skips {
		k.name = cmp.Or(k.name, p.around(k.path, k.test+1))
		groups[key(k)] = append(groups[key(k)], k)
	}
	var found []*findings.Finding
	for _, first := range convert.UniqueBy(skips, key) {
		group := groups[key(first)]
		first = group[0]
		f := &findings.Finding{
			ID: findings.ID(SkippedTest, path.Base(first.path), first.reason), Category: SkippedTest,
			Summary: fmt.Sprintf("The test %q is switched off", first.name),
			Detail:  skipStep(first.reason),
			Parts:   findings.Parts{Relevance: 0.7 + 0.05*float64(convert.Bit(first.reason != "")) + weigh(skipClues, first.reason+" "+strings.Join(words.Parts(classify.Subject(first.path)), " ")), Impact: impactOf(first.reason, 0.5)},
		}
		if len(group) > 1 {
			f.Summary = fmt.Sprintf("%d tests in %s are switched off", len(group), path.Base(first.path))
			if group[len(group)-1].path != first.path {
				f.Summary = fmt.Sprintf("%d tests in and beside %s are switched off", len(group), path.Base(first.path))
			}
		}
		if first.reason != "" {
			f.Summary += ": " + first.reason
		}
		for _, k := range group[:min(len(group), mostPlaces)] {
			f.Evidence = append(f.Evidence, findings.Evidence{Kind: findings.File, Path: k.path, Line: k.line, Text: fmt.Sprintf("switches off %q", k.name)})
		}
		ceiling := ceilingOf(Note) // with no sign that it is due, it needs a decision as a note does
		if len(found) < mostDated {
			edits := p.History.EditsWith(ctx, first.path, first.first)
			_, foreign := p.ticketsCited(first.reason)
			if closed := p.settled(first.reason, edits); closed != "" {
				ceiling, f.Parts.Relevance = due(), due()
				f.Detail = "Its reason has gone: " + closed + ". Take the skip out and run it."
			} else if len(edits) > 0 && p.age(edits[len(edits)-1].Date) > 2*year && !foreign && (isForgotten(first.reason) || dropped().MatchString(first.reason)) {
				ceiling = ceilingOf(SkippedTest)
			}
			said, busy := p.standing(edits)
			f.Evidence[0].Text, f.Parts.Relevance = f.Evidence[0].Text+", and "+said, f.Parts.Relevance+0.08*busy
		}
		if p.isDeliberate(first) {
			f.Parts.Relevance = min(f.Parts.Relevance, 0.55)
		}
		f.Parts.Relevance = atMost(ceiling, f.Parts.Relevance)
		found = append(found, f)
	}
	return found
}
