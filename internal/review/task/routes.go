package task

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/links"
)

var (
	// namedAction is a handler that a route gives as a string, such as "orders#show".
	namedAction = text.Pattern(`["'](?:[\w/]+/)?(\w+)#\w+["']`)
	handlerNoun = text.Pattern(`^(?:controller|handler|view|route|router|resource)s?$`)
)

// followRoutes leads to where a URL's path is served.
func (f *finder) followRoutes() {
	const mostRoutes = 8
	for _, route := range f.routes[:min(len(f.routes), mostRoutes)] {
		definers, _ := f.Code.Links.Definers(links.End{Kind: links.Route, Name: route})
		share := f.prominence(route) / math.Sqrt(float64(max(len(definers), 1)))
		for _, def := range definers {
			f.leadTo(def.Path, def.Line, Serves, 0.7*share, "serves "+route)
			f.followCalls(def.Path, facts.At(def.Line), Serves, share, route+" is served by ")
			if action := namedAction().FindStringSubmatch(f.Code.Source.File(def.Path).Unmasked(facts.At(def.Line))); action != nil {
				f.followHandlers(action[1], 1.8*share, "serves "+route)
			}
		}
		// Many frameworks derive their routes from names.
		segments := strings.Split(route, "/")
		for i := len(segments) - 1; len(definers) == 0 && i > 0; i-- {
			if f.followHandlers(segments[i], 1.5*share, "named like "+route) {
				break
			}
		}
	}
}

// followHandlers leads to the files that are named as the handlers of a subject, and reports whether there are any.
func (f *finder) followHandlers(subject string, strength float64, reason string) (found bool) {
	wanted := words.Parts(subject)
	for _, file := range f.Code.Files() {
		if len(wanted) == 0 || !strings.Contains(strings.ToLower(file.Path), wanted[0]) || classify.Test(file.Path) {
			continue
		}
		if name := words.Parts(classify.Stem(file.Path)); len(name) == len(wanted)+1 && slices.Equal(name[:len(wanted)], wanted) && handlerNoun().MatchString(name[len(wanted)]) {
			f.lead(file.Path, Serves, strength, reason)
			found = true
		}
	}
	return found
}
