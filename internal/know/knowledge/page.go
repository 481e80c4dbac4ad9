package knowledge

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// Page is a file of the knowledge folder that is being added to. The lines that
// it had keep their bytes, and new ones take their encoding and line ends.
type Page struct {
	Path string

	added    []string
	lines    []string // each with its CR, if it has one
	cr       string
	encoding encoding.Encoding // nil for bytes that are kept as they are
}

// OpenPage gives nil for content that could not be written back as it was.
func OpenPage(name string, raw []byte) *Page {
	p := &Page{Path: name}
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		p.encoding = utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		p.encoding = utf.UTF16(utf.BigEndian, utf.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		p.encoding = utf.UTF8BOM
	}
	content := string(raw)
	if p.encoding != nil {
		content, _ = p.encoding.NewDecoder().String(content) // damage shows in the comparison
		if back, _ := p.encoding.NewEncoder().String(content); back != string(raw) {
			return nil
		}
	}
	if strings.Contains(content, "\x00") || !utf8.ValidString(content) || strings.Contains(content, "\r") && !strings.Contains(content, "\n") {
		return nil
	}
	if strings.Contains(content, "\r\n") {
		p.cr = "\r"
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += p.cr + "\n"
	}
	p.lines = strings.Split(content, "\n")
	p.lines = p.lines[:len(p.lines)-1]
	if probe := markdown.Parse(append(slices.Clone(p.lines), "", "# end")); probe[len(probe)-1].Kind != markdown.Heading {
		return nil // it ends inside a code block or a comment, which would swallow what is added
	}
	return p
}

// NewPage starts a file of entries in a category.
func NewPage(name, category string, kind Kind, topic, date string) *Page {
	label, purpose := kind.Label(), map[Kind]string{
		Concept: "How it works, and why", Example: "Code that shows its use", Guide: "The steps to follow",
		Error: "What went wrong, and what fixed it", Lookup: "Facts and commands to look up",
	}[kind]
	if kind == Error {
		label += "s"
	}
	p := &Page{Path: name}
	p.insert(0, header(category+"/"+kind.Folder(), date), "", "# "+label+": "+topic, "", "**Purpose**: "+purpose, "", "**Last Updated**: "+date)
	return p
}

func header(context, date string) string {
	return fmt.Sprintf("<!-- Context: %s | Priority: medium | Version: 1.0 | Updated: %s -->", strings.ReplaceAll(context, "--", "-"), date)
}

// Len is the number of lines.
func (p *Page) Len() int { return len(p.lines) }

// Title is the page's first heading.
func (p *Page) Title() string { return p.document().Title() }

// TakeAdded gives the lines that are new since it was last called.
func (p *Page) TakeAdded() (lines []string) {
	lines, p.added = p.added, nil
	return lines
}

// Bytes is the file's content.
func (p *Page) Bytes() []byte {
	content := strings.Join(p.lines, "\n") + "\n"
	if p.encoding != nil {
		content, _ = p.encoding.NewEncoder().String(content) // these encodings can write any text
	}
	return []byte(content)
}

func (p *Page) insert(at int, lines ...string) {
	p.added = append(p.added, lines...)
	p.lines = slices.Insert(p.lines, at, lines...)
	for i := range lines {
		p.lines[at+i] += p.cr
	}
}

// insertBlock puts lines before a line, with a gap on each side.
func (p *Page) insertBlock(at int, lines ...string) {
	if at > 0 && !markdown.IsBlank(p.lines[at-1]) {
		lines = append([]string{""}, lines...)
	}
	if at < len(p.lines) && !markdown.IsBlank(p.lines[at]) {
		lines = append(lines, "")
	}
	p.insert(at, lines...)
}

// Harvested is an entry to be written.
type Harvested struct {
	Text         []string // from its heading on
	Fingerprints []string
	About        []string // as Symbol.String spells them
	Sources      []string // where its full text is
}

// Lines gives the entry as it stands in a file.
func (h Harvested) Lines() []string {
	lines := slices.Concat(h.Text[:1], []string{markerStart + "1 " + strings.Join(h.Fingerprints, " ") + " -->"}, h.Text[1:], []string{""})
	if len(h.About) > 0 {
		lines = append(lines, codeLabel+strings.Join(convert.All(h.About, markdown.CodeSpan), ", "), "")
	}
	return append(lines, h.sourceLines()...)
}

func (h Harvested) sourceLines() []string {
	return convert.All(h.Sources, func(source string) string { return sourceLabel + source })
}

// find gives the harvested entry with a fingerprint, and the index of its marker's line.
func (p *Page) find(fingerprint string) (entry Entry, marker int, found bool) {
	for _, entry := range p.document().sections() {
		if entry.Fingerprint == fingerprint && fingerprint != "" {
			return entry, entry.From - 1 + slices.IndexFunc(p.lines[entry.From-1:], func(line string) bool { return strings.Contains(line, markerStart) }), true
		}
	}
	return Entry{}, 0, false
}

