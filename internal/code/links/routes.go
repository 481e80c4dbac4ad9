package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// Route is a path that a server answers, or that a page's router shows.
var Route = &Kind{Noun: "route", Certainty: Closed, matches: servesPath, needle: lastLiteral, home: isRouteFile, read: folderRoute, patterns: []pattern{
	newPattern(Defines, isProgram, "(", `(?:@\w+(?:\.\w+)*\.|Route::|#\[)(?i:get|post|put|patch|delete|any|route|api_route|websocket)\(\s*‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, isProgram, "/", `\b(?:app|server|http|[a-z]|\w*(?i:router|group|mux|routes|app|echoServer))\.(?i:(?:map)?(?:get|post|put|patch|delete|all|any)|route|handle|handleFunc|add_url_rule)\(\s*‹Q›(?:[A-Z]+ )?(/‹N›*)‹Q›\s*(?:,|\)\.)`),
	newPattern(Defines, isProgram, "@ [Http [Route", `(?:@(?:Get|Post|Put|Patch|Delete|Request)(?:Mapping)?|@Path|\[Http[A-Z]\w+|\[Route)\((?:(?:value|path) *= *)?‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, endingIn("urls.py"), `" '`, `^\s*(?:(?:re_)?path\(|\w+\.register\()?r?‹Q›\^?(‹N›+?)\$?‹Q›\s*,`),
	newPattern(Defines, isRailsRoutes, `" '`, `^\s*(?:get|post|put|patch|delete|match) +‹Q›(‹N›+)‹Q›`),
	newPattern(Defines, endingIn(".proto"), `"/`, `\b(?:get|post|put|patch|delete): *"(/‹N›+)"`),
	newPattern(Defines, isCode, "path", `(?:^\s*\{?\s*path: *|<Route .*\bpath=)‹Q›(‹N›+)‹Q›`),
	newPattern(Uses, isCode, "/", `‹Q›(?:https?://(?:localhost|127\.0\.0\.1|testserver)(?::\w+)?|\$?\{[^}]*\}+ ?|%s)?(/(?:[\w.:@*-]+|\$?\{+[^}]*\}+|#\{[^}]*\}|%[sdv]|/)+(?:[?#]‹N›*)?‹Q›(?:\s*\+)?)`).splitBy(requestedPath),
	newPattern(Uses, IsTemplate, "@{/", `@\{(/(?:[\w./-]|\{\w+\})+)[(}]`).splitBy(requestedPath),
	newPattern(Uses, classify.Test, " /", `‹Q›(?:GET|POST|PUT|PATCH|DELETE) (/[\w./-]+)‹Q›`).splitBy(requestedPath),
	// A base that ends in a slash leaves none to start the rest.
	newPattern(Uses, isProgram, "Url} URL} url}", `‹Q›\$?\{[^}]*(?i:url)\}(\w‹N›*‹Q›)`).splitBy(requestedPath),
}}

// routeFile has the path of a file that Next.js, Nuxt or SvelteKit serves by where it lies.
var routeFile = text.Pattern(`(?:^|/)(?:app(/.+)/(?:route|page)\.[jt]sx?|routes(/.+)/\+(?:page\.svelte|server\.[jt]s)|(?:pages|server)(/api/.+?)(?:/index)?(?:\.(?:get|post|put|patch|delete))?\.[jt]s)$`)

func isRouteFile(file string) bool {
	return text.HasAny(file, "/route.", "/page.", "/+", "pages/api/", "server/api/") && routeFile().MatchString(file)
}

// folderRoute leaves out the folders that only group others.
func folderRoute(file string, _ []string) []End {
	folders := strings.Split(cmp.Or(routeFile().FindStringSubmatch(file)[1:]...), "/")
	folders = slices.DeleteFunc(folders, func(folder string) bool { return text.HasAnyPrefix(folder, "(", "@") })
	return []End{{Role: Defines, Name: strings.Join(folders, "/"), Line: 1}}
}

var routedFunction = text.Pattern(`^\s*(?:async )?def (\w+)`)

func routedFunctions(_ string, lines []string) (ends []End) {
	isRouted := false
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "@") {
			isRouted = isRouted || text.HasAny(line, ".route(", ".get(", ".post(")
		} else if isRouted {
			if groups := routedFunction().FindStringSubmatch(line); groups != nil {
				ends, isRouted = append(ends, End{Role: Defines, Name: groups[1], Line: i + 1}), false
			}
		}
	}
	return ends
}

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

var parameter = text.Pattern(`\$?\{+[^}]*\}+|\(\?P<[^)]*\)|<[^>]*>|\[+[^\]]*\]+`)

func lastLiteral(route string) string {
	return lastWord(strings.Join(slices.DeleteFunc(segments(route), func(segment string) bool { return segment == "*" }), "/"))
}

// servesPath compares from the end, since a router is mounted under a prefix that another file may give, as may a client's base.
func servesPath(def, use End) bool {
	served, asked := segments(def.Name), segments(use.Name)
	literals, own := 0, len(served)-len(segments(def.prefix))
	for i := 1; i <= len(served); i++ {
		switch segment := served[len(served)-i]; {
		case i > len(asked):
			if i <= own && !isBase(segment) {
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
