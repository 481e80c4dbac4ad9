package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// mostLostFiles bounds the work for a change that moves whole trees.
const mostLostFiles = 200

// checkLostFiles alerts on imports of a removed or moved file that take no name from it, such as an #include.
func (g *gatherer) checkLostFiles() {
	lost := slices.DeleteFunc(slices.Clone(g.ChangedFiles()), func(file change.File) bool {
		return file.Status != change.Deleted && file.Status != change.Renamed || lang.Detect(file.OldPath) == nil
	})
	if len(lost) > mostLostFiles {
		g.note(fmt.Sprintf("Remaining imports were not looked for of %s.", text.Count(len(lost)-mostLostFiles, "further moved or removed file")))
	}
	for _, file := range lost[:min(len(lost), mostLostFiles)] {
		story := "the change removes " + file.OldPath
		if file.Status == change.Renamed {
			story = fmt.Sprintf("the change moves %s to %s", file.OldPath, file.Path)
		}
		words := slices.Collect(text.Identifiers(classify.Stem(file.OldPath)))
		if len(words) == 0 {
			continue
		}
		for _, importer := range g.mentioning(words[len(words)-1]) {
			g.checkImportsOf(importer.Path, file, story)
		}
	}
}

func (g *gatherer) checkImportsOf(importer string, lost change.File, story string) {
	facts := g.View.Facts(importer)
	if facts == nil {
		return
	}
	for _, imported := range facts.Imports {
		if lost.Status == change.Renamed && strings.Contains(imported.Module, "/") && strings.HasSuffix(lost.Path, "/"+imported.Module) {
			continue // the build may search its new folder
		}
		oldPath, oldLine := g.lineBefore(importer, imported.Span.Start)
		if oldLine == 0 || !slices.Equal(g.oldGraph.Imported(oldPath, imported), []string{lost.OldPath}) || len(g.graph.Imported(importer, imported)) > 0 {
			continue
		}
		if !slices.ContainsFunc(g.found.Alerts, func(a pack.Alert) bool { return a.Path == importer && imported.Span.Contains(a.Line) }) {
			g.alert(DanglingReference, importer, imported.Span.Start, imported.Module+" is still imported here, but "+story)
		}
	}
}
