package admitted

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/findings"
)

// A note is a comment that leaves something to do.
type note struct {
	path   string
	line   int
	first  string // its first line, as the file has it
	marker string // empty for a promise to remove something
	text   string
}

var (
	noteSigns = []string{"TODO", "FIXME", "XXX", "HACK", "BUG", "todo", "Todo", "fixme", "be removed"}
	// A marker opens its comment or sentence, so that prose about such notes is none.
	marker  = text.Pattern(`(?:^|[/*#;(-]|\.\s)\s*@?((?i:todo|fixme)|XXX|HACK|BUG)\b(?:\s*\([^)]*\))?([:!,\s-]*)`)
	inPath  = text.Pattern(`\w/$`)
	inTitle = text.Pattern(`^BUG [A-Z]{3}`) // as in "BUG REPORT"
	promise = anyOf(`(?:will|to) be removed`)
)

func (s *source) notes() []note {
	const mostLines = 6
	var found []note
	for i, line := range s.lines {
		if !text.HasAny(line, noteSigns...) {
			continue
		}
		n := note{path: s.path, line: i + 1, first: line}
		if at := marker().FindStringSubmatchIndex(line); at != nil && s.inComment(i, at[2]) && (at[5] > at[4] || at[1] == len(line)) && !inPath().MatchString(line[:at[2]]) && !inTitle().MatchString(line[at[2]:]) {
			n.marker, n.text = strings.ToUpper(line[at[2]:at[3]]), withoutMarks(strings.TrimPrefix(line[at[1]:], line[at[2]:at[3]]+":"))
		} else if n.text = cmp.Or(s.comment(i), firstString(line)); classify.Test(s.path) && s.hasCode(i) || !promise().MatchString(n.text) || strings.Contains(s.paragraph(i), "versionchanged") {
			continue
		}
		for next := i + 1; next < i+mostLines && !s.hasCode(i) && !strings.Contains(s.lines[next-1], "*/"); next++ {
			more := s.comment(next)
			if more == "" || more[0] == '@' || looksLikeCode().MatchString(more) && !strings.HasSuffix(more, ",") || marker().MatchString(more) {
				break
			}
			n.text += " " + more
		}
		n.text = text.Squeeze(n.text)
		found = append(found, n)
	}
	return found
}

var markerWeights = map[string]float64{"TODO": 0.55, "FIXME": 0.65, "BUG": 0.65, "XXX": 0.45, "HACK": 0.25}

var (
	namesFault = anyOf(`wrong\w*|incorrect\w*|broken|breaks|bug|buggy|fails?|missing|ignor(?:es|ed)|inconsistent|quadratic|slow|inefficient|duplicat\w+|twice|unused|` +
		`(?:does|do|is|are)(?: not|n't) (?:\w+ )?(?:work|handle|support|check|correct|test|implement|respect|account|validat)\w*`)
	opensWithStep = text.Pattern(`(?i)^(?:(?:we |this )?(?:should|must|needs? to) )?(?:also )?(?:add|allow|avoid|cache|check|convert|impl|re-?implement|dedup\w*|delete|document|don't|drop|escape|extract|fix|handle|` +
		`implement|make|merge|move|pass|reject|remove|rename|replace|report|return|split|stop|support|switch|test|use|validate|verify)\b`)
	demands = anyOf(`should(?:n't)?|needs? to|must|instead|refactor`)
	// keptOnPurpose knows a note that explains why the code stays as it is.
	keptOnPurpose = anyOf(`(?:but|so|we) (?:keep|leave)|(?:keep|kept|leave|left)(?: \w+){0,3} (?:for (?:now|a while)|around)|on purpose|intentional\w*|deliberate\w*|by design`)
)

var noteClues = []clue{
	{grave, 0.1},
	{namesFault, 0.15},
	{opensWithStep, 0.15},
	{demands, 0.08},
	{anyOf(`box\w*|alloc\w*|optimi[sz]\w+|vectori[sz]\w+|amorti[sz]\w+|faster|cheaper`), -0.2}, // a saving that nobody has measured
	{text.Pattern("`|\\w\\(\\)|[a-z][A-Z_][a-z]"), 0.05},                                       // it names code
	{text.Pattern(`\?(?:\s|$|\))`), -0.3},
	{text.Pattern(`\.\.\.$|(?i)^(?:(?:add )?support|allow)\b|\blater\b`), -0.15}, // a thought that trails off, or a wish
	{hedges, -0.25},
}

var hedges = anyOf(`maybe|perhaps|possibly|potentially|explore|sometime|probably|consider|might|could|ideally|someday|eventually|future|nice|not sure|unclear|somehow|figure out|think|investigate|` +
	`potential|presumably|deemed|properly|better|revisit|decide|whether|better way|if (?:should|needed|necessary|desired|possible|required|impacted)|(?:check|see) if`)

// waits knows a note that depends on something outside the code.
var waits = anyOf(`needs \w+::\w+|api to|once|until|as soon as|blocked|upstream|msrv|(?:crate|library|package|api) (?:does not|doesn't|lacks)|(?:next|a|later) (?:major|breaking|semver|release|version)|not yet (?:supported|available|possible)|we require|works? ?around|leads to|breaking change|v\d+|` +
	`(?:in|for|after|with|before) (?:\w+ )?\d+\.[\dx]+|` +
	`(?:remove|delete|drop)(?: \w+){0,3} (?:if|when)|(?:when|after|if)\b.*\b(?:drop\w*|available|releas\w+|land\w*|fixed|merged|stabl\w+|stabiliz\w+|support\w*|upgrad\w+|requir\w+|minimum|migrat\w+|remov\w+|resolved|switch\w*|\d+\.\d+)`)

