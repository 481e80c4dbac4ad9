package links

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// Route is a path that a server answers, or that a page's router shows.
var Route = &Kind{Noun: "route", Certainty: Closed, matches: servesPath, needle: lastLiteral, patterns: []pattern{
	newPattern(Defines, isProgram, "(", `(?:@\w+(?:\.\w+)*\.|Route::|#\[)(?i:get|post|put|patch|delete|any|route|api_route|websocket)\(\s*‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, isProgram, "/", `\b(?:app|server|http|[a-z]|\w*(?i:router|group|mux|routes|app|echoServer))\.(?i:(?:map)?(?:get|post|put|patch|delete|all|any)|route|handle|handleFunc|add_url_rule)\(\s*‹Q›(?:[A-Z]+ )?(/‹N›*)‹Q›\s*(?:,|\)\.)`),
	newPattern(Defines, isProgram, "@ [Http [Route", `(?:@(?:Get|Post|Put|Patch|Delete|Request)(?:Mapping)?|@Path|\[Http[A-Z]\w+|\[Route)\((?:(?:value|path) *= *)?‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, endingIn("urls.py"), `" '`, `^\s*(?:(?:re_)?path\(|\w+\.register\()?r?‹Q›\^?(‹N›+?)\$?‹Q›\s*,`),
	newPattern(Defines, isRailsRoutes, `" '`, `^\s*(?:get|post|put|patch|delete|match) +‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, endingIn(".proto"), `"/`, `\b(?:get|post|put|patch|delete): *"(/‹N›+)"`),
	newPattern(Defines, isCode, "path", `(?:^\s*\{?\s*path: *|<Route .*\bpath=)‹Q›(‹N›+)‹Q›`),
	newPattern(Uses, isCode, "/", `‹Q›(?:https?://(?:localhost|127\.0\.0\.1|testserver)(?::\w+)?|\$?\{[^}]*\}+ ?|%s)?(/(?:[\w.:@*-]+|\$?\{+[^}]*\}+|#\{[^}]*\}|%[sdv]|/)+(?:[?#]‹N›*)?‹Q›(?:\s*\+)?)`).splitBy(requestedPath),
	// A base that ends in a slash leaves none to start the rest.
	newPattern(Uses, isProgram, "Url} URL} url}", `‹Q›\$?\{[^}]*(?i:url)\}(\w‹N›*‹Q›)`).splitBy(requestedPath),
}}

// requestedPath drops a query, and takes what is added after a slash for a parameter.
func requestedPath(quoted string) []string {
	quoted, continues := strings.CutSuffix(quoted, "+")
	requested := strings.TrimRight(quoted, " \"'`")
	requested, _, hasQuery := strings.Cut(strings.ReplaceAll(requested, "#{", "{"), "?")
	if requested, _, _ = strings.Cut(requested, "#"); continues && !hasQuery {
		requested += "{}"
	}
	if lastLiteral(requested) == "" {
		return nil
	}
	return []string{requested}
}

// segments spells every parameter as a star, however the framework writes it.
func segments(route string) []string {
	route = parameter().ReplaceAllString(route, "*")
	all := strings.FieldsFunc(route, func(r rune) bool { return r == '/' })
	for i, segment := range all {
		if strings.ContainsAny(segment, "*%") || segment[0] == ':' {
			all[i] = "*"
		}
	}
	return all
}

var parameter = compiled(`\$?\{+[^}]*\}+|\(\?P<[^)]*\)|<[^>]*>`)

func lastLiteral(route string) string {
	return lastWord(strings.Join(slices.DeleteFunc(segments(route), func(segment string) bool { return segment == "*" }), "/"))
}

// servesPath compares from the end, since a router is mounted under a prefix that another file may give, as may a client's base.
func servesPath(def, use End) bool {
	served, asked := segments(def.Name), segments(use.Name)
	literals := 0
	for i := 1; i <= len(served); i++ {
		switch segment := served[len(served)-i]; {
		case i > len(asked):
			if !text.IsListed(segment, " api v1 v2 v3 ") {
				return false
			}
		case segment == "*":
		case segment != asked[len(asked)-i]:
			return false
		default:
			literals++
		}
	}
	return literals > 0
}
