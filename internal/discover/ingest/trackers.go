package ingest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
)

// plainEntry puts an issue of GitHub, GitLab, Jira or Beads into the keys of a plain finding.
func plainEntry(entry *node) *node {
	if entry == nil || entry.fields == nil {
		return entry
	}
	plain := &node{line: entry.line}
	set := plain.set
	if inner := entry.get("node", "content"); inner.get("title") != nil { // GraphQL's edge, or a card on a board
		entry = &node{fields: slices.Concat(entry.fields, inner.fields)}
		entry.fields = slices.DeleteFunc(entry.fields, func(f field) bool { return f.value == inner })
	}
	if advisory := entry.get("securityadvisory"); advisory != nil { // Dependabot's alert
		flaw := entry.get("securityvulnerability")
		set("package", flaw.get("package").get("name").String())
		set("affected", flaw.get("vulnerableversionrange").String())
		set("category", "security")
		for _, key := range []string{"summary", "description", "severity"} {
			set(key, advisory.get(key).String())
		}
	}
	if jira := entry.get("fields"); jira.get("summary") != nil {
		set("id", entry.get("key").String())
		set("description", richText(jira.get("description")))
		set("statuscategory", jira.get("status").get("statuscategory").get("key").String())
		entry = jira
	}
	if entry.get("htmlurl", "weburl", "url") != nil { // beside a number, the id is the database's
		set("id", entry.get("iid", "number").String())
	}
	for _, key := range []string{"status", "priority", "issuetype", "type", "resolution"} {
		set(key, entry.get(key).get("name").String())
	}
	if level := strings.TrimSuffix(entry.get("priority").String(), ".0"); len(level) == 1 && entry.get("issuetype") != nil { // Beads counts from 0
		set("priority", "p"+level)
	}
	plain.fields = append(plain.fields, entry.fields...)
	for _, label := range labelsOf(entry) {
		if level := strings.TrimPrefix(strings.TrimPrefix(label, "priority"), "severity"); levelOf(level) > 0 && (level != label || len(label) == 2) {
			set("priority", level)
		}
	}
	return plain
}

// richText is the words of one of Jira's documents.
func richText(n *node) string {
	if n == nil || n.text != "" {
		return n.String()
	}
	between := "\n\n"
	if kind := n.get("type").String(); kind == "paragraph" || kind == "heading" {
		between = " "
	}
	parts := append([]string{n.get("text").String()}, convert.All(n.get("content").list(), richText)...)
	return strings.Join(convert.Filter(parts, notEmpty), between)
}

// labelsOf gives them squashed. Jira's tables repeat the column.
func labelsOf(entry *node) (labels []string) {
	for _, f := range entry.fields {
		if f.key != "labels" {
			continue
		}
		for _, label := range cmp.Or(f.value.get("nodes"), f.value).list() {
			if name := label.get("name", "title"); name != nil {
				label = name
			}
			labels = append(labels, convert.All(splitList(label.String()), keyOf)...)
		}
	}
	return labels
}

// affectsOf is the package and range that an entry states in keys, as words.
func affectsOf(entry *node) string {
	name := entry.get("package", "packagename", "dependency").String()
	if versions := entry.get("affectedversions", "vulnerableversions", "vulnerableversionrange", "affected"); name != "" && versions != nil {
		return name + " " + strings.Join(versions.strings(), " or ")
	} else if fixed := entry.get("fixedin", "fixedversion", "firstpatchedversion"); name != "" && fixed != nil {
		return name + " before " + strings.Join(fixed.strings(), " or before ")
	}
	return ""
}

// isPullRequest knows one in a list of GitHub's issues.
func isPullRequest(entry *node) bool {
	return entry.get("pullrequest").get("url", "htmlurl") != nil
}

// pagesJoined takes the issues out of the pages and envelopes that an API wraps them in.
func pagesJoined(entries []*node) (issues []*node) {
	for _, entry := range entries {
		inner := entry.get("issues", "items", "nodes", "edges", "data", "repository", "project", "search")
		switch {
		case entry != nil && entry.isList && slices.ContainsFunc(entry.items, func(item *node) bool { return item != nil && item.text == "" }):
			issues = append(issues, pagesJoined(entry.items)...)
		case entry != nil && entry.isList && len(entry.items) == 0:
		case inner != nil && inner.text == "" && entry.get(summaryKeys...) == nil && entry.get(detailKeys...) == nil:
			issues = append(issues, pagesJoined([]*node{inner})...)
		default:
			issues = append(issues, entry)
		}
	}
	return issues
}