// Extend adds text, code references and sources to the entry with a fingerprint, if the page has it and has room.
func (p *Page) Extend(fingerprint string, more Harvested) bool {
	entry, marker, found := p.find(fingerprint)
	if !found || p.Len()+len(more.Lines())+1 >= MaxLines {
		return false
	}
	end := entry.To
	for markdown.IsBlank(p.lines[end-1]) {
		end--
	}
	at := end
	for text.HasAnyPrefix(p.lines[at-1], sourceLabel, codeLabel) || markdown.IsBlank(p.lines[at-1]) {
		if at--; strings.HasPrefix(p.lines[at], codeLabel) {
			for _, name := range convert.All(more.About, markdown.CodeSpan) {
				if !strings.Contains(p.lines[at], name) {
					p.lines[at] = strings.TrimSuffix(p.lines[at], "\r") + ", " + name + p.cr
				}
			}
		}
	}
	p.lines[marker] = strings.Replace(p.lines[marker], " -->", " "+strings.Join(more.Fingerprints, " ")+" -->", 1)
	p.insert(at, more.Text[1:]...)
	if end += len(more.Text) - 1; strings.HasPrefix(p.lines[end-1], sourceLabel) {
		p.insert(end, more.sourceLines()...)
	} else {
		p.insertBlock(end, more.sourceLines()...)
	}
	return true
}

// Supersede marks the entry with a fingerprint as taken back by the one that a link leads to.
func (p *Page) Supersede(fingerprint, link string) bool {
	entry, marker, found := p.find(fingerprint)
	if found = found && !entry.Superseded; found {
		p.insertBlock(marker+1, supersededLabel+link)
	}
	return found
}

// AddEntry puts an entry last, but before the lists of references that close a file.
func (p *Page) AddEntry(entry Harvested) {
	at := len(p.lines)
	for _, section := range slices.Backward(p.document().sections()) {
		if section.Fingerprint != "" || section.From == 1 || !isReferences(section.Title) {
			break
		}
		at = section.From - 1
	}
	p.insertBlock(at, entry.Lines()...)
}

func (p *Page) document() *Document {
	return &Document{Path: p.Path, Lines: p.lines, Blocks: markdown.Parse(p.lines)}
}

// Relate lists another file under Related, unless the page names it already or has no room.
func (p *Page) Relate(target, title string) bool {
	link := relative(p.Path, target)
	if p.Len()+4 >= MaxLines || slices.ContainsFunc(p.lines, func(line string) bool { return strings.Contains(line, "("+escapeURL(link)+")") }) {
		return false
	}
	row := "- " + linkTo(title, link)
	for _, section := range p.document().sections() {
		if section.Fingerprint == "" && section.From > 1 && strings.HasPrefix(strings.ToLower(section.Title), "related") {
			end := section.To
			for markdown.IsBlank(p.lines[end-1]) || markdown.IsRule(p.lines[end-1]) {
				end--
			}
			if markdown.IsListItem(p.lines[end-1]) {
				p.insert(end, row)
			} else {
				p.insertBlock(end, row)
			}
			return true
		}
	}
	p.insertBlock(len(p.lines), "## Related", "", row)
	return true
}

// Repoint replaces the link in each entry's reference by what moved gives for its target, if anything.
func (p *Page) Repoint(moved func(target string) string) (changed bool) {
	for i, line := range p.lines {
		if !strings.HasPrefix(line, sourceLabel) {
			continue
		}
		p.lines[i] = markdown.MapLinks(line, func(link markdown.Link) string {
			return cmp.Or(moved(path.Join(path.Dir(p.Path), link.File())), line[link.From:link.To])
		})
		changed = changed || p.lines[i] != line
	}
	return changed
}

// Touch sets the dates at the top of a changed file, and raises its version.
func (p *Page) Touch(date string) {
	const top = 12
	for i, line := range p.lines[:min(len(p.lines), top)] {
		if strings.HasPrefix(line, "<!-- Context:") {
			p.lines[i] = replaceValue(replaceValue(line, "Updated: ", func(string) string { return date }), "Version: ", nextVersion)
		} else if strings.HasPrefix(line, "**Last Updated") {
			p.lines[i] = replaceValue(line, ": ", func(string) string { return date })
		}
	}
}

// replaceValue changes the number or date that follows a label.
func replaceValue(line, label string, change func(string) string) string {
	before, after, _ := strings.Cut(line, label)
	rest := strings.TrimLeft(after, "0123456789.-")
	if rest == after || rest != "" && !strings.ContainsAny(rest[:1], " \r") || label != "Version: " && len(after)-len(rest) != len("2006-01-02") {
		return line
	}
	return before + label + change(after[:len(after)-len(rest)]) + rest
}

func nextVersion(version string) string {
	dot := strings.LastIndexByte(version, '.') + 1
	if minor, err := strconv.Atoi(version[dot:]); err == nil {
		return version[:dot] + strconv.Itoa(minor+1)
	}
	return version
}

// Link writes a link from one file to another.
func Link(from, to, title string) string { return linkTo(title, relative(from, to)) }

// relative is the way from one file to another.
func relative(from, to string) string {
	up := ""
	for folder := path.Dir(from); folder != "."; folder, up = path.Dir(folder), up+"../" {
		if rest, below := strings.CutPrefix(to, folder+"/"); below {
			return up + rest
		}
	}
	return up + to
}

func linkTo(title, target string) string {
	return "[" + escapeText(title) + "](" + escapeURL(target) + ")"
}

// escapeText keeps a title from ending its cell or its link.
func escapeText(s string) string {
	return strings.NewReplacer("|", `\|`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "", "*", `\*`, `\`, `\\`).Replace(s)
}

func escapeURL(s string) string {
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "|", "%7C", "#", "%23", "%", "%25").Replace(s)
}
