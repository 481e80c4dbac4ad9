// Package knowledge takes the Markdown files of a knowledge folder, which has the layout of OpenAgents Control.
// It gives their entries with the code that each is about, and pages with new entries added.
package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// MaxLines is the length that every knowledge file stays under.
const MaxLines = 200

// Kind is what an entry is for. It decides the folder.
type Kind string

// The kinds, as JSON spells them.
const (
	Concept Kind = "concept"
	Example Kind = "example"
	Guide   Kind = "guide"
	Error   Kind = "error"
	Lookup  Kind = "lookup"
)

// Kinds lists every kind.
var Kinds = []Kind{Concept, Example, Guide, Error, Lookup}

// Folder is where, within a category, the kind's files are.
func (k Kind) Folder() string {
	if k == Lookup {
		return string(k)
	}
	return string(k) + "s"
}

// Label is the kind as a title spells it.
func (k Kind) Label() string { return capital(string(k)) }

func capital(s string) string {
	if s != "" && 'a' <= s[0] && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}

// The lines by which a harvested entry is known. The marker holds the format's
// version and then the fingerprint of the text that the entry was made from.
// The fingerprints of further sources follow.
const (
	markerStart = "<!-- dossier:"
	codeLabel   = "**Code References**: "
	sourceLabel = "**Reference**: harvested from "
	// supersededLabel starts the line by which a later entry takes one back.
	supersededLabel = "**Superseded** by "
)

// Entry is a part of a knowledge file that stands by itself.
type Entry struct {
	*Document
	Title        string
	From, To     int
	Fingerprint  string   // empty unless it was harvested
	Fingerprints []string // of all its sources
	Superseded   bool
	Subjects     []Mention
}

// IsFingerprint reports whether a word can be one.
func IsFingerprint(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

// Body is the entry's lines without its heading, marker and references.
func (e Entry) Body() []string {
	return convert.Filter(e.Lines[e.From:e.To], func(line string) bool { return Shown(line) && !strings.HasPrefix(line, codeLabel) })
}

// IsFile reports whether a path is that of a knowledge or navigation file in the folder.
func IsFile(name, folder string) bool {
	return strings.HasPrefix(name, folder+"/") && strings.EqualFold(path.Ext(name), ".md")
}

// IsNavigation reports whether the file only leads to others.
func IsNavigation(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(base, "navigation.md") || strings.HasPrefix(base, "navigation-") && strings.Trim(base[len("navigation-"):], "0123456789") == ".md"
}

// Load reads the folder's files, by path, and lists those that it could not.
// It parses only those whose content is wanted, which it asks concurrently.
func Load(files *snapshot.Snapshot, folder string, excluded, wanted func(string) bool) ([]*Document, []snapshot.Skip) {
	listed := slices.DeleteFunc(slices.Clone(files.Under(folder)), func(f snapshot.File) bool { return !IsFile(f.Path, folder) || excluded(f.Path) })
	documents, errs := make([]*Document, len(listed)), make([]error, len(listed))
	snapshot.InParallel(len(listed), func(i int) {
		var content string
		if content, errs[i] = files.Text(listed[i].Path); errs[i] == nil && wanted(content) {
			documents[i] = Read(listed[i].Path, content)
		}
	})
	var skipped []snapshot.Skip
	for i, err := range errs {
		if err != nil {
			skipped = append(skipped, snapshot.Skip{Path: listed[i].Path, Reason: "knowledge not read: " + err.Error()})
		}
	}
	return slices.DeleteFunc(documents, func(d *Document) bool { return d == nil }), skipped
}

// Title is the document's first heading, or else its name.
func (d *Document) Title() string {
	if i := slices.IndexFunc(d.Blocks, func(b markdown.Block) bool { return b.Kind == markdown.Heading }); i >= 0 {
		return markdown.Plain(d.Blocks[i].Text)
	}
	return strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path))
}

// Entries divides a file. A harvested section is an entry, and so is each
// section of a long file or a file of errors. The rest of a short file is one.
func (d *Document) Entries() []Entry {
	const short = 60
	var entries, lists []Entry
	divided := len(d.Lines) > short || path.Base(path.Dir(d.Path)) == Error.Folder()
	for _, e := range d.sections() {
		last := len(entries) - 1
		switch {
		case e.Fingerprint == "" && last >= 0 && isReferences(e.Title):
			lists = append(lists, e)
		case e.Fingerprint == "" && last >= 0 && entries[last].Fingerprint == "" && (!divided || last == 0 && entries[0].To == d.headEnd() && !strings.HasPrefix(e.Title, "Error")):
			entries[last].To, entries[last].Subjects = e.To, append(entries[last].Subjects, e.Subjects...)
		default:
			entries = append(entries, e)
		}
	}
	// What the file as a whole refers to is the subject of its opening.
	for _, list := range lists {
		if entries[0].Fingerprint == "" {
			entries[0].Subjects = append(entries[0].Subjects, list.Subjects...)
		}
	}
	return slices.DeleteFunc(entries, Entry.onlyHead)
}

// onlyHead reports whether the entry is no more than a file's title, purpose and date.
func (e Entry) onlyHead() bool {
	return e.From == 1 && !slices.ContainsFunc(e.Blocks, func(b markdown.Block) bool {
		return b.To <= e.To && b.Kind != markdown.Heading && b.Kind != markdown.Comment && !strings.HasPrefix(b.Text, "**Purpose**") && !strings.HasPrefix(b.Text, "**Last Updated**")
	})
}

// headEnd is the last line before the first section.
func (d *Document) headEnd() int {
	for _, b := range d.Blocks {
		if b.Kind == markdown.Heading && b.Level == 2 {
			return b.From - 1
		}
	}
	return len(d.Lines)
}

func (d *Document) sections() []Entry {
	sections := []Entry{{Document: d, Title: d.Title(), From: 1}}
	for _, b := range d.Blocks {
		last := &sections[len(sections)-1]
		if b.Kind == markdown.Heading && b.Level == 2 {
			last.To = b.From - 1
			sections = append(sections, Entry{Document: d, Title: markdown.Plain(b.Text), From: b.From})
		} else if b.Kind == markdown.Comment && strings.HasPrefix(b.Lines[0], markerStart) {
			if words := strings.Fields(b.Lines[0]); len(words) > 3 {
				last.Fingerprint, last.Fingerprints = words[2], words[2:len(words)-1]
			}
		} else if strings.HasPrefix(b.Text, supersededLabel) {
			last.Superseded = true
		}
	}
	sections[len(sections)-1].To = len(d.Lines)
	for i := range sections {
		sections[i].Subjects = d.Between(sections[i].From, sections[i].To)
	}
	return slices.DeleteFunc(sections, func(e Entry) bool { return e.To < e.From })
}

func isReferences(title string) bool {
	title = strings.ToLower(title)
	return strings.HasPrefix(title, "related") || strings.HasSuffix(title, "references") || title == "see also"
}

// Shown reports whether a line of an entry is worth a reviewer's tokens.
func Shown(line string) bool {
	return !strings.HasPrefix(line, markerStart) && !strings.HasPrefix(line, "<!-- Context:") && !strings.HasPrefix(line, sourceLabel)
}
