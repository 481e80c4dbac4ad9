package knowledge

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// Route is a file that a navigation page should lead to.
type Route struct {
	Target string // from the repository's root
	Title  string
	About  string
}

// NewNavigation starts the navigation page of a category, or with none that of the whole folder.
func NewNavigation(name, category, date string) *Page {
	title, purpose := "Context", "Where the project's knowledge is"
	if category != "" {
		title, purpose = capital(category), "Knowledge about "+category
	}
	p := &Page{Path: name}
	p.insert(0, header(path.Join(category, "navigation"), date), "", "# "+title+" Navigation", "", "**Purpose**: "+purpose, "", "**Last Updated**: "+date)
	return p
}

// Names reports whether the page has the way to a file or folder, outside its tree of the structure.
func (p *Page) Names(target string) bool {
	link := relative(p.Path, target)
	return slices.ContainsFunc(p.lines, func(line string) bool {
		return strings.Contains(line, "`"+link) || strings.Contains(line, "("+escapeURL(link)) || strings.Contains(line, "(./"+escapeURL(link))
	})
}

// ContinueIn ends a full page with the way to the next, in as few lines as it has room for.
func (p *Page) ContinueIn(target string) {
	line := "- **More** → " + markdown.CodeSpan(relative(p.Path, target))
	if p.Len()+2 < MaxLines {
		p.insertBlock(p.Len(), line)
	} else {
		p.insert(p.Len(), line)
	}
}

// row is a line that leads to a file, with what is around it.
type row struct {
	line    int // counted from 0
	target  string
	heading markdown.Block
	table   *markdown.Block // nil for a list item or a bare line
}

// AddRoute adds a row like those that the page has, beside the ones for the same folder.
func (p *Page) AddRoute(r Route) {
	link := relative(p.Path, r.Target)
	folder, rows := path.Dir(link), p.rows()
	inFolder := func(r row) bool { return path.Dir(r.target) == folder && !strings.HasSuffix(r.target, "/") }
	// A page has a section for each kind if a heading names the folder of the row under it.
	ownSection := func(r row) bool {
		return path.Dir(r.target) != "." && strings.HasPrefix(strings.ToLower(markdown.Plain(r.heading.Text)), path.Dir(r.target))
	}
	switch sibling, sectioned := lastOf(rows, inFolder), lastOf(rows, ownSection); {
	case sibling != nil && (folder != "." || sectioned == nil):
		p.insert(p.placeAfter(*sibling), p.imitate(*sibling, link, r))
	case sectioned != nil && folder != "." && !IsNavigation(link):
		p.addSection(*sectioned, folder, p.imitate(*sectioned, link, r))
	case len(rows) > 0:
		model := *lastOf(rows, func(r row) bool { return r.heading.From == rows[0].heading.From })
		if category := lastOf(rows, func(r row) bool { return IsNavigation(r.target) }); category != nil && IsNavigation(link) {
			model = *category
		}
		p.insert(model.line+1, p.imitate(model, link, r))
	default:
		p.insertBlock(len(p.lines), "## Quick Routes", "", "| Task | Path |", "|------|------|", "| **"+escapeText(r.Title)+"** | "+markdown.CodeSpan(link)+" |")
	}
	p.addToTree(folder, path.Base(link))
	p.raiseCount(folder)
}

func lastOf(rows []row, suits func(row) bool) *row {
	for i, r := range slices.Backward(rows) {
		if suits(r) {
			return &rows[i]
		}
	}
	return nil
}

// rows leaves out numbered steps, a lone pointer at the top, and the lists of related pages.
func (p *Page) rows() []row {
	var rows []row
	var heading markdown.Block
	for _, b := range markdown.Parse(p.lines) {
		if b.Kind == markdown.Heading {
			heading = b
		}
		listed := b.Kind == markdown.Table || b.Kind == markdown.Item && !b.Numbered && b.From == b.To || b.Kind == markdown.Paragraph && heading.Level > 1 && b.From == b.To
		for line := b.From - 1; line < b.To && listed && !isReferences(markdown.Plain(heading.Text)); line++ {
			target := targetOf(p.lines[line])
			if target == "" || b.Kind == markdown.Paragraph && !strings.Contains(b.Text, "→") {
				continue
			}
			if rows = append(rows, row{line: line, target: target, heading: heading}); b.Kind == markdown.Table {
				rows[len(rows)-1].table = &b
			}
		}
	}
	return rows
}

// targetOf gives the first file or folder that a line or cell leads to.
func targetOf(s string) string {
	for _, link := range markdown.Links(s) {
		if file := link.File(); file != "" {
			return strings.TrimPrefix(file, "./")
		}
	}
	for span, isCode := range markdown.Spans(s) {
		if name := strings.Trim(span, "` "); isCode && (strings.HasSuffix(name, ".md") || strings.HasSuffix(name, "/")) {
			return name
		}
	}
	return ""
}

