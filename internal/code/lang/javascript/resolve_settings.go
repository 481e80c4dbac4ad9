package javascript

import (
	"context"
	"path"
	"strings"

	"github.com/dossier/dossier/internal/code/parse"
)

// settings is what a tool's config says of where modules are, as far as that can be told without running it.
type settings struct {
	aliases []alias
	modules []string // folders in which a bare specifier is looked for
	srcDir  string
	dirs    []string // folders or globs whose exports need no import

	constants map[string]parse.Node
	steps     int
}

type alias struct{ name, target string }

// maxSettingSteps bounds the nodes that are read, and ends a cycle of constants.
const maxSettingSteps = 20000

func readSettings(ctx context.Context, source string) *settings {
	s := &settings{constants: map[string]parse.Node{}}
	reader := parse.Language{Walk: func(ctx context.Context, b *parse.Builder) error {
		root, err := typescriptGrammar.ParseFile(ctx, b)
		if err == nil {
			s.read(root)
		}
		return err
	}}
	_, _ = reader.Extract(ctx, source) // a config that cannot be parsed says nothing
	return s
}

func (s *settings) read(root parse.Node) {
	for n := range root.Subtree(maxSettingSteps) {
		if n.Kind() == "variable_declarator" {
			s.constants[n.Field("name").Text()] = n.Field("value")
		}
	}
	for n := range root.Subtree(maxSettingSteps) {
		left, arguments := n.Field("left"), n.Field("arguments")
		switch key := keyOf(n); {
		case key == "alias":
			s.table(n.Field("value").Or(n))
		case key == "srcDir":
			s.srcDir, _ = s.path(n.Field("value"))
		case key == "modules":
			s.modules = append(s.modules, s.paths(n.Field("value"))...)
		case key == "dirs":
			s.dirs = append(s.dirs, s.paths(n.Field("value"))...)
		case n.Kind() == "assignment_expression" && isAliases(left):
			s.table(n.Field("right"))
		case n.Kind() == "assignment_expression" && isAliases(left.Field("object")):
			s.add(left.Field("property").Text()+specifier(left.Field("index")), n.Field("right"))
		case isAliases(n.Field("function")): // as in mix.alias({...})
			s.table(arguments.Child(0))
		case n.Field("function").Field("property").Text() == "set" && strings.Contains(n.Field("function").Text(), ".alias"):
			s.add(specifier(arguments.Child(0)), arguments.Child(1))
		}
	}
}

func isAliases(n parse.Node) bool { return n.Field("property").Text() == "alias" }

// keyOf is the name of an object's member, or "".
func keyOf(n parse.Node) string {
	if n.Kind() == "shorthand_property_identifier" {
		return n.Text()
	}
	return strings.Trim(n.Field("key").Text(), `"'`)
}

// follow replaces the name of a constant by its value.
func (s *settings) follow(n parse.Node) parse.Node {
	for n = unwrap(n); s.steps < maxSettingSteps; s.steps++ {
		value, ok := s.constants[n.Text()]
		if !ok {
			s.steps++
			return n
		}
		n = unwrap(value)
	}
	return n.None()
}

// table reads { name: target } or [{ find, replacement }].
func (s *settings) table(n parse.Node) {
	for item := range s.follow(n).Children() {
		switch item.Kind() {
		case "spread_element":
			s.table(item.Child(0))
		case "pair", "shorthand_property_identifier":
			s.add(keyOf(item), item.Field("value").Or(item))
		case "object":
			name, target := "", item.None()
			for pair := range item.Children() {
				if value := pair.Field("value"); keyOf(pair) == "find" {
					name = specifier(value) + literalPattern.Replace(value.Field("pattern").Text())
				} else if keyOf(pair) == "replacement" {
					target = value
				}
			}
			s.add(name, target)
		}
	}
}

// literalPattern turns the usual patterns for a prefix, such as ^@\/(.*), into the prefix.
var literalPattern = strings.NewReplacer("^", "", `\`, "", "(.*)$", "", "(.+)$", "", "(.*)", "", "(.+)", "")

func (s *settings) add(name string, value parse.Node) {
	if target, ok := s.path(value); ok {
		s.aliases = append(s.aliases, alias{name, strings.TrimSuffix(target, "$1")})
	}
}

func (s *settings) paths(list parse.Node) (all []string) {
	for item := range s.follow(list).Children() {
		if found, ok := s.path(item); ok {
			all = append(all, found)
		}
	}
	return all
}

// path evaluates an expression as one that is relative to the config. Any call is taken to join its arguments.
func (s *settings) path(n parse.Node) (result string, ok bool) {
	n = s.follow(n)
	switch n.Kind() {
	case "string":
		return specifier(n), true
	case "string_fragment":
		return n.Text(), true
	case "template_string", "template_substitution", "binary_expression":
		for part := range n.Children() {
			more, ok := s.path(part)
			if result += more; !ok {
				return "", false
			}
		}
		return result, true
	case "call_expression", "new_expression":
		for argument := range n.Field("arguments").Children() {
			more, ok := s.path(argument)
			if result = path.Join(result, more); !ok {
				return "", false
			}
		}
		return path.Join(".", result), n.Field("function").Text() != "require"
	case "member_expression":
		if strings.HasPrefix(n.Text(), "import.meta.") {
			return ".", true
		} else if n.Field("property").Text() == "pathname" {
			return s.path(n.Field("object"))
		}
	}
	return ".", n.Text() == "__dirname"
}
