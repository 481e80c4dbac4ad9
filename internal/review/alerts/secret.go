package alerts

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Secret is a proven fault.
var Secret = Kind{
	Name: "secret", Severity: "critical", Description: "an added line seems to hold a credential",
	check: checkSecrets,
}

// mostSearched bounds a file that has no diff, in bytes. GitHub takes none that is larger.
const mostSearched = 100 << 20

// checkSecrets alerts on credentials in added lines, whatever their file is taken for and whether or not it is shown.
func checkSecrets(in *Input, out *Found) {
	undiffed := map[string]bool{}
	var unread []string
	if in.Change != nil {
		for _, skip := range in.Change.Skipped {
			if undiffed[skip.Path] = true; in.File(skip.Path) == nil {
				unread = append(unread, skip.Path)
			}
		}
	}
	wasRemoved := removedSecrets(in)
	for _, file := range in.Files {
		if !undiffed[file.Path] {
			checkDiffed(in, out, file, wasRemoved)
		} else if !checkUndiffed(in, out, file) {
			unread = append(unread, file.Path)
		}
	}
	if len(unread) > 0 {
		out.note("Not checked for secrets, since their content was not read: " + text.Some(unread, 5) + ".")
	}
}

// removedSecrets knows the credentials on removed lines. One that is only moved, or whose line is edited, is no new leak.
func removedSecrets(in *Input) func(value string) bool {
	values := sync.OnceValue(func() map[string]bool {
		values := map[string]bool{}
		for _, file := range in.ChangedFiles() {
			var removed strings.Builder
			for _, line := range file.Lines() {
				if line.Op == change.Remove {
					removed.WriteString(line.Text + "\n")
				}
			}
			// One that leaves a test or a document for the product is a new leak.
			if !isIllustration(file.OldPath) {
				secrets.FindNew(file.OldPath, removed.String(), func(value string) bool {
					values[value] = true
					return true
				})
			}
		}
		return values
	})
	return func(value string) bool { return values()[value] }
}

func isIllustration(path string) bool {
	return classify.Example(path) || classify.Prose(path) || classify.Test(path)
}

// checkDiffed reads the whole file, since what betrays a secret may lie outside the hunk.
func checkDiffed(in *Input, out *Found, file *impact.File, wasRemoved func(string) bool) {
	added := file.Lines
	if file.MachineWritten != "" {
		added = addedLines(file.Change)
	}
	if len(added) == 0 {
		return
	}
	for _, finding := range secrets.FindNew(file.Path, in.New.Text(file.Path, in.New.Source.File(file.Path).All()), wasRemoved) {
		if added.Covers(finding.Line) {
			raiseSecret(in, out, file.Path, finding)
		}
	}
}

func addedLines(file *change.File) facts.Spans {
	var added []facts.Span
	for _, line := range file.Lines() {
		if line.Op == change.Add {
			added = append(added, facts.At(line.New))
		}
	}
	return facts.Merge(added)
}

// checkUndiffed searches a binary or very large file, where a secret is new if the old version lacks its line.
// It reports whether the content was at hand.
func checkUndiffed(in *Input, out *Found, file *impact.File) bool {
	if entry, exists := in.Change.New.Lookup(file.Path); !exists || !entry.Mode.IsFile() {
		return true
	}
	content, ok := anyText(in.Change.New, file.Path)
	if !ok || change.IsStandIn(content) {
		return classify.FormatOf(file.Path).Kind == classify.Binary // a picture that is kept elsewhere has no lines
	}
	findings := secrets.Find(file.Path, content)
	if len(findings) == 0 {
		return true
	}
	before, _ := anyText(in.Change.Old, file.Change.OldPath) // if it is unreadable, every line counts as new
	had := map[string]bool{}
	for _, line := range strings.Split(before, "\n") {
		had[line] = true
	}
	lines := strings.Split(content, "\n")
	for _, finding := range slices.DeleteFunc(findings, func(f secrets.Finding) bool { return had[lines[f.Line-1]] }) {
		// Amid compiled code and its tables of strings, only a known format is evidence.
		if finding.Certain || classify.FormatOf(file.Path).Kind != classify.Binary && !strings.ContainsFunc(lines[finding.Line-1], func(r rune) bool { return r < '\t' }) {
			raiseSecret(in, out, file.Path, finding)
		}
	}
	return true
}

// anyText reads a file as text, even if it is none.
func anyText(from *snapshot.Snapshot, path string) (string, bool) {
	entry, exists := from.Lookup(path)
	if !exists {
		return "", false
	}
	raw, err := from.Read(entry, mostSearched)
	if decoded, ok := text.Decode(raw); ok {
		return decoded, err == nil
	}
	return strings.NewReplacer("\x00", "", "\r\n", "\n").Replace(string(raw)), true
}

// raiseSecret counts only a known format in tests, examples and documents, which are full of made-up passwords.
func raiseSecret(in *Input, out *Found, path string, finding secrets.Finding) {
	if finding.Certain || !finding.Stock && !classify.Example(path) && !classify.Prose(path) && !in.New.IsTest(path, finding.Line) {
		out.raise(path, finding.Line, "this line seems to hold a credential ("+finding.Rule+"); it is masked here")
	}
}
