package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/runners"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/git"
)

// offerSpots offers the code that a task may have to change.
func offerSpots(in *Input, out *Offers) {
	for i, spot := range in.Task.Spots[:min(len(in.Task.Spots), mostPlaces)] {
		p := &Place{Path: spot.Path, Span: spot.Span, Worth: spot.Chance, unit: spot.Unit, source: in.New.Source.File(spot.Path), heat: spot.Heat}
		c := pack.Candidate{Kind: pack.Enclosing, Path: spot.Path, Reason: spot.Reason, Together: true}
		if spot.Unit != nil {
			c.Symbol = cmp.Or(spot.Unit.Name, spot.Unit.Label())
		}
		var due []facts.Span
		if i < len(in.Named) {
			// Other evidence is about these lines, and takes them as shown.
			due, c.Score = []facts.Span{in.Named[i].Span}, 10
		}
		if p.addCuts(in, &c, due); due != nil {
			c.Forms = append(c.Forms, quote(p.source, due...))
		}
		out.add(c)
	}
}

// offerTestFiles names the tests that a task should extend, and says how they are run.
func offerTestFiles(in *Input, out *Offers) {
	for _, path := range in.Task.Tests {
		out.Tests = append(out.Tests, pack.File{Path: path, Remark: runners.Command(in.New.Snapshot(), path)})
	}
}

// offerPrecedent offers the past commit that is most like a task, with all that it had to touch.
func offerPrecedent(in *Input, out *Offers) {
	if in.Task.Precedent == nil {
		return
	}
	const mostListed = 16
	precedent := in.Task.Precedent
	message, files := prose("", withoutCredits(precedent.Message), 0), pack.Form{}
	for _, path := range precedent.Files[:min(len(precedent.Files), mostListed)] {
		files = append(files, pack.Line{Text: map[bool]string{true: "added ", false: "changed "}[slices.Contains(precedent.Added, path)] + path})
	}
	if more := len(precedent.Files) - mostListed; more > 0 {
		files = append(files, pack.Line{Text: "and " + text.Count(more, "more file")})
	}
	out.add(pack.Candidate{
		Kind: pack.History, Language: "text", Score: 5, Forms: []pack.Form{slices.Concat(message[:min(len(message), 1)], files)},
		Reason: fmt.Sprintf("commit %s, of %s, is the most like the task", git.Short(precedent.Commit), precedent.Date.Format(time.DateOnly)),
	})
}
