// Package looseyaml takes YAML as people write it: text left unquoted, a sentence that YAML takes for a map, a
// string where a list belongs. It gives the values that were meant, or an error with its line.
package looseyaml

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dossier/dossier/internal/base/convert"
)

// maxExpanded bounds a document's size in bytes once its aliases are expanded.
const maxExpanded = 4 << 20

// Error is a fault at a line.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Cause) }

// Value is a node with its aliases followed. The zero Value is empty.
type Value struct{ node *yaml.Node }

// Pair is an entry of a map.
type Pair struct {
	Key   string
	Line  int
	Value Value
}

// Parse reads the documents of source that are not empty. Its error is an *Error.
func Parse(source string) ([]Value, error) {
	source = strings.ReplaceAll(source, "\u00a0", " ") // as in text copied from a web page
	documents, err := parse(source)
	if err != nil {
		// Quoting keeps line numbers, so a fault that remains is still named rightly.
		documents, err = parse(quoteLooseText(source))
	}
	if err != nil {
		return nil, explain(err, source)
	}
	var values []Value
	room := maxExpanded + 20*len(source)
	for _, document := range documents {
		if line := overflow(document, &room, 0); line > 0 {
			return nil, &Error{line, "aliases expand without end or to several megabytes; write the values out"}
		}
		if value := follow(document.Content[0]); !value.IsEmpty() {
			values = append(values, value)
		}
	}
	return values, nil
}

func parse(source string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(source)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

func explain(err error, source string) error {
	fault := &Error{Line: 1, Cause: strings.TrimPrefix(err.Error(), "yaml: ")}
	if m := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(fault.Cause); m != nil {
		fault.Line, _ = strconv.Atoi(m[1])
		fault.Cause = m[2]
	}
	if at := regexp.MustCompile(`(?m)^ *\t\s*[^\s#]`).FindStringIndex(source); at != nil && strings.Contains(fault.Cause, "character") {
		return &Error{strings.Count(source[:at[0]], "\n") + 1, "a tab in the indentation; YAML needs spaces"}
	}
	fault.Cause = "not valid YAML (" + fault.Cause + "); check the indentation, quotes and brackets from this line on"
	return fault
}

// overflow walks node as a reader would, and returns the line at which room ran out, or 0.
func overflow(node *yaml.Node, room *int, depth int) int {
	const nodeCost, maxDepth = 16, 100
	if *room -= nodeCost + len(node.Value); *room < 0 || depth > maxDepth {
		return max(node.Line, 1)
	}
	if node.Alias != nil && overflow(node.Alias, room, depth+1) > 0 {
		return node.Line
	}
	for _, child := range node.Content {
		if line := overflow(child, room, depth+1); line > 0 {
			return line
		}
	}
	return 0
}

// quoteLooseText quotes the values that are plainly text but are not YAML, such
// as *.go, `name` first, or a second colon. It also drops a Markdown fence that was copied along.
func quoteLooseText(source string) string {
	entry := regexp.MustCompile(`^( *)(- +(?:(?:path|instructions): +)?|[\w.-]+: +)(\S.*?)\s*$`)
	loose := regexp.MustCompile("^[*`@%]|^!\\S*[*{]|^\"[^\"]*\" *[^ #]|^'[^']*' *[^ #']|^[^\"'\\[{#][^#]*: ")
	bareGlob := regexp.MustCompile(`([\[,] *)([*!](?:[^,\]{]|\{[^}]*\})*)`)
	lines := strings.Split(source, "\n")
	blockIndent := -1
	for i, line := range lines {
		if strings.HasPrefix(line, "```") {
			lines[i] = ""
		}
		m := entry.FindStringSubmatch(line)
		if indent := len(line) - len(strings.TrimLeft(line, " ")); indent < len(line) && indent <= blockIndent {
			blockIndent = -1
		}
		if m == nil || blockIndent >= 0 {
			continue
		}
		lead, value := m[1]+m[2], m[3]
		switch _, err := parse(line); {
		case value[0] == '|' || value[0] == '>':
			blockIndent = len(m[1])
		case err == nil, value[0] == '*' && strings.Contains(source, "&"+value[1:]):
		case value[0] == '[':
			lines[i] = lead + bareGlob.ReplaceAllString(value, "$1'$2'")
		case loose.MatchString(value):
			value, _, _ = strings.Cut(value, " #")
			lines[i] = lead + "'" + strings.ReplaceAll(strings.TrimSpace(value), "'", "''") + "'"
		}
	}
	return strings.Join(lines, "\n")
}

func follow(node *yaml.Node) Value {
	for node.Alias != nil {
		node = node.Alias
	}
	return Value{node}
}

// IsEmpty reports whether the value is absent or null.
func (v Value) IsEmpty() bool {
	return v.node == nil || v.node.Kind == yaml.ScalarNode && v.node.Tag == "!!null"
}

// IsMap reports whether the value is a map.
func (v Value) IsMap() bool { return v.node != nil && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.node != nil && v.node.Kind == yaml.SequenceNode }

// Pairs lists a map's entries in order, with those that << merges in.
func (v Value) Pairs() []Pair {
	if !v.IsMap() {
		return nil
	}
	var merged, own []Pair
	for i := 0; i+1 < len(v.node.Content); i += 2 {
		key, value := v.node.Content[i], follow(v.node.Content[i+1])
		if key.Tag != "!!merge" {
			own = append(own, Pair{follow(key).Text(), key.Line, value})
			continue
		}
		for _, item := range value.Items() {
			merged = append(merged, item.Pairs()...)
		}
	}
	return append(merged, own...)
}

// Get returns a map's value for key, or the empty value.
func (v Value) Get(key string) (value Value) {
	for _, pair := range v.Pairs() {
		if pair.Key == key {
			value = pair.Value
		}
	}
	return value
}

// Items lists a list's items. Any other value is a list of one.
func (v Value) Items() []Value {
	if v.IsEmpty() {
		return nil
	}
	if !v.IsList() {
		return []Value{v}
	}
	return convert.Filter(convert.All(v.node.Content, follow), func(item Value) bool { return !item.IsEmpty() })
}

// Bool reads true and false, and yes, no, on and off.
func (v Value) Bool() (value, ok bool) {
	switch strings.ToLower(v.Text()) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Text gives the value as its author read it: a map as "key: value" lines, a list as bullets.
func (v Value) Text() string {
	var lines []string
	switch {
	case v.IsEmpty():
	case v.IsList():
		lines = convert.All(v.Items(), func(item Value) string { return Bullet(item.Text()) })
	case v.IsMap():
		for _, pair := range v.Pairs() {
			gap := " "
			if pair.Value.IsMap() || pair.Value.IsList() {
				gap = "\n"
			}
			lines = append(lines, pair.Key+":"+strings.ReplaceAll(gap+pair.Value.Text(), "\n", "\n  "))
		}
	case v.node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(v.node.Tag, "!!"):
		lines = []string{v.node.Tag + " " + v.node.Value} // such as the glob !docs
	default:
		lines = []string{v.node.Value}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Bullet makes text an item of a Markdown list.
func Bullet(text string) string { return "- " + strings.ReplaceAll(text, "\n", "\n  ") }
