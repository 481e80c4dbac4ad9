package alerts

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	mostApart  = 5 // so few places are each worth a line of their own
	mostNamed  = 3 // in the message, beside the alert's own
	mostListed = 50
)

// Group is the places that one alert stands for, since they have one cause.
type Group struct {
	Count  int     `json:"count"`
	Places []Place `json:"places"` // the first 50, starting with the alert's own
}

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Grouped gives the alerts, with the first in place of many that have one cause.
func (out *Found) Grouped() (grouped []Alert) {
	places := map[[2]string][]Place{}
	for _, a := range out.Alerts {
		if cause := out.causeOf(a); cause[1] != "" {
			places[cause] = append(places[cause], Place{a.Path, a.Line})
		}
	}
	done := map[[2]string]bool{}
	for _, a := range out.Alerts {
		cause := out.causeOf(a)
		if done[cause] {
			continue
		}
		if all := places[cause]; len(all) > mostApart {
			named := convert.All(all[1:1+mostNamed], func(p Place) string { return fmt.Sprintf("%s:%d", p.Path, p.Line) })
			a.Message += fmt.Sprintf("; %s have this cause, first %s", text.Count(len(all)-1, "more place"), strings.Join(named, ", "))
			a.Group, done[cause] = &Group{len(all), all[:min(len(all), mostListed)]}, true
		}
		grouped = append(grouped, a)
	}
	return grouped
}

// causeOf gives an alert's kind and its cause, which is empty for one that stands alone.
func (out *Found) causeOf(a Alert) [2]string {
	if a.Kind == BrokenLink.Name { // its message says nothing of the place
		return [2]string{a.Kind, a.Message}
	}
	return [2]string{a.Kind, out.causes[a.Message]}
}

// raiseFor raises an alert that may share its cause with others.
func (out *Found) raiseFor(cause, path string, line int, message string) {
	if out.causes == nil {
		out.causes = map[string]string{}
	}
	out.causes[message] = cause
	out.raise(path, line, message)
}
