package ingest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// longSection is the size, in bytes, beyond which a section is cut between paragraphs.
	longSection = 3000
	leastWords  = 3 // of a claim
	// tellingWords is the length from which a heading says enough to be a summary.
	tellingWords = 4
	// longList is the number of items from which a list is of findings, whatever its heading.
	longList = 8
)

// block is a heading, paragraph, list item or listing of any document.
type block struct {
	text       string
	link       string // the first in it
	level      int    // of a heading
	item, code bool
	done       bool // ticked, struck out or labelled so
	line, page int
}

// section is a heading with the blocks up to the next.
type section struct {
	heading block
	blocks  []block
}

// Squashed headings with a fixed meaning.
var (
	// partHeadings continue the finding above them.
	partHeadings = strings.Fields(`description details problem context impact evidence stepstoreproduce toreproduce reproduction repro
		expected expectedbehavior expectedbehaviour expectedresult actual actualbehavior actualbehaviour actualresult environment
		rootcause cause symptoms symptom logs example whyitmatters describethebug additionalcontext summary`)
	// droppedHeadings hold solutions, praise, or nothing of substance.
	droppedHeadings = strings.Fields(`solution solutions proposedsolution suggestedsolution possiblesolution proposedfix suggestedfix possiblefix
		fix recommendation recommendations remediation references bibliography acknowledgements acknowledgments acknowledgement
		acknowledgment contents tableofcontents seealso license contributors newcontributors externallinks furtherreading
		whatworks whatworkswell whatwentwell strengths positives positivefindings`)
	solutionLabels = strings.Fields(`fix solution proposedfix suggestedfix proposedsolution recommendation remediation`)
	// listWords in a heading announce a list of findings.
	listWords = strings.Fields(`issues bugs problems findings todo todos notes feedback backlog changelog changes fixes ideas requests
		risks limitations complaints observations features version release unreleased`)
)

// split makes claims of a document: one a section, or one an item where a
// section is a list. Items that are only a URL are returned as links.
func split(title string, blocks []block) (claims []Claim, links []string) {
	for _, s := range sectionsOf(title, blocks) {
		s.blocks = slices.DeleteFunc(s.blocks, func(b block) bool {
			urls := strings.Fields(b.text)
			if b.code || slices.ContainsFunc(urls, func(word string) bool { return !isURL(word) }) {
				return false
			}
			links = append(links, urls...)
			return true
		})
		claims = append(claims, s.claims()...)
	}
	return slices.DeleteFunc(claims, func(c Claim) bool { return wordCount(c.Summary+" "+c.Detail) < leastWords || isPraise(c.Text()) }), links
}

func sectionsOf(title string, blocks []block) []section {
	sections := []section{{heading: block{text: title}}}
	droppedBelow := 0
	for i, b := range blocks {
		last := &sections[len(sections)-1]
		if b.level > 0 && b.level <= droppedBelow {
			droppedBelow = 0
		}
		switch name := keyOf(withoutNumber(b.text)); {
		case droppedBelow > 0:
		case b.level == 0:
			last.blocks = append(last.blocks, b)
		case slices.Contains(droppedHeadings, name) || b.done || isDoneHeading(b.text):
			droppedBelow = b.level
		case slices.Contains(partHeadings, name) && last.heading.text != "" && b.level > last.heading.level:
		default:
			if len(last.blocks) == 0 && (b.level > last.heading.level || i == 0) {
				sections = sections[:len(sections)-1] // it only groups those below
			}
			sections = append(sections, section{heading: b})
		}
	}
	return sections
}

// withoutNumber drops "2.1" or "IV." from the start of a heading.
func withoutNumber(heading string) string {
	first, rest, _ := strings.Cut(heading, " ")
	roman := strings.HasSuffix(first, ".") && strings.Trim(first, "IVXABCDEF.") == "" && len(first) <= 5
	if rest != "" && (roman || strings.Trim(first, "0123456789.)") == "" && (len(first) == 1 || strings.ContainsAny(first, ".)"))) {
		return strings.TrimSpace(rest)
	}
	return heading
}

func (s section) text() string {
	var out strings.Builder
	for i, b := range s.blocks {
		switch {
		case b.item && i > 0 && s.blocks[i-1].item:
			out.WriteString("\n- " + b.text)
		case b.item:
			out.WriteString("\n\n- " + b.text)
		default:
			out.WriteString("\n\n" + b.text)
		}
	}
	return strings.TrimSpace(out.String())
}

// isList tells a list of findings from one finding that has a list in it.
func (s section) isList() bool {
	items, inItems, inProse := 0, 0, 0
	for _, b := range s.blocks {
		if _, _, isField := cutField(b.text); b.item && !isField {
			items, inItems = items+1, inItems+len(b.text)
		} else {
			inProse += len(b.text)
		}
	}
	words := letterRuns(s.heading.text)
	announced := convert.Shares(words, listWords...)
	telling := len(slices.DeleteFunc(words, func(word string) bool { return unicode.IsDigit(rune(word[0])) })) >= tellingWords
	if announced && !telling {
		return items > 0 && inItems > inProse/2
	}
	return items > 0 && inItems > 2*inProse && (items >= longList || !telling || announced && items > 2)
}

