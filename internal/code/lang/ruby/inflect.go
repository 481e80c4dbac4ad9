package ruby

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// camelize turns admin/line_item into Admin::LineItem.
func camelize(name string) string {
	return strings.Join(convert.All(strings.Split(name, "/"), func(part string) string { return parse.Pascal(part, "_") }), "::")
}

// plurals has the endings that lose more than an s, or less, and what each becomes.
var plurals = [][2]string{
	{"people", "person"}, {"children", "child"}, {"women", "woman"}, {"movies", "movie"}, {"series", "series"}, {"news", "news"},
	{"statuses", "status"}, {"aliases", "alias"}, {"analyses", "analysis"}, {"indices", "index"}, {"media", "medium"}, {"caches", "cache"},
	{"lves", "lf"}, {"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"},
}

// singular follows the commoner of Rails' rules.
func singular(name string) string {
	for _, rule := range plurals {
		if stem, ok := strings.CutSuffix(name, rule[0]); ok {
			return stem + rule[1]
		}
	}
	if text.HasAnySuffix(name, "ss", "status") {
		return name
	}
	return strings.TrimSuffix(name, "s")
}
