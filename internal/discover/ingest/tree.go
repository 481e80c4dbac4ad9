package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/looseyaml"
)

// maxNesting bounds JSON, whose parser recurses.
const maxNesting = 200

// node is a value from YAML or JSON: text, a list or a map. A nil node is empty.
type node struct {
	line   int
	text   string
	items  []*node
	fields []field
	isList bool
}

type field struct {
	key   string // squashed
	label string // as written
	value *node
}

// get returns the value of the first of the keys that has one.
func (n *node) get(keys ...string) *node {
	if n == nil {
		return nil
	}
	for _, key := range keys {
		for _, f := range n.fields {
			if f.key == key && f.value != nil {
				return f.value
			}
		}
	}
	return nil
}

// set adds a key, unless its value is blank.
func (n *node) set(label, value string) {
	if value = strings.TrimSpace(value); value != "" {
		n.fields = append(n.fields, field{keyOf(label), label, &node{text: value}})
	}
}

// list gives a list's items; any other value is a list of one.
func (n *node) list() []*node {
	switch {
	case n == nil:
		return nil
	case n.isList:
		return n.items
	}
	return []*node{n}
}

func (n *node) String() string {
	if n == nil {
		return ""
	}
	fields := convert.All(n.fields, func(f field) string { return f.label + ": " + f.value.String() })
	return strings.TrimSpace(strings.Join(slices.Concat([]string{n.text}, convert.All(n.items, (*node).String), fields), "\n"))
}

func (n *node) strings() []string {
	return convert.Filter(convert.All(n.list(), (*node).String), notEmpty)
}

func parseYAML(source string) ([]*node, error) {
	documents, err := looseyaml.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("line %w", err)
	}
	nodes := make([]*node, len(documents))
	for i, document := range documents {
		nodes[i] = fromYAML(document)
		for _, entry := range slices.Concat(nodes[i].get(listKeys...).list(), nodes[i].list()) {
			if !entry.isUnclosed() {
				continue
			} else if at := strings.Index(source, "- "+entry.text); at >= 0 {
				return nil, fmt.Errorf("line %d: not valid YAML; close the quote or bracket", 1+strings.Count(source[:at], "\n"))
			}
		}
	}
	return nodes, nil
}

// isUnclosed knows an entry such as `title: "open`, which the lenient reader takes for a sentence.
func (n *node) isUnclosed() bool {
	if n == nil {
		return false
	}
	key, value, _ := strings.Cut(n.text, ": ")
	return value != "" && !strings.Contains(key, " ") && strings.ContainsRune(`"'[{`, rune(value[0]))
}

func fromYAML(v looseyaml.Value) *node {
	n := &node{isList: v.IsList()}
	switch {
	case v.IsEmpty():
		return nil
	case v.IsList():
		n.items = convert.All(v.Items(), fromYAML)
	case v.IsMap():
		for _, pair := range v.Pairs() {
			n.fields, n.line = append(n.fields, field{keyOf(pair.Key), pair.Key, fromYAML(pair.Value)}), cmp.Or(n.line, pair.Line)
		}
	default:
		if n.text = v.Text(); n.text == "" {
			return nil
		}
	}
	return n
}

// parseJSON allows comments and trailing commas, and one value after another, as in JSON Lines or an export by pages.
func parseJSON(source string) ([]*node, error) {
	values, deepest := splitJSON(source)
	if deepest > maxNesting {
		return nil, errors.New("is nested too deeply to hold findings")
	}
	whole, err := parseJSONValue(source, 1)
	if err == nil {
		return []*node{whole}, nil
	}
	var rows []*node
	line := 1
	for _, value := range values {
		if strings.TrimSpace(value) != "" {
			row, rowErr := parseJSONValue(value, line)
			if rowErr != nil && len(rows) > 0 {
				return nil, fmt.Errorf("line %d: not valid JSON; mend or remove the line", line)
			} else if rowErr != nil {
				return nil, fmt.Errorf("not valid JSON (%s); check the quotes, commas and brackets there", strings.TrimPrefix(err.Error(), "hujson: "))
			}
			rows = append(rows, row)
		}
		line += strings.Count(value, "\n")
	}
	return []*node{{isList: true, items: rows}}, nil
}

// splitJSON cuts a text wherever a bracket or line ends outside all brackets, and gives their greatest depth.
func splitJSON(source string) (values []string, deepest int) {
	from, depth, quoted := 0, 0, false
	for i := 0; i < len(source); i++ {
		b := source[i]
		switch {
		case b == '\\':
			i++
		case b == '"', b == '\n':
			quoted = !quoted && b == '"'
		case quoted:
		case b == '[', b == '{':
			depth++
			deepest = max(deepest, depth)
		case b == ']', b == '}':
			depth = max(depth-1, 0)
		}
		if depth == 0 && !quoted && (b == '\n' || b == ']' || b == '}') {
			values, from = append(values, source[from:i+1]), i+1
		}
	}
	return append(values, source[from:]), deepest
}

func parseJSONValue(source string, line int) (*node, error) {
	value, err := hujson.Parse([]byte(source + "\n")) // a last comment needs its line end
	if err != nil {
		return nil, err
	}
	var breaks []int
	for i := range len(source) {
		if source[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	return fromJSON(value, func(offset int) int { return line + sort.SearchInts(breaks, offset) }), nil
}

func fromJSON(v hujson.Value, lineAt func(offset int) int) *node {
	n := &node{line: lineAt(v.StartOffset)}
	switch value := v.Value.(type) {
	case *hujson.Object:
		for _, member := range value.Members {
			label := member.Name.Value.(hujson.Literal).String()
			n.fields = append(n.fields, field{keyOf(label), label, fromJSON(member.Value, lineAt)})
		}
	case *hujson.Array:
		n.isList = true
		for _, element := range value.Elements {
			if item := fromJSON(element, lineAt); item != nil {
				n.items = append(n.items, item)
			}
		}
	case hujson.Literal:
		if n.text = strings.TrimSpace(strings.ReplaceAll(value.String(), "\r\n", "\n")); value.Kind() == 'n' || n.text == "" {
			return nil
		}
	}
	return n
}
