package harvest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const (
	// maxMerged is the lines past which an entry takes in nothing more.
	maxMerged = 40
	// maxCompared bounds, for each term, the entries that are looked at, so that merging takes linear time.
	maxCompared = 20
	// sameReason is the share of its words from which a statement repeats an entry. Two reasons that differ in a word may be two reasons.
	sameReason = 0.85
)

// A subject is an entry that others may join: one of this run, or one in the knowledge folder.
type subject struct {
	kind         knowledge.Kind
	lines        []string // its body
	terms        distill.Terms
	names        distill.Terms // the code names in it
	title, cause distill.Terms
	draft        *draft
	entry        *knowledge.Entry
	superseded   bool
	number       int
}

func newSubject(kind knowledge.Kind, title string, lines []string) *subject {
	said := title + "\n" + strings.Join(lines, "\n")
	s := &subject{kind: kind, lines: lines, terms: distill.TermsOf(said), title: distill.TermsOf(title), names: distill.Terms{}}
	for _, part := range parts(lines) {
		if len(part) > 0 && labelOf(part[0]) == causeLabel && s.cause == nil {
			s.cause = distill.TermsOf(strings.Join(part, " "))
		}
	}
	for name := range text.Identifiers(said) {
		if mention.Compound(name) && len(name) == utf8.RuneCountInString(name) {
			s.names[name] = true
		}
	}
	return s
}

// harvested lists the folder's entries that a harvest wrote and that still hold.
func (s *knowledgeDir) harvested() (found []*subject) {
	for _, d := range s.documents {
		i := slices.IndexFunc(knowledge.Kinds, func(k knowledge.Kind) bool { return k.Folder() == path.Base(path.Dir(d.Path)) })
		for _, entry := range d.Entries() {
			if i >= 0 && entry.Fingerprint != "" && !entry.Superseded {
				old := newSubject(knowledge.Kinds[i], entry.Title, entry.Body())
				old.entry, found = &entry, append(found, old)
			}
		}
	}
	return found
}

// subjects finds entries by their terms.
type subjects struct {
	byTerm map[string][]*subject
	count  int
}

func (all *subjects) add(s *subject) {
	all.count++
	s.number = all.count
	for term := range s.terms {
		if key := string(s.kind) + term; len(all.byTerm[key]) < maxCompared {
			all.byTerm[key] = append(all.byTerm[key], s)
		}
	}
}

// like lists the entries on the same subject, the likest first.
func (all *subjects) like(s *subject) []*subject {
	var near []*subject
	for term := range s.terms {
		near = append(near, all.byTerm[string(s.kind)+term]...)
	}
	near = convert.Filter(convert.Unique(near), s.isOn)
	slices.SortFunc(near, func(a, b *subject) int {
		return cmp.Or(cmp.Compare(s.terms.Likeness(b.terms), s.terms.Likeness(a.terms)), a.number-b.number)
	})
	return near
}

// isOn reports whether the entry is on another's subject.
func (s *subject) isOn(other *subject) bool {
	const fewest = 6
	within := s.terms.Within(other.terms)
	switch {
	case other.superseded || s.terms.Shared(other.terms) < fewest:
		return false
	case s.cause != nil && other.cause != nil && s.cause.Likeness(other.cause) < 0.25: // one symptom, two faults
		return false
	case other.entry != nil: // by a measure that only grows with the entry, so that a second run decides as the first did
		return within >= 0.6
	case other.draft.source == s.draft.source: // one writer's sections differ, but for a closing summary
		return s.kind == knowledge.Error && within >= 0.7 && 2*len(s.terms) < len(other.terms)
	}
	likeness := s.terms.Likeness(other.terms)
	if (s.cause == nil) != (other.cause == nil) && likeness < 0.6 && s.title.Likeness(other.title) < 0.3 && s.names.Shared(other.names) < 2 {
		return false // a symptom must not get another fault's cause
	}
	return likeness >= 0.42 || max(within, other.terms.Within(s.terms)) >= 0.65 || likeness >= 0.25 && s.names.Shared(other.names) >= 2
}

