package links

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// routeHelper is the methods that Rails derives from its routes, such as new_coupon_path.
var routeHelper = &Kind{Noun: "route helper", Certainty: Known, home: isRailsRoutes, read: readRailsRoutes, patterns: []pattern{
	newPattern(Uses, endingIn(".rb", ".erb", ".haml", ".slim", ".jbuilder", ".builder", ".rsb"), "_path _url", `(?:^|[^\w@:.])(?:helpers\.|main_app\.)?([a-z]\w*_(?:path|url))\b(?:$|[^:\w]| [^=])`),
}}

func isRailsRoutes(file string) bool {
	return strings.HasSuffix(file, "config/routes.rb") || strings.Contains(file, "config/routes/") && strings.HasSuffix(file, ".rb")
}

var (
	railsCall   = text.Pattern(`^\s*(\w+)\b\(?\s*((?:(?::\w+|['"][^'"]*['"])\s*(?:,\s*)?)*)`)
	railsOption = text.Pattern(`\b(as|only|except|on)(?::| *=>) *(%[iw][\[(][^\])]*|\[[^\]]*|['":]+\w+)`)
)

// A railsScope is what a block puts around the names of the routes in it.
type railsScope struct {
	indent    int
	prefix    string // of a nested resource
	one, many string // the enclosing resource, with its own prefix
	actsOn    string // one of those, inside member or collection
}

// readRailsRoutes goes by indentation, and names each helper as Rails' guide to routing does.
func readRailsRoutes(_ string, lines []string) (ends []End) {
	scopes := []railsScope{{indent: -1}}
	for i, line := range lines {
		call := railsCall().FindStringSubmatch(line)
		if call == nil || call[1] == "end" {
			continue
		}
		indent := text.Indentation(line)
		scopes = slices.DeleteFunc(scopes, func(s railsScope) bool { return s.indent >= indent })
		options := map[string][]string{}
		for _, option := range railsOption().FindAllStringSubmatch(line, -1) {
			options[option[1]] = slices.Collect(text.Identifiers(strings.TrimPrefix(strings.TrimPrefix(option[2], "%i"), "%w")))
		}
		arguments := call[2]
		if rest := line[len(call[0]):]; strings.HasPrefix(rest, "=>") && strings.Contains(arguments, ",") {
			arguments = arguments[:strings.LastIndex(arguments, ",")] // the last is an option's key
		}
		inner := scopes[len(scopes)-1]
		for _, name := range inner.enter(call[1], arguments, options) {
			ends = append(ends, End{Role: Defines, Name: name + "_path", Line: i + 1}, End{Role: Defines, Name: name + "_url", Line: i + 1})
		}
		inner.indent = indent
		scopes = append(scopes, inner)
	}
	return ends
}

// enter gives the names that a call makes, and turns the scope into that of its block.
func (s *railsScope) enter(method, arguments string, options map[string][]string) (names []string) {
	given := slices.Collect(text.Identifiers(arguments))
	if alias := options["as"]; len(alias) > 0 {
		given = alias
	}
	switch method {
	case "resources", "resource":
		offers := func(actions ...string) bool {
			return slices.ContainsFunc(actions, func(action string) bool {
				only, limited := options["only"]
				return (!limited || slices.Contains(only, action)) && !slices.Contains(options["except"], action)
			})
		}
		prefix := s.prefix
		for _, name := range given {
			s.one, s.many = prefix+name, prefix+name
			if method == "resources" {
				s.one = prefix + singular(name)
			}
			for helper, made := range map[string]bool{"new_" + s.one: offers("new"), "edit_" + s.one: offers("edit"), s.one: offers("show", "update", "destroy")} {
				names = append(names, []string{helper}[:convert.Bit(made)]...)
			}
			names = append(names, []string{s.many}[:convert.Bit(offers("index", "create"))]...)
		}
		s.prefix, s.actsOn = s.one+"_", ""
	case "namespace", "scope":
		if len(given) > 0 && (method == "namespace" || options["as"] != nil) {
			s.prefix += given[0] + "_"
		}
	case "member", "collection":
		s.actsOn = map[string]string{"member": s.one, "collection": s.many}[method]
	case "root":
		names = []string{s.prefix + "root"}
	case "get", "post", "put", "patch", "delete", "match":
		if on := options["on"]; len(on) > 0 {
			s.enter(on[0], "", nil)
		}
		switch first, _, _ := strings.Cut(arguments, ","); {
		case options["as"] == nil && (len(given) == 0 || strings.ContainsAny(strings.TrimLeft(first, ":"), ":*(")):
		case options["as"] == nil:
			given = slices.Collect(text.Identifiers(first))
			fallthrough
		default:
			if names = []string{s.prefix + strings.Join(given, "_")}; s.actsOn != "" {
				names = []string{strings.Join(given, "_") + "_" + s.actsOn}
			}
		}
	}
	slices.Sort(names)
	return names
}

// singular knows English plurals as far as tables and resources are usually named.
func singular(plural string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"tuses", "tus"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"people", "person"}, {"news", "news"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return plural
}
