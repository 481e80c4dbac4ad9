package evidence

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/dependencies"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// offerDependencies tells in a line each which packages come, go or move, since nobody reads a lockfile's diff.
func offerDependencies(in *Input, out *Offers) {
	for _, report := range in.Dependencies() {
		for _, note := range report.Notes[:min(len(report.Notes), mostNamed)] {
			out.note(note)
		}
		if more := len(report.Notes) - mostNamed; more > 0 {
			out.note(fmt.Sprintf("The like holds for %s of %s.", text.Count(more, "more file"), report.Ecosystem))
		}
		if len(report.Changes) == 0 || len(report.Files) == 0 {
			continue
		}
		reason := report.Ecosystem + " packages"
		if len(report.Files) > 1 {
			reason += ", with " + text.Some(report.Files[1:], 3)
		}
		out.add(pack.Candidate{
			Kind: pack.Dependency, Path: report.Files[0], Reason: reason, Language: "text", Score: 3,
			Forms: []pack.Form{packageLines(report, 30, 6, 3), packageLines(report, 8, 0, 1), packageLines(report, 2, 0, 0)},
		})
	}
}

// packageLines names the first direct and indirect packages, and counts the others.
func packageLines(report impact.Dependencies, mostDirect, mostIndirect, mostImporters int) pack.Form {
	direct := convert.Count(report.Changes, func(c dependencies.Change) bool { return !c.Indirect })
	if direct == 0 {
		mostIndirect = max(mostIndirect, min(mostDirect, 12))
	} else if indirect := report.Changes[direct:]; len(indirect) > mostIndirect {
		// Among many, only those that may break something are worth a line.
		mostIndirect = min(mostIndirect, convert.Count(indirect, func(c dependencies.Change) bool { return c.Step <= dependencies.Downgrade }))
	}
	var lines []string
	list := func(from, to, most int, kind string) {
		named := min(to, from+most)
		for i := from; i < named; i++ {
			line := packageLine(report.Changes[i]) + placesOf(report.Report, report.Changes[i])
			if i < len(report.Importers) && mostImporters > 0 {
				line += importedBy(report.Changes[i], report.Importers[i], mostImporters)
			}
			lines = append(lines, line)
		}
		if named > from {
			kind = "more " + kind
		}
		if named < to {
			lines = append(lines, text.Count(to-named, kind+" package")+": "+stepCounts(report.Changes[named:to]))
		}
	}
	list(0, direct, mostDirect, "direct")
	list(direct, len(report.Changes), mostIndirect, "indirect")
	return prose("", strings.Join(lines, "\n"), 0)
}

func packageLine(c dependencies.Change) string {
	const mostVersions = 4
	from, to, step := text.Some(c.From, mostVersions), text.Some(c.To, mostVersions), c.Step.String()
	if c.Indirect {
		step += ", indirect"
	}
	line := strings.TrimSpace(step + ": " + c.Name + " " + cmp.Or(from, to))
	if from != "" && to != "" && c.Step != dependencies.Resourced {
		line += " -> " + to
	}
	switch beyond := text.Some(c.Beyond, mostVersions); {
	case beyond != "" && c.Step == dependencies.Added:
		line += " (was indirect, at " + beyond + ")"
	case beyond != "":
		line += " (stays indirect, at " + beyond + ")"
	}
	return line
}

// placesOf says which files a line is about, unless the heading does.
func placesOf(report *dependencies.Report, c dependencies.Change) string {
	inHeading := func(file string) bool { return path.Dir(file) == path.Dir(report.Files[0]) }
	if slices.ContainsFunc(c.Files, inHeading) || !slices.ContainsFunc(report.Changes, func(other dependencies.Change) bool { return !slices.Equal(other.Files, c.Files) }) {
		return ""
	}
	return " in " + text.Some(c.Files, 2)
}

func importedBy(c dependencies.Change, importers impact.Importers, most int) string {
	if len(importers.Paths) == 0 {
		return ""
	}
	how := "imported by "
	if c.Step == dependencies.Removed {
		how = "still " + how
	}
	if importers.Guessed {
		how = "possibly " + how
	}
	if importers.AtLeast {
		how += "at least "
	}
	return "; " + how + text.Some(importers.Paths, most)
}

func stepCounts(changes []dependencies.Change) string {
	var counts []string
	for _, step := range convert.Unique(convert.All(changes, func(c dependencies.Change) dependencies.Step { return c.Step })) {
		counts = append(counts, fmt.Sprintf("%d %s", convert.Count(changes, func(c dependencies.Change) bool { return c.Step == step }), step))
	}
	return strings.Join(counts, ", ")
}
