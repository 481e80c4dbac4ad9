package harvest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

var (
	datePattern = text.Pattern(`20\d\d-\d\d-\d\d|[A-Z][a-z]+ \d\d?, 20\d\d`)
	// changePattern is "from 3 to 5" or "3s → 5s".
	changePattern = sync.OnceValue(func() *regexp.Regexp {
		const value = "[`*]*(\\d+(?:\\.\\d+)?)[a-z%]*[`*]*"
		return regexp.MustCompile(`(?:from ` + value + ` to|` + value + ` (?:→|->)) ` + value)
	})
	// reversalPattern has the wording, firm or weak, and then what it takes back.
	reversalPattern = text.Pattern(`(?i)\b(?:(no longer|switched (?:away )?from|moved away from|migrated from|stopped using|reverted|abandoned)|instead of|rather than|replaced|removed|dropped) ` +
		`(.+?)(?:[,;:(]|\.(?: |$)| (?:to|with|by|and|but|because|since|so|in favou?r) |$)`)
	reasonPattern = text.Pattern(`(?i),? (?:because|since|so that|to avoid|to prevent) .*`)
)

// date notes when each summary was written. Agents get dates wrong, so a commit counts for more than one in the text.
func (t *truth) date(sources []*source) {
	times := map[string]time.Time{}
	for _, commit := range t.log {
		times[commit.ID] = time.Unix(commit.Time, 0)
	}
	for _, s := range sources {
		if versions := t.history.Versions(s.Path); len(versions) > 0 {
			s.commit = versions[len(versions)-1].Commit
		}
		const head = 8
		s.stated = dateIn(strings.Join(s.document.Lines[:min(head, len(s.document.Lines))], "\n"))
		s.written = cmp.Or(dateIn(s.Path), times[s.commit], s.stated, s.Modified)
	}
}

func dateIn(s string) time.Time {
	for _, layout := range []string{time.DateOnly, "January 2, 2006", "Jan 2, 2006"} {
		if date, err := time.Parse(layout, datePattern().FindString(s)); err == nil {
			return date
		}
	}
	return time.Time{}
}

func compareAge(a, b *source) int {
	return cmp.Or(a.written.Compare(b.written), a.stated.Compare(b.stated))
}

type change struct{ from, to string }

func changesIn(s string) []change {
	return convert.All(changePattern().FindAllStringSubmatch(s, -1), func(found []string) change { return change{found[1] + found[2], found[3]} })
}

// A reversal is a sentence that takes something back.
type reversal struct {
	by      *draft
	object  distill.Terms // what it takes back
	context distill.Terms // the rest of the sentence, and its title
	firm    bool
}

// reversals holds what the summaries take back.
type reversals struct {
	byTerm    map[string][]reversal // by one term of the object
	byValue   map[string][]reversal // changes of a number, by the old one
	bySetting map[string][]*draft   // by NAME=VALUE, those that set the name to another
	byTitle   map[string][]*draft   // concepts
	byQuote   map[string][]*draft   // those that say the code was no cure
}

// mere words say only that a number changed.
var mere = sync.OnceValue(func() distill.Terms { return distill.TermsOf("increased reduced lowered raised decreased") })

func newReversals(drafts []*draft) *reversals {
	r := &reversals{map[string][]reversal{}, map[string][]reversal{}, map[string][]*draft{}, map[string][]*draft{}, map[string][]*draft{}}
	for _, d := range drafts {
		if d.section.Skip == "" && d.section.Kind == knowledge.Concept {
			r.byTitle[titleKey(d.Title)] = append(r.byTitle[titleKey(d.Title)], d)
		}
		for _, c := range d.section.Assertions() {
			if c.Futile {
				for _, quote := range c.Quotes() {
					r.byQuote[quote] = append(r.byQuote[quote], d)
				}
			} else if r.addSettings(d, c); !c.Code {
				r.add(d, c.Text)
			}
		}
	}
	return r
}

func titleKey(title string) string { return strings.Join(words.Split(title), " ") }

// addSettings notes the numbers that stand beside a name which is then given another.
func (r *reversals) addSettings(d *draft, c distill.Claim) {
	for name, value := range valuesIn(c) {
		for _, line := range text.Lines(c.Text) {
			for _, old := range number().FindAllString(line, -1) {
				if old != value && strings.Contains(line, name) {
					r.bySetting[name+"="+old] = append(r.bySetting[name+"="+old], d)
				}
			}
		}
	}
}

