package alerts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/sys/change"
)

// mostLostFiles bounds the work for a change that moves whole trees.
const mostLostFiles = 200

// checkLostFiles alerts on imports of a removed or moved file that take no name from it, such as an #include.
func checkLostFiles(in *Input, out *Found) {
	lost := slices.DeleteFunc(slices.Clone(in.ChangedFiles()), func(file change.File) bool {
		return file.Status != change.Deleted && file.Status != change.Renamed || lang.Detect(file.OldPath) == nil
	})
	if len(lost) > mostLostFiles {
		out.note(fmt.Sprintf("Remaining imports were not looked for of %s.", text.Count(len(lost)-mostLostFiles, "further moved or removed file")))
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
		for _, importer := range in.New.Mentioning(words[len(words)-1]) {
			checkImportsOf(in, out, importer.Path, file, story)
		}
	}
}

func checkImportsOf(in *Input, out *Found, importer string, lost change.File, story string) {
	facts := in.New.Facts(importer)
	if facts == nil {
		return
	}
	for _, imported := range facts.Imports {
		if lost.Status == change.Renamed && strings.Contains(imported.Module, "/") && strings.HasSuffix(lost.Path, "/"+imported.Module) {
			continue // the build may search its new folder
		}
		oldPath, oldLine := in.LineBefore(importer, imported.Span.Start)
		if oldLine == 0 || !slices.Equal(in.Old.Graph.Imported(oldPath, imported), []string{lost.OldPath}) || len(in.New.Graph.Imported(importer, imported)) > 0 {
			continue
		}
		if !slices.ContainsFunc(out.Alerts, func(a Alert) bool { return a.Path == importer && imported.Span.Contains(a.Line) }) {
			out.raise(importer, imported.Span.Start, imported.Module+" is still imported here, but "+story)
		}
	}
}