func (s section) claims() []Claim {
	if s.isList() {
		return s.itemClaims()
	}
	if slices.ContainsFunc(s.blocks, statesClosed) {
		return nil
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b block) bool { return b.done })
	stated := s.takeFields()
	heading := withoutNumber(text.Squeeze(s.heading.text))
	if len(s.blocks) == 0 && wordCount(heading) <= tellingWords && stated.Priority == 0 {
		return nil
	}
	var claims []Claim
	for i, piece := range s.pieces() {
		c := stated
		c.Detail, c.Line, c.Page = piece.text(), s.heading.line, s.heading.page
		if len(piece.blocks) > 0 && (i > 0 || c.Line+c.Page == 0) {
			c.Line, c.Page = piece.blocks[0].line, piece.blocks[0].page
		}
		lead := piece.lead()
		switch {
		case heading == "" || i > 0 && wordCount(heading) > 2*tellingWords:
			c.Summary = lead
		case lead == "" || i == 0 && wordCount(heading) >= tellingWords:
			c.Summary = heading
		default:
			c.Summary = heading + ": " + lead
		}
		if lead != "" || c.Summary != "" && (i == 0 && wordCount(heading) >= leastWords) {
			claims = append(claims, c)
		}
	}
	return claims
}

// statesClosed knows a line such as "Status: fixed in 2.1".
func statesClosed(b block) bool {
	return !b.code && slices.ContainsFunc(text.Lines(b.text), func(line string) bool {
		label, value, _ := strings.Cut(line, ":")
		words := append(letterRuns(value), "")
		return slices.Contains([]string{"status", "state", "resolution"}, keyOf(label)) && (isClosedState(value) || isClosedState(words[0]))
	})
}

// lead is the sentence that stands for a section: its first, or in a long one the first that states a problem.
func (s section) lead() string {
	const short, wholeSentence = 600, 8 // bytes; words
	var all []string
	for _, b := range s.blocks {
		if !b.code && wordCount(b.text) >= leastWords {
			all = append(all, sentences(b.text)...)
		}
	}
	if len(all) == 0 {
		return ""
	}
	whole := func(sentence string) bool {
		return wordCount(sentence) >= wholeSentence && !unicode.IsDigit(rune(sentence[0]))
	}
	at := slices.IndexFunc(all, func(sentence string) bool { return whole(sentence) && statesProblem(sentence) })
	if len(s.text()) < short {
		at = 0
	} else if at < 0 {
		at = max(slices.IndexFunc(all, whole), 0)
	}
	return all[at]
}

func (s section) itemClaims() []Claim {
	var claims []Claim
	for _, b := range s.blocks {
		if b.item && !b.done && !isMarkedDone(b.text) {
			c := Claim{Detail: strings.TrimPrefix(b.text, "[ ] "), Line: b.line, Page: b.page}
			if c.Detail = text.Squeeze(c.Detail); isURL(b.link) {
				c.URL = b.link
			}
			if heading := letterRuns(s.heading.text); len(heading) == 1 && !slices.Contains(listWords, heading[0]) && !strings.ContainsAny(s.heading.text, "0123456789") {
				c.Category = s.heading.text
			}
			claims = append(claims, c)
		}
	}
	return claims
}

// pieces cuts a long section into even parts.
func (s section) pieces() []section {
	total := len(s.text())
	goal := total / (total/longSection + 1)
	pieces, size := []section{{}}, 0
	for _, b := range s.blocks {
		if size > goal && total > goal/3 && !b.code && !b.item {
			pieces, size = append(pieces, section{}), 0
		}
		last := &pieces[len(pieces)-1]
		last.blocks, size, total = append(last.blocks, b), size+len(b.text), total-len(b.text)
	}
	return pieces
}

// takeFields removes the lines such as "Priority: high" and returns what they state.
func (s *section) takeFields() Claim {
	entry := &node{}
	var kept []block
	for _, b := range s.blocks {
		var lines []string
		for line := range strings.SplitSeq(b.text, "\n") {
			key, value, ok := cutField(line)
			if slices.Contains(solutionLabels, key) && !b.code {
				break // the rest of the paragraph is the solution
			} else if !ok || b.code {
				lines = append(lines, line)
				continue
			}
			values := &node{isList: true, items: convert.All(splitList(value), func(item string) *node { return &node{text: item} })}
			entry.fields = append(entry.fields, field{key: key, value: values})
		}
		if b.text = strings.Join(lines, "\n"); b.text != "" {
			kept = append(kept, b)
		}
	}
	s.blocks = kept
	stated := claimOf(entry)
	stated.URL = cmp.Or(stated.URL, s.heading.link)
	return stated
}

func cutField(line string) (key, value string, ok bool) {
	const longestField = 24
	label, value, ok := strings.Cut(line, ":")
	if !ok || len(label) > longestField {
		return "", "", false
	}
	key = keyOf(label)
	short := wordCount(value) <= 2*len(splitList(value))
	return key, value, short && (relationKinds[key] != "" || slices.Contains(pathKeys, key) ||
		slices.Contains([]string{"id", "priority", "severity", "category", "importance"}, key))
}
