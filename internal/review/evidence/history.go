package evidence

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
)

// Bounds on the removals that are traced, on the files that they are in, and on the commits that are shown.
const mostRemovals, mostTracedFiles, mostOrigins = 8, 3, 4

var (
	mending  = text.Pattern(`(?i)\b(?:(?:hot|bug)?fix\w*|revert\w*|bug|regress\w*|avoid|prevent|stop|guard|handle|don'?t|do not|never|work ?around|crash\w*|leak\w*|race|deadlock|overflow|CVE)\b`)
	tidying  = text.Pattern(`(?i)\b(?:typos?|spelling|lint\w*|style|whitespace|indent\w*|warnings?|refactor\w*|renam\w+|reformat\w*|clean ?up|clippy)\b`)
	guarding = text.Pattern(`\b(?:if|unless|assert\w*|defer|finally|catch|except|rescue)\b`)
)

// Origin is the commit that wrote some removed lines.
type Origin struct {
	history.Origin
	removal
}

// A removal is a run of removed lines, known by the one that says most.
type removal struct {
	path, oldPath string
	line          impact.CodeLine // on the old side
	weight        float64
	outright      bool // more was removed than took its place
}

// StartOrigins traces removed lines in the background, since that is mostly waiting for git.
func StartOrigins(ctx context.Context, im *impact.Impact, past *history.History) (wait func() []Origin) {
	var removals []removal
	for _, file := range im.Files {
		removals = append(removals, removalsIn(im, file)...)
	}
	slices.SortStableFunc(removals, func(a, b removal) int { return cmp.Compare(b.weight, a.weight) })
	removals = removals[:min(len(removals), mostRemovals)]
	done := make(chan []Origin, 1)
	go func() { done <- trace(ctx, past, removals) }()
	return sync.OnceValue(func() []Origin { return <-done })
}

func trace(ctx context.Context, past *history.History, removals []removal) (origins []Origin) {
	byFile := map[string]map[string]history.Origin{}
	for _, r := range removals {
		if byFile[r.oldPath] == nil && len(byFile) < mostTracedFiles {
			inFile := slices.DeleteFunc(slices.Clone(removals), func(other removal) bool { return other.oldPath != r.oldPath })
			byFile[r.oldPath] = past.Origins(ctx, r.oldPath, convert.All(inFile, func(r removal) string { return r.line.Text }))
		}
		if origin, ok := byFile[r.oldPath][r.line.Text]; ok {
			origins = append(origins, Origin{origin, r})
		}
	}
	return origins
}

// removalsIn leaves out lines that only moved, and those that the file has too often to be told apart.
func removalsIn(im *impact.Impact, file *impact.File) (removals []removal) {
	if len(file.OldLines) == 0 || file.Change.Status == change.Deleted || file.Weight < 0.7 {
		return nil
	}
	before, after := im.Old.Source.File(file.Change.OldPath), im.New.Source.File(file.Path)
	isGone := func(line impact.CodeLine) bool {
		code := strings.TrimSpace(before.Unmasked(facts.At(line.Number)))
		return before.Count(code) == 1 && after.Count(code) == 0 && !im.Old.IsTest(before.Path, line.Number)
	}
	says := func(line impact.CodeLine) int {
		return len(line.Text) + 1000*convert.Bit(guarding().MatchString(line.Text))
	}
	const mostRuns, mostLines = 30, 12
	for _, span := range file.OldLines[:min(len(file.OldLines), mostRuns)] {
		lines := convert.Filter(impact.CodeLines(before.Unmasked(span.First(mostLines)), span.Start), isGone)
		if len(lines) == 0 {
			continue
		}
		_, above := im.LineAfter(file.Change.OldPath, span.Start-1)
		_, below := im.LineAfter(file.Change.OldPath, span.End+1)
		r := removal{path: file.Path, oldPath: file.Change.OldPath, outright: below-above-1 < span.Len()}
		r.line = slices.MaxFunc(lines, func(a, b impact.CodeLine) int { return says(a) - says(b) })
		r.weight = file.Weight * float64(1+convert.Bit(r.outright)+convert.Bit(guarding().MatchString(r.line.Text)))
		removals = append(removals, r)
	}
	return removals
}

// offerHistory says why removed lines were there: always if a fix wrote them, and otherwise if nothing takes their place.
func offerHistory(in *Input, out *Offers) {
	var offered []string
	for _, origin := range in.Origins() {
		subject, rest, _ := strings.Cut(withoutCredits(origin.Message), "\n")
		isFix := mending().MatchString(subject)
		if tidying().MatchString(subject) || !isFix && !origin.outright || slices.Contains(offered, origin.Commit) || len(offered) == mostOrigins {
			continue
		}
		offered = append(offered, origin.Commit)
		forms := []pack.Form{prose("", subject, 0)}
		if why, _, _ := strings.Cut(strings.TrimSpace(rest), "\n\n"); isFix && why != "" {
			forms = []pack.Form{cutShort(prose("", subject+"\n"+why, 0), 5), forms[0]}
		}
		out.add(pack.Candidate{
			Kind: pack.History, Path: origin.path, Language: "text", Forms: forms, Score: 0.8 + 0.6*float64(convert.Bit(isFix)),
			Reason: fmt.Sprintf("removed line %d was written by commit %s, on %s", origin.line.Number, git.Short(origin.Commit), origin.Date.Format(time.DateOnly)),
		})
	}
}
