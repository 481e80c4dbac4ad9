package ingest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/dossier/dossier/internal/base/text"
)

// shortPage is the number of words below which a page with an error's title is one.
const shortPage = 150

// readPage reads the main text of a web page, without its menus and footers.
func readPage(c content) (result, error) {
	found := result{adapter: "html"}
	document, err := html.Parse(strings.NewReader(decodePage(c)))
	if err != nil {
		return found, fmt.Errorf("is not HTML that can be read (%w); save its text as Markdown", err)
	}
	article, err := readability.FromDocument(document, nil)
	if err != nil || article.Node == nil {
		return found, errNoPageText
	}
	var p pageReader
	p.walk(article.Node)
	p.flush(block{})
	title := text.Squeeze(article.Title())
	all := section{blocks: p.blocks}.text()
	trouble := regexp.MustCompile(`(?i)^\W*(error|http)?\W*[45]\d\d\b|^(error|(page |file )?not found|access denied|forbidden|unauthorized|bad gateway|` +
		`internal server error|service (temporarily )?unavailable|just a moment|attention required|(sign|log) ?in)\b\W*($|[-|·–—:(]|to )`)
	if opening, _, _ := strings.Cut(all, "\n"); wordCount(all) < shortPage && (trouble.MatchString(title) || trouble.MatchString(opening)) {
		return found, fmt.Errorf("is an error or sign-in page (%q); open it in a browser and save the real one", text.Clip(strings.TrimSpace(title+" "+opening), 80))
	}
	if found.claims, _ = split(title, p.blocks); len(found.claims) == 0 {
		return found, errNoPageText
	}
	return found, nil
}

var errNoPageText = errors.New("has no main text, perhaps because scripts build it; save it from a browser, or copy its text into a file")

// decodePage goes by the stated character set only where the bytes are not Unicode already.
func decodePage(c content) string {
	if !utf8.Valid(c.data) {
		if encoding, name, _ := charset.DetermineEncoding(c.data, c.charset); !strings.HasPrefix(name, "utf-") && !slices.Contains(c.data, 0) {
			if decoded, err := encoding.NewDecoder().Bytes(c.data); err == nil {
				c.data = decoded
			}
		}
	}
	decoded, _ := text.Decode(c.data) // binary data has no main text
	return decoded
}

// pageReader turns elements into blocks.
type pageReader struct {
	blocks  []block
	pending strings.Builder
}

func (p *pageReader) flush(b block) {
	if b.text = text.Squeeze(p.pending.String()); b.code {
		b.text = strings.TrimSpace(p.pending.String())
	} else if b.level > 0 {
		b.text = strings.Trim(b.text, "¶§#🔗\u200b ") // a link to the heading itself
	}
	if p.pending.Reset(); b.text != "" {
		p.blocks = append(p.blocks, b)
	}
}

func (p *pageReader) walk(n *html.Node) {
	if n.Type == html.TextNode {
		p.inline(n)
		return
	}
	switch tag := n.Data; tag {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		p.whole(n, block{level: int(tag[1] - '0')})
	case "li":
		p.whole(n, block{item: true})
	case "pre":
		p.whole(n, block{code: true})
	case "p", "tr", "dt":
		p.whole(n, block{})
	case "div", "section", "article", "main", "ul", "ol", "dl", "dd", "table", "thead", "tbody", "blockquote", "details", "header", "body":
		p.flush(block{})
		for child := range n.ChildNodes() {
			p.walk(child)
		}
		p.flush(block{})
	default:
		for child := range n.Descendants() {
			if child.Type == html.ElementNode && slices.Contains([]string{"p", "li", "h1", "h2", "h3", "pre"}, child.Data) {
				for child := range n.ChildNodes() {
					p.walk(child)
				}
				return
			}
		}
		p.inline(n)
	}
}

func (p *pageReader) whole(n *html.Node, b block) {
	p.flush(block{})
	p.inline(n)
	p.flush(b)
}

func (p *pageReader) inline(n *html.Node) {
	if n.Type == html.TextNode {
		p.pending.WriteString(n.Data)
		return
	}
	edge := ""
	switch n.Data {
	case "script", "style", "svg", "figcaption", "button":
		return
	case "code", "tt":
		if n.Parent == nil || n.Parent.Data != "pre" {
			edge = "`"
		}
	case "br", "p", "li", "td", "th", "div":
		edge = "\n"
	}
	p.pending.WriteString(edge)
	for child := range n.ChildNodes() {
		p.inline(child)
	}
	p.pending.WriteString(edge)
}