// parts divides a body at each paragraph, so that a list or code stays with what brings it in.
func parts(lines []string) (found [][]string) {
	start := 0
	for _, b := range markdown.Parse(lines) {
		continues := start < b.From-1 && labelOf(strings.TrimSpace(strings.Join(lines[start:b.From-1], ""))) != "" && labelOf(b.Text) == ""
		if b.Kind == markdown.Paragraph && b.From-1 > start && !continues {
			found, start = append(found, lines[start:b.From-1]), b.From-1
		}
	}
	return append(found, lines[start:])
}

const causeLabel = "**Cause**"

var storyLabels = []string{"**Symptom**", causeLabel, "**Solution**", "**Prevention**"}

// inOrder gathers what two accounts of a fault say under each label, and gives each label once.
func inOrder(lines []string) (ordered []string) {
	under, label := map[string][]string{}, ""
	for _, part := range parts(lines) {
		said := strings.TrimSpace(strings.Join(part, "\n"))
		if own := labelOf(said); own != "" {
			if label = own; under[label] != nil {
				said = strings.TrimSpace(strings.TrimPrefix(said, label+":"))
			}
		}
		if said != "" {
			under[label] = append(append(under[label], ""), text.Lines(said)...)
		}
	}
	for _, label := range append([]string{""}, storyLabels...) {
		ordered = append(ordered, under[label]...)
	}
	return ordered[min(1, len(ordered)):]
}

// withoutKnownPoints drops the points of a list that the entry has, in its own words or under the same bold name.
func (s *subject) withoutKnownPoints(part []string) []string {
	isPoint := func(line string) bool { return strings.HasPrefix(line, "- ") }
	left := slices.DeleteFunc(slices.Clone(part), func(line string) bool {
		name, _, named := strings.Cut(line, "**:")
		return isPoint(line) && (distill.TermsOf(line).Within(s.terms) >= sameReason || named && slices.ContainsFunc(s.lines, func(own string) bool { return strings.HasPrefix(own, name+"**:") }))
	})
	if len(left) < len(part) && !slices.ContainsFunc(left, isPoint) {
		return nil
	}
	return left
}

// labelOf gives the part of a story that a line starts, if any.
func labelOf(line string) string {
	label, _, _ := strings.Cut(line, ":")
	if !slices.Contains(storyLabels, label) {
		return ""
	}
	return label
}

// adds gives the parts of the entry that the other lacks. An older entry's figures and cure have been overtaken; a newer one's count.
func (s *subject) adds(other *subject, newer bool) (lines []string) {
	if s.kind != knowledge.Error && s.kind != knowledge.Concept && s.terms.Within(other.terms) < 0.8 {
		return s.lines // a part of a procedure or a table would mislead
	}
	var label, written string // the part of a story that is being read, and the last that was added to
	for _, part := range parts(s.lines) {
		if s.kind == knowledge.Concept && !newer {
			part = other.withoutKnownPoints(part)
		}
		said := strings.TrimSpace(strings.Join(part, "\n"))
		terms := distill.TermsOf(said)
		figures := distill.TermsOf(strings.Join(number().FindAllString(said, -1), " "))
		label = cmp.Or(labelOf(said), label)
		within := terms.Within(other.terms)
		lacks := label != "" && !slices.ContainsFunc(other.lines, func(line string) bool { return labelOf(line) == label })
		// Two accounts of a fault differ in words.
		novel := s.kind == knowledge.Concept && within < sameReason || within < 0.6 && (newer || label == "" || label == causeLabel) || newer && figures.Shared(other.terms) < len(figures)
		if len(terms) > 0 && (novel || within < 0.9 && lacks || other.lacksMessage(part)) {
			if label != written && labelOf(said) == "" {
				lines = append(lines, "", label+":")
			}
			lines, written = append(append(lines, ""), text.Lines(said)...), label
		}
	}
	return lines[min(1, len(lines)):]
}

