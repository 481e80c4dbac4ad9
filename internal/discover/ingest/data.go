package ingest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// The spellings of each key, squashed, the preferred first.
var (
	summaryKeys  = []string{"title", "summary", "headline", "label", "problem", "finding", "claim", "name", "subject", "message"}
	detailKeys   = []string{"description", "detail", "details", "body", "text", "content", "desc", "summary", "notes"}
	idKeys       = []string{"id", "findingid", "nodeid", "issuekey", "key", "number", "issueid", "iid"}
	categoryKeys = []string{"category", "relevancecategory", "sourcecategory", "type", "issuetype", "kind", "domain"}
	pathKeys     = []string{"affectedmodules", "affectedfiles", "files", "file", "paths", "path", "modules", "module", "location"}
	urlKeys      = []string{"sourceurl", "htmlurl", "weburl", "url", "link", "source"}
	listKeys     = []string{"findings", "finding"}
	// otherListKeys count only in a file that is known to hold findings.
	otherListKeys = []string{"issues", "items", "problems", "results", "entries", "nodes", "claims", "bugs", "data"}
)

// The kinds of relation.
const (
	Requires    = "requires"
	Blocks      = "blocks"
	Implies     = "implies"
	Contradicts = "contradicts"
	Duplicates  = "duplicates"
)

// relationKinds gives the kind for each squashed spelling.
var relationKinds = map[string]string{
	Requires: Requires, "depends": Requires, "dependson": Requires, "blockedby": Requires,
	Contradicts: Contradicts, "conflictswith": Contradicts,
	Duplicates: Duplicates, "duplicateof": Duplicates, "sameas": Duplicates,
	Blocks: Blocks, Implies: Implies, "implements": "implements", "tests": "tests",
}

// readData reads findings in YAML, JSON, CSV or Jira's XML, TechnicalVeil's included. A strict
// reading wants the key "findings", or a bare list that is plainly of findings.
func readData(source, ext string, strict bool) (result, error) {
	found, parse := result{adapter: "json"}, parseJSON
	if classify.FormatOf(ext).Name == "yaml" {
		found.adapter, parse = "yaml", parseYAML
	} else if isTable(ext) {
		found.adapter, parse = "csv", parseTable
	} else if kindOf(ext) == unknownKind {
		found.adapter, parse = "xml", parseJiraXML
	}
	documents, err := parse(unfenced(source))
	if err != nil {
		return found, err
	}
	listed, untitled, closed := false, 0, 0
	for _, document := range documents {
		if keyOf(document.get("source").String()) == "technicalveil" {
			found.adapter = veilAdapter
		}
		entries, keyed := entriesOf(document, strict)
		listed = listed || keyed || !strict && document != nil && document.isList && len(document.items) == 0
		first := len(found.claims)
		for _, entry := range convert.All(pagesJoined(entries), plainEntry) {
			switch claim := claimOf(entry); {
			case isPullRequest(entry):
			case isClosed(entry):
				closed++
			case claim.Detail == "" && isURL(cmp.Or(claim.Summary, claim.URL)):
				found.links = append(found.links, cmp.Or(claim.Summary, claim.URL))
			case claim.Summary == "" && claim.Detail == "":
				untitled++
			default:
				found.claims = append(found.claims, claim)
			}
		}
		addEdges(found.claims[first:], document.get("edges", "relations", "relationships"))
	}
	if len(found.claims)+len(found.links)+closed == 0 && (!listed || untitled > 0) {
		return found, errNoFindings
	}
	var notes []string
	if untitled > 0 {
		notes = append(notes, text.Count(untitled, "item")+" with no title or description")
	}
	if closed > 0 {
		notes = append(notes, text.Count(closed, "closed item"))
	}
	if notes != nil {
		found.note = "left out " + strings.Join(notes, " and ")
	}
	return found, nil
}

// unfenced empties the lines of a code fence that was copied with the data.
func unfenced(source string) string {
	first, rest, _ := strings.Cut(strings.TrimRight(source, " \r\n"), "\n")
	last := strings.LastIndexByte(rest, '\n') + 1
	if fence := markdown.OpeningFence(first); fence != "" && markdown.Closes(rest[last:], fence) {
		return "\n" + rest[:last]
	}
	return source
}

