package links

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// A prefix is the start that one line gives to the routes of a class, a block or a router in the same file.
type prefix struct {
	path     string
	router   string // the variable that holds it, if any
	from, to int    // the lines that it reaches, from its own, counted from 0
}

var (
	blockPrefix  = text.Pattern(`^\s*(?:@(?:RequestMapping|Controller|Path)|#?\[Route|Route::.*\bprefix)\((?:(?:value|path) *[=:] *)?["']([^"']+)["']`)
	routerPrefix = text.Pattern(`(\w+)(?:: \w+)? *:?= *(?:(\w+)\.(?:Map)?Group\(|.*(?:Router|Blueprint)\(.*prefix *[=:] *|.*\.basePath\()["'](/[^"']*)["']`)
)

func prefixesIn(lines []string) (all []prefix) {
	for i, line := range lines {
		if len(line) > longestLine || !text.HasAny(line, "Route", "Group(", "Mapping(", "@Controller(", "Path(", "Blueprint(") || isComment(line) {
			continue
		}
		at := i
		if strings.HasSuffix(line, "(") { // the arguments are spread over lines
			for j, next := range lines[i+1 : min(i+8, len(lines))] {
				if strings.Contains(next, "prefix") {
					at = i + 1 + j
				}
				if line += strings.TrimSpace(next); text.Indentation(next) <= text.Indentation(lines[i]) {
					break
				}
			}
		}
		if groups := blockPrefix().FindStringSubmatch(line); groups != nil {
			all = append(all, prefix{path: path.Join("/", prefixAt(all, "", i).path, groups[1]), from: i, to: blockEnd(lines, i)})
		} else if groups := routerPrefix().FindStringSubmatch(line); groups != nil {
			all = append(all, prefix{path.Join(prefixAt(all, groups[2]+".", i).path, groups[3]), groups[1], at, scopeEnd(lines, i)})
		}
	}
	return all
}

// blockEnd is the brace that closes what a line opens or annotates.
func blockEnd(lines []string, from int) int {
	closing := lines[from][:text.Indentation(lines[from])] + "}"
	if i := slices.IndexFunc(lines[from:], func(line string) bool { return strings.HasPrefix(line, closing) }); i >= 0 {
		return from + i
	}
	return from
}

// scopeEnd is the first line that is indented less.
func scopeEnd(lines []string, from int) int {
	depth := text.Indentation(lines[from])
	if i := slices.IndexFunc(lines[from:], func(line string) bool { return text.Indentation(line) < min(depth, len(line)) }); i >= 0 {
		return from + i
	}
	return len(lines)
}

// prefixAt is the innermost prefix over a line, or one without a path.
func prefixAt(all []prefix, line string, i int) prefix {
	for _, p := range slices.Backward(all) {
		if p.from < i && i < p.to && (p.router == "" || strings.HasPrefix(strings.TrimLeft(line, " \t@"), p.router+".")) {
			return p
		}
	}
	return prefix{}
}

// routesIn lists the routes on the wanted lines and under the prefixes on them, each with its prefix.
func (f *Finder) routesIn(file string, lines []string, spans facts.Spans) []End {
	all, known := f.prefixes[file]
	if !known && isProgram(file) {
		all = prefixesIn(lines)
		f.prefixes[file] = all
	}
	wanted, within := func(i int) bool { return spans.Covers(i + 1) }, spans
	if slices.ContainsFunc(all, func(p prefix) bool { return wanted(p.from) }) {
		within = facts.Spans{{Start: 1, End: len(lines)}}
	}
	ends := convert.Filter(Route.spelled(Defines, file, lines, within), func(end End) bool {
		i := end.Line - 1
		p := prefixAt(all, lines[i], i)
		return (wanted(i) || p.path != "" && wanted(p.from)) && !slices.ContainsFunc(all, func(p prefix) bool { return p.from == i })
	})
	for i, end := range ends {
		if p := prefixAt(all, lines[end.Line-1], end.Line-1); p.path != "" {
			ends[i].Name, ends[i].prefix = path.Join(p.path, end.Name), p.path
		}
	}
	// A handler without a path of its own answers the prefix.
	for _, p := range convert.Filter(all, func(p prefix) bool { return wanted(p.from) }) {
		ends = append(ends, End{Kind: Route, Role: Defines, Name: p.path, Path: file, Line: p.from + 1})
	}
	return ends
}

// mount is the prefix of a router whose routes are in another file. Which those are is not known, so only a rename tells.
var mount = &Kind{Noun: "route prefix", needle: lastLiteral, patterns: []pattern{
	newPattern(Defines, isProgram, ".use( .mount( .Mount( .nest( .route(", `\.(?:use|[mM]ount|nest|route)\(\s*‹Q›(/‹N›+)‹Q›\s*, *\w+(?:$|[^=\w])`),
	newPattern(Defines, isProgram, "prefix", `(?:include_router|register_blueprint|\.register)\(.*prefix *[=:] *‹Q›(/‹N›+)‹Q›`),
	newPattern(Defines, endingIn("urls.py"), "include(", `path\(‹Q›(‹N›+)‹Q›, *include\(`),
}}

// mountedUsers lists the requests that start with a prefix, unless a route spells it out for itself.
func (f *Finder) mountedUsers(def End) (users []End) {
	start := func(route string) string {
		return "/" + strings.Join(slices.DeleteFunc(segments(route), isBase), "/") + "/"
	}
	if lastLiteral(start(def.Name)) == "" {
		return nil // a client's base hides it
	}
	files, _ := f.candidates(End{Kind: Route, Name: def.Name}, Uses)
	for _, file := range files {
		lines := f.source.File(file.Path).UnmaskedLines()
		for _, use := range Route.spelled(Uses, file.Path, lines, f.having(def, file.Path)) {
			if len(users) == mostRead || !strings.HasPrefix(start(use.Name), start(def.Name)) || len(f.EndsOfKind(mount, use.Path, facts.Spans{facts.At(use.Line)})) > 0 {
				continue
			}
			routes, _ := f.Definers(use)
			if !slices.ContainsFunc(routes, func(route End) bool { return strings.HasPrefix(start(route.Name), start(def.Name)) }) {
				users = append(users, End{Kind: mount, Name: def.Name, Path: use.Path, Line: use.Line})
			}
		}
	}
	return users
}

// isBase reports whether a segment is one that clients commonly keep in their base.
func isBase(segment string) bool { return text.IsListed(segment, " api v1 v2 v3 ") }