// placeAfter keeps a table that is sorted by priority sorted.
func (p *Page) placeAfter(r row) int {
	at := r.line + 1
	for r.table != nil && at-1 > r.table.From && slices.ContainsFunc(markdown.Cells(p.lines[at-1]), func(cell string) bool {
		return cell == "low" || cell == "⭐" || cell == "⭐⭐"
	}) {
		at--
	}
	return at
}

// imitate writes a route as the model row is written.
func (p *Page) imitate(model row, link string, r Route) string {
	line := strings.TrimSuffix(p.lines[model.line], "\r")
	linked := len(markdown.Links(line)) > 0
	titled := linked && !strings.Contains(markdown.Links(line)[0].Text, ".md")
	way := markdown.CodeSpan(link)
	if titled {
		way = linkTo(r.Title, link)
	} else if linked {
		way = linkTo(path.Base(link), link)
	}
	if model.table != nil {
		return imitateCells(markdown.Cells(model.table.Lines[0]), markdown.Cells(line), way, r, titled)
	}
	marker := line[:markdown.Indent(line)]
	if markdown.IsListItem(line) {
		marker += strings.Fields(line)[0] + " "
	}
	separator := " - "
	for _, candidate := range []string{": ", " – ", " — ", " → "} {
		if strings.Contains(line, candidate) {
			separator = candidate
		}
	}
	end := line[len(strings.TrimRight(line, " ")):]
	switch rest := line[len(marker):]; {
	case strings.HasPrefix(rest, "**") && !linked:
		return marker + "**" + escapeText(r.Title) + "**" + separator + way + end
	case titled:
		return marker + way + separator + escapeText(r.About) + end
	}
	return marker + way + separator + escapeText(r.Title) + end
}

func imitateCells(header, model []string, way string, r Route, titled bool) string {
	words := []string{escapeText(r.Title), escapeText(r.About)}
	if titled {
		words = words[1:]
	}
	cells := make([]string, max(len(header), len(model)))
	for i, cell := range model {
		switch {
		case way != "" && targetOf(cell) != "":
			cells[i], way = way, ""
		case strings.HasPrefix(cell, "⭐"):
			cells[i] = "⭐⭐⭐"
		case i < len(header) && strings.Contains(strings.ToLower(header[i]), "priority"):
			cells[i] = "medium"
		case len(words) > 0 && strings.HasPrefix(cell, "**"):
			cells[i], words = "**"+words[0]+"**", words[1:]
		case len(words) > 0 && strings.Trim(cell, "0123456789~ ") != "":
			cells[i], words = words[0], words[1:]
		}
	}
	return "| " + strings.Join(append(cells, way)[:len(cells)+min(1, len(way))], " | ") + " |"
}

// addSection adds a folder's section after the one that the model row is in.
func (p *Page) addSection(model row, folder, line string) {
	lines := []string{strings.Repeat("#", model.heading.Level) + " " + capital(folder), ""}
	if model.table != nil {
		lines = append(lines, strings.TrimSpace(p.lines[model.table.From-1]), strings.TrimSpace(p.lines[model.table.From]))
	}
	at := len(p.lines)
	for _, b := range slices.Backward(markdown.Parse(p.lines)) {
		if b.Kind == markdown.Heading && b.From > model.line && b.Level <= model.heading.Level {
			at = b.From - 1
		}
	}
	for markdown.IsBlank(p.lines[at-1]) || markdown.IsRule(p.lines[at-1]) {
		at--
	}
	p.insertBlock(at, append(lines, line)...)
}

// addToTree adds a file to a drawn tree, if that lists the other files of its folder.
func (p *Page) addToTree(folder, base string) {
	branch := func(line string) int {
		return max(strings.Index(line, "├── "), strings.Index(line, "└── "))
	}
	for i, line := range p.lines {
		if branch(line) != 0 || !strings.HasPrefix(line[len("├── "):], folder+"/") {
			continue
		}
		last := i
		for last+1 < len(p.lines) && branch(p.lines[last+1]) > 0 && branch(p.lines[last+1]) == branch(p.lines[i+1]) {
			last++
		}
		if last > i && strings.Contains(p.lines[last], "└── ") && strings.Contains(p.lines[last], ".md") {
			p.lines[last] = strings.Replace(p.lines[last], "└── ", "├── ", 1)
			p.insert(last+1, p.lines[last][:branch(p.lines[last])]+"└── "+base)
		}
		return
	}
}

// raiseCount keeps a row such as "| **Errors** | 1 file |" true.
func (p *Page) raiseCount(folder string) {
	for i, line := range p.lines {
		cells := markdown.Cells(line)
		if len(cells) < 2 || !strings.EqualFold(strings.Trim(cells[0], "*`/"), folder) {
			continue
		}
		number, noun, _ := strings.Cut(cells[1], " ")
		if n, err := strconv.Atoi(number); err == nil && strings.HasPrefix(noun, "file") {
			p.lines[i] = strings.Replace(line, cells[1], text.Count(n+1, "file"), 1)
		}
	}
}