// entriesOf finds a document's findings, and says whether a key announced them.
func entriesOf(document *node, strict bool) (entries []*node, keyed bool) {
	list := document.get(listKeys...)
	if list == nil && !strict {
		list = document.get(otherListKeys...)
	} else if issues := document.get("issues").list(); list == nil && len(issues) > 0 && issues[0].get("fields") != nil {
		return issues, true // Jira's
	}
	switch {
	case list == nil || list.text != "":
		entries = slices.DeleteFunc(slices.Clone(document.list()), func(entry *node) bool {
			titled := entry.get("title", "summary", "finding", "problem") != nil
			return strict && (!titled || !document.isList || entry.get(detailKeys...) == nil) || !document.isList && !titled
		})
		return entries, false
	case list.get(listKeys...).list() != nil && list.get(summaryKeys[:2]...) == nil:
		return entriesOf(list, strict)
	case list.isList || list.get("repository", "project", "search").get("issues", "nodes", "edges") != nil || list.get(summaryKeys...) != nil || list.get(detailKeys...) != nil:
		return list.list(), true
	}
	for _, f := range list.fields { // a map from id to finding
		if f.value != nil {
			entry := *f.value
			if entry.text != "" {
				entry = node{fields: []field{{key: "title", value: f.value}}}
			}
			entry.fields = append(slices.Clip(entry.fields), field{key: "id", value: &node{text: f.label}})
			entries = append(entries, &entry)
		}
	}
	return entries, true
}

func claimOf(entry *node) Claim {
	if entry.fields == nil && isURL(entry.String()) {
		return Claim{URL: entry.String(), Line: entry.line}
	} else if entry.fields == nil {
		return Claim{Detail: entry.String(), Line: entry.line}
	}
	c := Claim{
		Summary: entry.get(summaryKeys...).String(), Detail: entry.get(detailKeys...).String(), Line: entry.line,
		StatedID: entry.get(idKeys...).String(), Category: entry.get(categoryKeys...).String(),
		Affects: affectsOf(entry), Priority: priorityOf(entry), NodeType: keyOf(entry.get("nodetype").String()), Evidence: entry.get("evidence").strings(),
	}
	if c.Detail == c.Summary {
		c.Detail = ""
	}
	if c.Summary+c.Detail == "" && len(entry.fields) == 1 && strings.Contains(entry.String(), " ") && wordCount(entry.String()) > 4 {
		c.Summary = entry.String() // an unquoted sentence with a colon
	}
	if link := entry.get(urlKeys...).String(); isURL(link) {
		c.URL = link
	}
	for _, paths := range entry.get(pathKeys...).strings() {
		c.Paths = append(c.Paths, splitList(paths)...)
	}
	for _, f := range entry.fields {
		if kind := relationKinds[f.key]; kind != "" {
			for _, target := range f.value.strings() {
				c.Relations = append(c.Relations, Relation{kind, target})
			}
		}
	}
	for _, edge := range entry.get("relations", "relationships", "edges").list() {
		if relation := relationOf(edge); relation.Kind != "" {
			c.Relations = append(c.Relations, relation)
		}
	}
	return c
}

func splitList(s string) []string {
	items := strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == ';' || r == '\n' })
	return convert.Filter(convert.All(items, func(item string) string { return strings.Trim(item, " `") }), notEmpty)
}

func notEmpty(s string) bool { return s != "" }

func relationOf(edge *node) Relation {
	return Relation{
		Kind:   relationKinds[keyOf(edge.get("relationship", "relation", "type", "kind").String())],
		Target: edge.get("targetid", "target", "to", "id").String(),
	}
}

// addEdges gives each claim the relations that a list beside the findings states.
func addEdges(claims []Claim, edges *node) {
	byID := map[string]*Claim{}
	for i := range claims {
		byID[claims[i].StatedID] = &claims[i]
	}
	delete(byID, "")
	for _, edge := range edges.list() {
		if from, relation := byID[edge.get("sourceid", "source", "from").String()], relationOf(edge); from != nil && relation.Kind != "" {
			from.Relations = append(from.Relations, relation)
		}
	}
}

func levelOf(squashed string) float64 {
	for i, names := range []string{"critical blocker urgent highest p0", "high major p1", "medium moderate normal p2", "low minor p3", "trivial lowest info p4"} {
		if slices.Contains(strings.Fields(names), squashed) {
			return []float64{1, 0.8, 0.5, 0.25, 0.1}[i]
		}
	}
	return 0
}

// priorityOf is how much the source thinks a finding matters, or 0 if it does not say.
func priorityOf(entry *node) float64 {
	if level := levelOf(keyOf(entry.get("priority", "severity", "impact").String())); level > 0 {
		return level
	}
	if importance := fraction(entry.get("importance").String(), 10); importance > 0 {
		return importance
	}
	return fraction(entry.get("relevancescore", "score", "relevance").String(), 1)
}

// fraction reads "0.8", "0,8", "80%" or "8/10". A bare number is out of whole, or of the next power of ten that holds it.
func fraction(s string, whole float64) float64 {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "%", "/100"), ",", ".")
	above, below, _ := strings.Cut(s, "/")
	value, err := strconv.ParseFloat(strings.TrimSpace(above), 64)
	if err != nil || !(value >= 0 && value <= 100) {
		return 0
	}
	if stated, err := strconv.ParseFloat(strings.TrimSpace(below), 64); err == nil && stated >= 1 {
		whole = stated
	}
	for value > whole {
		whole *= 10
	}
	return max(value/whole, 0.01)
}
