package admitted

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

var (
	linkDefinition = text.Pattern(`^ {0,3}\[[^\]^]+\]: +(\S+)\s*$`)
	linkByLabel    = text.Pattern(`(?:^|[\s(*])\[[^\[\]]{3,}\]\[([A-Za-z][^\[\]]{2,})\]`)
	// isAssembled knows a page that a site's generator adds to.
	isAssembled = text.Pattern(`(?m)\{%|\{\{[#<]|@include|--8<--|^::: \w+\.|^import |^\x60{3}\{`)
	htmlTag     = text.Pattern(`</?[A-Za-z][^>]*>`)
)

func lettersOf(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

// A page is a Markdown document, as far as links into it go.
type page struct {
	content  string   // in lower case
	headings []string // by their letters, since each site makes its anchors in its own way
}

// lacks reports whether no site could have given the page an anchor.
func (g page) lacks(anchor string) bool {
	anchor = strings.ToLower(anchor)
	letters := lettersOf(anchor)
	return !slices.ContainsFunc(g.headings, func(h string) bool {
		return h == letters || h == strings.TrimRight(letters, "0123456789") || strings.TrimLeft(h, "0123456789") == letters
	}) && len(letters) > len("top") && anchor != "readme" && !strings.ContainsAny(anchor, "/=:.") && strings.Trim(anchor, "l0123456789-") != "" &&
		!text.HasAny(g.content, `"`+anchor+`"`, "'"+anchor+"'", "="+anchor, "#"+anchor+"}", "#"+anchor+" ", "("+anchor+")=", "::: "+anchor) && !isAssembled().MatchString(g.content)
}

func (p Project) page(file string) page {
	content, _ := p.View.Snapshot().Text(file)
	g, lines := page{content: strings.ToLower(content)}, text.Lines(content)
	for i, line := range lines {
		if line = strings.TrimLeft(line, " >"); text.HasAnyPrefix(line, "#", "<h") || i+1 < len(lines) && markdown.IsRule(lines[i+1]) {
			line = markdown.MapLinks(line, func(link markdown.Link) string { return link.Text })
			bare := markdown.MapProse(line, func(prose string) string { return htmlTag().ReplaceAllString(prose, "") })
			label, _, _ := strings.Cut(bare, "][")
			g.headings = append(g.headings, lettersOf(line), lettersOf(bare), lettersOf(label), lettersOf(line[:strings.IndexAny(line+"/", "</")]), lettersOf(strings.ReplaceAll(bare, "&", "and")))
		}
	}
	return g
}

// deadLinks finds the links of a Markdown document that lead to no file, heading or definition. Its lines of code are blank.
func (p Project) deadLinks(file string, lines []string) (found []flaw) {
	pages := map[string]page{}
	pageAt := func(file string) page {
		if _, read := pages[file]; !read {
			pages[file] = p.page(file)
		}
		return pages[file]
	}
	for i, line := range lines {
		if !strings.Contains(line, "]") {
			continue
		}
		dead := func(link, why string) {
			found = append(found, flaw{
				category: DeadLink, subject: file, summary: fmt.Sprintf("%s has a dead link to %s", file, link),
				path: file, line: i + 1, proof: fmt.Sprintf("links to %s, but %s", link, why),
			})
		}
		links := markdown.Links(line)
		if m := linkDefinition().FindStringSubmatch(line); m != nil {
			links = append(links, markdown.Link{Destination: m[1]})
		}
		for _, link := range links {
			target := path.Join(path.Dir(file), link.File())
			before, anchor, _ := strings.Cut(link.Destination, "#")
			if anchor, _ = url.PathUnescape(anchor); before == "" { // one that cannot be read is not judged
				target = file
			} else if link.File() == "" || before[0] == '/' || strings.ContainsAny(before, "{<$@") || !snapshot.SafePath(target) {
				continue
			}
			if _, fromRoot := p.View.Snapshot().Lookup(path.Clean(link.File())); fromRoot && p.View.File(target) == nil {
				continue // the page is shown from the root
			} else if now, missing := p.misses(target); missing {
				dead(link.Destination, "there is no "+target+now)
			} else if anchor != "" && path.Ext(target) == ".md" && p.View.File(target) != nil && pageAt(target).lacks(anchor) {
				dead(link.Destination, target+" has no such heading or anchor")
			}
		}
		for _, m := range linkByLabel().FindAllStringSubmatch(withoutSpans(line), -1) {
			if own := pageAt(file).content; !strings.Contains(text.Squeeze(own), "["+strings.ToLower(m[1])+"]:") && !text.HasAny(m[1], ".", "::", "_") && !isAssembled().MatchString(own) {
				dead("["+m[1]+"]", "nothing defines that label")
			}
		}
	}
	return found
}

func withoutSpans(line string) string {
	var b strings.Builder
	for span, isCode := range markdown.Spans(line) {
		if isCode {
			span = "(a.span)"
		}
		b.WriteString(span)
	}
	return b.String()
}

// misses reports whether a link's file is absent although no build would make it: it was moved, or its folder has others of its kind.
func (p Project) misses(target string) (hint string, missing bool) {
	snap := p.View.Snapshot()
	if _, there := snap.Lookup(target); there || len(snap.Under(target)) > 0 || path.Ext(target) != ".md" && classify.FormatOf(target).Kind != classify.Program {
		return "", false
	}
	if mode := snap.Enclosing(target).Mode; mode == snapshot.Submodule || mode == snapshot.Symlink {
		return "", false
	}
	var namesakes []string
	for _, file := range snap.Files() {
		if strings.EqualFold(path.Base(file.Path), path.Base(target)) {
			namesakes = append(namesakes, file.Path)
		}
		missing = missing || path.Ext(file.Path) == path.Ext(target) && path.Dir(file.Path) == path.Dir(target)
	}
	if len(namesakes) == 1 {
		return "; there is " + namesakes[0], true
	}
	return "", missing && !p.mayBeBuilt(target)
}

// mayBeBuilt reports whether a program or its settings name a file.
func (p Project) mayBeBuilt(target string) bool {
	stem := classify.Stem(target)
	return slices.ContainsFunc(slices.Concat(p.View.Shaped(stem), p.View.Mentioning(stem)), func(file *index.File) bool {
		content, _ := p.View.Snapshot().Text(file.Path)
		return !classify.Prose(file.Path) && strings.Contains(content, stem)
	})
}