// lacksMessage reports whether the lines quote an error that the entry does not.
func (s *subject) lacksMessage(lines []string) bool {
	own := strings.Join(s.lines, "\n")
	for _, line := range lines {
		for span := range markdown.Spans(line) {
			if span = strings.Trim(span, "` "); distill.ShowsFailure(span) && !strings.Contains(own, span) {
				return true
			}
		}
	}
	return false
}

// merge makes one entry of the drafts on a subject, with the newest as its text, and adds to entries that exist.
func (p *planner) merge(drafts []*draft, known []*subject) {
	all, repeats := &subjects{byTerm: map[string][]*subject{}}, newDuplicates()
	for _, old := range known {
		all.add(old)
	}
	// What "all" takes comes first, so that nothing in it is merged into something outside it.
	drafts = slices.SortedStableFunc(slices.Values(drafts), func(a, b *draft) int {
		return cmp.Or(convert.Bit(b.source.covered())-convert.Bit(a.source.covered()), compareAge(b.source, a.source))
	})
	for i, d := range drafts {
		blocks := markdown.Parse(text.Lines(d.Text))
		if where, whole := repeats.find(d.Fingerprint, blocks); whole {
			first, _ := strconv.Atoi(where) // as it was written below
			drafts[first].takeIn(d, nil)
			continue
		}
		own := newSubject(d.section.Kind, d.Title, text.Lines(d.Text)[2:])
		if own.draft = d; !p.join(own, all.like(own)) {
			all.add(own)
			repeats.add(strconv.Itoa(i), d.Fingerprint, blocks)
		}
	}
}

// join puts a draft into the likest entry that has room, if any has.
func (p *planner) join(own *subject, like []*subject) bool {
	d := own.draft
	if d.Replaces != nil {
		return false
	}
	for _, other := range like {
		if other.entry != nil && len(own.adds(other, true)) == 0 {
			d.skip("duplicate, already in "+other.entry.Path, false)
			return true
		}
	}
	for _, other := range like {
		more := own.adds(other, other.entry != nil)
		if len(other.lines)+len(more) > maxMerged || other.draft != nil && other.draft.source.covered() != d.source.covered() {
			continue
		}
		if other.entry == nil && own.kind != knowledge.Error && slices.ContainsFunc(other.draft.Also, func(o Origin) bool { return o.Source == d.Source }) {
			continue // its writer told the two apart
		} else if other.entry == nil {
			other.draft.takeIn(d, more)
		} else if file := p.dir.at(other.entry.Path); !file.closed && file.lines+len(more)+frameLines < knowledge.MaxLines && p.dir.mayHold(file.path) {
			d.Extends, d.Target, d.Text = other.entry.Fingerprint, file.path, "## "+other.entry.Title+"\n\n"+strings.Join(more, "\n")
			d.Notes = append(d.Notes, "it adds to the entry \""+other.entry.Title+"\"")
			file.lines += len(more) + 3
		} else {
			continue
		}
		other.lines = append(slices.Clip(other.lines), more...)
		for term := range distill.TermsOf(strings.Join(more, "\n")) {
			other.terms[term] = true
		}
		return true
	}
	return false
}

// takeIn makes another draft a source of this one, with the lines that it adds.
func (d *draft) takeIn(other *draft, lines []string) {
	if other.into = d; len(lines) > 0 {
		whole := slices.Concat(text.Lines(d.Text), []string{""}, lines)
		if d.section.Kind == knowledge.Error {
			whole = append(whole[:2:2], inOrder(whole[2:])...)
		}
		d.Text = strings.Join(whole, "\n")
	}
	if other.source.covered() == d.source.covered() {
		d.Also = append(append(d.Also, other.origin()), other.Also...)
		d.About = convert.Unique(append(d.About, other.About...))
		d.About, d.Replaces = d.About[:min(len(d.About), maxAbout)], append(d.Replaces, other.Replaces...)
		d.chance, d.low = max(d.chance, other.chance), d.low && other.low
		if !other.section.LacksCure() {
			d.fate.cureless, d.lostCure = false, false
		}
	}
	other.skip("merged", false)
}
