package standards

import (
	"slices"
	"strings"
)

// place is how near a passage's headings put it to a change.
type place uint8

const (
	procedure place = iota // on setting up, submitting or behaving
	foreign                // for another language or platform
	elsewhere              // on a subject that the change shows no sign of
	near                   // on a subject that it may touch
	unplaced               // its headings do not say
	anywhere               // on how any code is written
	here                   // on the changed language, area or file
)

// stance is what the headings down to a passage say of it.
type stance struct {
	place   place
	subject []term // their words, if they lead away from the change
}

// under gives the stance below one more heading.
func (j *judge) under(above stance, title string) stance {
	short, _, _ := strings.Cut(title, " (") // a remark names no subject
	r, unknown := read(splitWords(short))
	topic := wordsOf(strings.Join(unknown, " "))
	all := termsOf(title)
	inPath := func(least float64) float64 {
		return share(topic, func(t term) bool { return j.pathWords[t] >= least && j.isRare(t) })
	}
	const some, most = 0.33, 0.6
	s := stance{place: elsewhere}
	switch inArea := r.hints & j.areas; {
	case slices.ContainsFunc(all, j.isName):
		s.place = here
	case j.isForeign(r.hints &^ tools):
		s.place = foreign
	case r.has(process), r.has(workshop) && !r.has(craft|general):
		s.place = procedure
		if inArea&tools != 0 || slices.ContainsFunc(all, func(t term) bool { return j.pathWords[t] == inFileName && j.isRare(t) }) {
			s.place = here
		}
	case inPath(inFolderName) >= some:
		s.place = here
	case j.isForeign(r.hints), above.place == foreign:
		s.place = foreign
	case above.place == elsewhere && inArea&exclusive == 0:
	case inArea != 0 && above.place == procedure && !r.has(craft|general):
		s.place = procedure
	case inArea != 0 && (len(topic) <= 1 || inArea&^languages != 0 && len(topic) <= 2):
		s.place = here
	case inArea != 0, share(topic, func(t term) bool { return j.weights[t] > 0 && j.isRare(t) }) >= most:
		s.place = near
	case r.hints != 0, r.has(craft) && !j.hasCode:
	case len(topic) == 0 && (r.has(craft) || r.has(general) && above.place != procedure):
		s.place = max(above.place, anywhere)
	case len(topic) == 0, above.place == procedure:
		s.place = above.place
	case above.place >= anywhere, r.has(craft) && len(topic) == 1:
		s.place = near
	}
	if s.place < near {
		s.subject = slices.Compact(slices.Sorted(slices.Values(slices.Concat(above.subject, all))))
	}
	return s
}