var awaitsFix = anyOf(`once|until|when|after|blocked|works? ?around`)

var deadline = text.Pattern(`(?i)\b(?:in|for|by|before|with) (?:([a-z][\w-]*) )?v?(\d+\.\d+|\d+\b)`)

// overdue gives the project's own release that a note names as its time, if that is out.
func (p Project) overdue(said string) string {
	verb := dueWork().FindStringIndex(said)
	if verb == nil {
		return ""
	}
	sentence, _, _ := strings.Cut(said[verb[0]:], ". ")
	for _, m := range deadline().FindAllStringSubmatch(sentence, 1) {
		if m[1] != "" && !strings.EqualFold(m[1], p.Name) && !text.IsListed(strings.ToLower(m[1]), " version release ") {
			continue
		}
		if !strings.Contains(m[2], ".") && m[1] == "" && !strings.HasSuffix(strings.ToLower(m[0]), "v"+m[2]) {
			continue // a count
		}
		for _, tag := range p.Tags {
			if number := tag[max(strings.IndexAny(tag, "0123456789"), 0):]; number == m[2] || number == m[2]+".0" || number == m[2]+".0.0" {
				return tag
			}
		}
	}
	return ""
}

var dueWork = anyOf(`remov\w+|drop|delete|make|change|switch|deprecate|rename`)

// worth says how surely a note asks for something that can be done now, and gives the release that it has outlived.
func (p Project) worth(n note) (worth float64, outlived string) {
	worth = markerWeights[n.marker] + weigh(noteClues, n.text)
	outlived = p.overdue(n.text)
	switch length := len(strings.Fields(n.text)); {
	case keptOnPurpose().MatchString(n.text):
		return 0, ""
	case outlived != "":
		worth = max(worth, 0.7) + 0.15
	case n.marker == "" || length < 3:
		return 0, ""
	case waits().MatchString(n.text):
		worth -= 0.45
	case length < 5:
		worth -= 0.15
	case !opensWithStep().MatchString(n.text) && !demands().MatchString(n.text) && !namesFault().MatchString(n.text):
		worth = min(worth, 0.5) // a remark
	}
	if p.inTest(n.path, n.line) && n.marker == "TODO" || classify.Tooling(n.path) {
		worth -= 0.1
	}
	return worth, outlived
}

// mostDated bounds the lines of each kind whose age is looked up.
const mostDated = 80

// noteFindings gives one for all the notes with the same words.
func (p Project) noteFindings(ctx context.Context, notes []note) []*findings.Finding {
	const mostPlaces = 6
	var found []*findings.Finding
	byID, first, isDue := map[string]*findings.Finding{}, map[string]note{}, map[string]bool{}
	for _, n := range notes {
		id := findings.ID(Note, n.text)
		if f := byID[id]; f != nil {
			if len(f.Evidence) < mostPlaces {
				f.Evidence = append(f.Evidence, findings.Evidence{Kind: findings.File, Path: n.path, Line: n.line, Text: "has the same note"})
			}
			continue
		}
		worth, outlived := p.worth(n)
		f := &findings.Finding{
			ID: id, Category: Note, Summary: fmt.Sprintf("%s in %s: %s", cmp.Or(n.marker, "Overdue"), p.around(n.path, n.line), n.text),
			Detail:   fmt.Sprintf("The note says %q. Do that and delete the note, or only delete it if it no longer holds.", n.text),
			Evidence: []findings.Evidence{{Kind: findings.File, Path: n.path, Line: n.line, Text: "has the note"}},
			Parts:    findings.Parts{Relevance: worth, Impact: impactOf(n.text, 0.5)},
		}
		if outlived != "" {
			f.Evidence = append(f.Evidence, findings.Evidence{Kind: findings.File, Path: n.path, Line: n.line, Text: "is overdue: " + outlived + " is released"})
			f.Detail = fmt.Sprintf("The note says %q, and that release is out. Make the change, or name a later release.", n.text)
		}
		isDue[id] = outlived != ""
		found, byID[id], first[id] = append(found, f), f, n
	}
	slices.SortStableFunc(found, func(a, b *findings.Finding) int { return cmp.Compare(b.Parts.Relevance, a.Parts.Relevance) })
	for i, f := range found {
		n := first[f.ID]
		awaitsTicket := n.marker != "" && citedTicket().MatchString(n.text) && awaitsFix().MatchString(n.text)
		if i < mostDated || awaitsTicket {
			edits := p.History.EditsWith(ctx, n.path, n.first)
			said, busy := p.standing(edits)
			f.Evidence[0].Text, f.Parts.Relevance = said, f.Parts.Relevance+0.12*busy
			if closed := p.settled(n.text, edits); awaitsTicket && closed != "" {
				f.Detail = fmt.Sprintf("The note says %q, and %s. Do what it waited for, and delete it.", n.text, closed)
				f.Parts.Relevance, isDue[f.ID] = due(), true
			}
		}
		if isDue[f.ID] {
			f.Parts.Relevance = atMost(due(), f.Parts.Relevance)
		} else {
			f.Parts.Relevance = atMost(ceilingOf(Note), f.Parts.Relevance)
		}
	}
	return found
}