func (r *reversals) add(d *draft, sentence string) {
	for _, c := range changesIn(sentence) {
		subject := distill.TermsOf(number().ReplaceAllString(sentence, " "))
		for term := range subject {
			if mere()[term] || len(term) < 3 {
				delete(subject, term)
			}
		}
		r.byValue[c.from] = append(r.byValue[c.from], reversal{by: d, context: subject})
	}
	for _, found := range reversalPattern().FindAllStringSubmatch(sentence, -1) {
		object, context, key := distill.TermsOf(found[2]), distill.TermsOf(d.Title+" "+reasonPattern().ReplaceAllString(sentence, "")), ""
		for term := range object {
			delete(context, term)
			key = max(key, term)
		}
		if key != "" && !text.HasAny(strings.ToLower(found[2]), "fail", "crash", "error", "throw", "hang") { // that would report a fix
			r.byTerm[key] = append(r.byTerm[key], reversal{d, object, context, found[1] != ""})
		}
	}
}

// against gives a section that takes back a statement made under a title, among those that count.
func (r *reversals) against(c distill.Claim, title string, counts func(by *draft, explicit bool) bool) *draft {
	statement := c.Text
	if c.Code {
		statement = ""
	}
	held := gist(statement)
	around := distill.TermsOf(title + " " + statement)
	var found []*draft
	for name, value := range valuesIn(c) {
		found = append(found, convert.Filter(r.bySetting[name+"="+value], func(by *draft) bool { return counts(by, true) })...)
	}
	for _, quote := range c.Quotes() {
		found = append(found, convert.Filter(r.byQuote[quote], func(by *draft) bool { return !c.Futile && counts(by, true) })...)
	}
	for term := range held {
		for _, back := range r.byTerm[term] {
			shared := back.context.Shared(around)
			if back.object.Within(held) == 1 && shared > 0 && (back.firm || len(back.object)+shared >= 4 && back.context.Within(around) >= 0.5) && counts(back.by, true) {
				found = append(found, back.by)
			}
		}
	}
	for _, c := range changesIn(statement) {
		for _, back := range r.byValue[c.to] {
			if back.context.Shared(around) > 0 && back.context.Within(around) >= 0.5 && counts(back.by, true) {
				found = append(found, back.by)
			}
		}
	}
	for _, d := range r.byTitle[titleKey(title)] {
		if counts(d, false) && slices.ContainsFunc(d.section.Claims(), func(c distill.Claim) bool { return saysOtherwise(held, gist(c.Text)) }) {
			found = append(found, d)
		}
	}
	if found == nil {
		return nil
	}
	return slices.MinFunc(found, func(a, b *draft) int { return a.number - b.number })
}

// gist is what a statement holds to, without its reason and without what it rejects.
func gist(statement string) distill.Terms {
	return distill.TermsOf(reversalPattern().ReplaceAllString(reasonPattern().ReplaceAllString(statement, ""), " "))
}

var polar = sync.OnceValue(func() distill.Terms { return distill.TermsOf("not no never always before after first last") })

// saysOtherwise reports whether two statements differ only in a number, an order or a negation.
func saysOtherwise(a, b distill.Terms) bool {
	differences := 0
	for _, pair := range [][2]distill.Terms{{a, b}, {b, a}} {
		for term := range pair[0] {
			if pair[1][term] || term == "now" {
				continue
			} else if term[0] > '9' && !polar()[term] {
				return false
			}
			differences++
		}
	}
	return differences > 0 && a.Shared(b) >= 2
}

// check takes out of the drafts what a later summary takes back.
func (r *reversals) check(drafts []*draft) {
	for _, d := range drafts {
		var last *draft
		d.withdraw(func(c distill.Claim) string {
			by := r.against(c, d.Title, func(by *draft, explicit bool) bool {
				age := compareAge(by.source, d.source)
				return by.source != d.source && (age > 0 || age == 0 && explicit)
			})
			if by == nil {
				return ""
			}
			last = by
			return "reversed by " + by.Source
		})
		if d.section.Skip != "" {
			d.reversedBy = last
		}
	}
}

// supersede notes, in the drafts that are offered, which harvested concepts they take back.
func (r *reversals) supersede(entries []*subject) {
	for _, old := range entries {
		if old.kind != knowledge.Concept {
			continue
		}
		var statements []string
		markdown.Walk(markdown.Parse(old.lines), func(b *markdown.Block) { statements = append(statements, markdown.Sentences(b.Text)...) })
		// The first statement is the entry's point. To take back a later one leaves it standing.
		for _, statement := range statements[:min(1, len(statements))] {
			if by := r.against(distill.Claim{Text: statement}, old.entry.Title, func(by *draft, _ bool) bool { return by.Skip == "" }); by != nil {
				old.superseded = true
				by.Replaces = append(by.Replaces, old.entry.Path+"#"+old.entry.Fingerprint)
				by.Notes = append(by.Notes, "it takes back \""+old.entry.Title+"\" in "+old.entry.Path)
			}
		}
	}
}
