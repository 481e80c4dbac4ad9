package ingest

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

const veilAdapter = "technical_veil"

// isVeilIndex knows the files of a TechnicalVeil day that repeat the others.
func isVeilIndex(name string) bool {
	base := strings.ToLower(path.Base(name))
	_, err := time.Parse(time.DateOnly, path.Base(path.Dir(name)))
	inTree := err == nil || keyOf(path.Base(path.Dir(name))) == "technicalveil"
	return base == "_daily_digest.md" || base == "_linkedin_angles.md" || base == "index.md" && inTree
}

// readVeil reads an actor's page: "## 1. Domain", "### 1.1 Title", prose, a table of attributes and a link.
func readVeil(blocks []block) (result, bool) {
	if !slices.ContainsFunc(blocks, func(b block) bool { return attributes(b.text).get("importance", "postworthy") != nil }) {
		return result{}, false
	}
	numbered := regexp.MustCompile(`^(\d+(?:\.\d+)?)\.? +(.*)`)
	found := result{adapter: veilAdapter}
	domain := ""
	var claim *Claim
	for _, b := range blocks {
		heading, table := numbered.FindStringSubmatch(b.text), attributes(b.text)
		switch {
		case b.level > 0 && b.level <= 3:
			claim = nil
			if heading != nil && b.level == 2 {
				domain = heading[2]
			} else if heading != nil && b.level == 3 && !strings.Contains(strings.ToLower(b.text), "strategic implications") {
				found.claims = append(found.claims, Claim{Summary: heading[2], StatedID: heading[1], Category: domain, Line: b.line, Priority: 0.5})
				claim = &found.claims[len(found.claims)-1]
			}
		case claim == nil:
		case table != nil:
			if importance := priorityOf(table); importance > 0 {
				claim.Priority = importance
			}
			if keyOf(table.get("postworthy").String()) == "yes" {
				claim.Priority = max(claim.Priority, 0.9)
			}
		case strings.HasPrefix(b.text, "Source:"):
			claim.URL = b.link
		default:
			claim.Detail += b.text + "\n\n"
		}
	}
	return found, len(found.claims) > 0
}

// attributes reads a table of two columns as a map, or gives nil.
func attributes(table string) *node {
	if !strings.HasPrefix(table, "|") && !strings.HasPrefix(table, "Attribute") {
		return nil
	}
	var fields []field
	for row := range strings.Lines(table) {
		if key, value, ok := strings.Cut(strings.Trim(row, "| \n"), "|"); ok {
			fields = append(fields, field{key: keyOf(key), value: &node{text: strings.TrimSpace(value)}})
		}
	}
	if fields == nil {
		return nil
	}
	return &node{fields: fields}
}
