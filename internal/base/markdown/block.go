package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is what a block is.
type Kind uint8

// The kinds of block. A list is no block: its items follow one another.
const (
	Paragraph Kind = iota + 1
	Heading
	Item
	Code
	Table
	Comment // also front matter
)

// The marks that may underline a heading, by its level.
const (
	markdownMarks = "=-"
	rstMarks      = "=-~^"
)

// maxNesting bounds lists within lists. Deeper items are read as text.
const maxNesting = 12

// Block is a piece of a document.
type Block struct {
	Kind     Kind
	From, To int // its first and last line, counted from 1

	Text     string   // of a paragraph, a heading or an item, on one line and without its marker
	Lines    []string // of code, without its fences; of a table, without the rule under its header; of a comment
	Language string   // of code
	Unclosed string   // of code that runs to the end, the fence that it lacks
	Level    int      // of a heading
	Numbered bool     // of an item
	Number   int      // of a numbered item, as written
	Children []Block  // what is indented under an item
}

// Parse reads a document's lines into blocks.
func Parse(lines []string) []Block {
	if len(lines) > 2 && strings.TrimSpace(lines[0]) == "---" && strings.Contains(lines[1], ":") && HeadingLevel(lines[1]) == 0 {
		for end := 2; end < len(lines); end++ {
			if strings.TrimSpace(lines[end]) == "---" {
				front := Block{Kind: Comment, From: 1, To: end + 1, Lines: lines[:end+1]}
				return append([]Block{front}, parse(lines[end+1:], end+1, 0, markdownMarks)...)
			}
		}
	}
	return parse(lines, 0, 0, markdownMarks)
}

// ParseGuide reads the lines after any front matter, which the caller has read, of a document that may be reStructuredText.
func ParseGuide(lines []string, frontMatter int) []Block {
	return parse(lines[frontMatter:], frontMatter, 0, rstMarks)
}

// parse reads lines that start after the given number of others.
func parse(lines []string, offset, depth int, marks string) []Block {
	var blocks []Block
	for i := 0; i < len(lines); {
		rest, trimmed := lines[i:], strings.TrimSpace(lines[i])
		var block Block
		length := 1
		switch {
		case trimmed == "" || IsRule(trimmed) || strings.Trim(trimmed, "> ") == "":
			i++
			continue
		case IsListItem(trimmed) && depth < maxNesting:
			block, length = readItem(rest, offset+i, depth)
		case OpeningFence(trimmed) != "":
			block, length = readCode(rest)
		case HeadingLevel(trimmed) > 0 && depth == 0 && Indent(rest[0]) < 4:
			block = Block{Kind: Heading, Level: HeadingLevel(trimmed), Text: headingText(trimmed)}
		case strings.HasPrefix(trimmed, "<!--"):
			for length < len(rest) && !strings.Contains(rest[length-1], "-->") {
				length++
			}
			block = Block{Kind: Comment, Lines: rest[:length]}
		case startsTable(rest):
			block = Block{Kind: Table, Lines: []string{trimmed}}
			for length = 2; length < len(rest) && strings.Contains(rest[length], "|"); length++ {
				block.Lines = append(block.Lines, strings.TrimSpace(rest[length]))
			}
		case len(rest) > 1 && underlines(rest[1], trimmed, marks):
			block, length = Block{Kind: Heading, Level: 1 + strings.IndexByte(marks, strings.TrimSpace(rest[1])[0]), Text: trimmed}, 2
		default:
			block, length = readParagraph(rest)
		}
		block.From, block.To = offset+i+1, offset+i+length
		blocks = append(blocks, block)
		i += length
	}
	return blocks
}

// headingText drops the hashes around a title, but not that of "C#".
func headingText(line string) string {
	title := strings.TrimSpace(strings.TrimLeft(line, "#"))
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		return strings.TrimSpace(open)
	}
	return title
}

func startsTable(lines []string) bool {
	return len(lines) > 1 && strings.Contains(lines[0], "|") && isTableRule(lines[1])
}

// underlines tells a heading's underline from a rule that follows a sentence without a gap, and from a fence.
func underlines(line, title, marks string) bool {
	const longestTitle = 80
	mark := strings.TrimSpace(line)
	return mark != "" && strings.Contains(marks, mark[:1]) && (IsRule(mark) || !strings.Contains(markdownMarks, mark[:1]) && mark == strings.Repeat(mark[:1], len(title))) &&
		len(title) <= longestTitle && !strings.HasSuffix(title, ".") && !strings.HasPrefix(title, "*")
}

func readCode(lines []string) (Block, int) {
	fence, indent := OpeningFence(lines[0]), Indent(lines[0])
	_, info, _ := strings.Cut(lines[0], fence)
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	block := Block{Kind: Code, Language: strings.ToLower(language)}
	end := closingFence(lines, fence, block.Language == "markdown" || block.Language == "md")
	if end == len(lines) {
		block.Unclosed = fence
	}
	for _, line := range lines[1:end] {
		block.Lines = append(block.Lines, line[min(indent, Indent(line)):])
	}
	return block, min(end+1, len(lines))
}

// closingFence gives the index of the line that ends a block, or the number of lines. People
// quote Markdown that has blocks of its own without lengthening the outer fence.
func closingFence(lines []string, fence string, nests bool) int {
	const farthest = 200 // for the outer fence, which may be missing after all
	first, inner := len(lines), false
	for i := 1; i < len(lines) && i < first+farthest; i++ {
		if !Closes(lines[i], fence) {
			inner = inner || nests && OpeningFence(lines[i]) == fence
		} else if !inner {
			return i
		} else {
			first, inner = min(first, i), false
		}
	}
	return first
}

// readParagraph joins wrapped lines, but not the lines of a form, which each start with a label or a symbol.
func readParagraph(lines []string) (Block, int) {
	unquote := func(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "> \t")) }
	parts := []string{unquote(lines[0])}
	for i := 1; i < len(lines); i++ {
		next := unquote(lines[i])
		first, _ := utf8.DecodeRuneInString(next)
		if startsBlock(lines[i:]) || IsListItem(next) || next == "" || strings.HasPrefix(next, "**") || IsSymbol(first) ||
			strings.HasSuffix(lines[i-1], "  ") || strings.HasSuffix(parts[i-1], "**") || startsWithLabel(next) {
			break
		}
		parts = append(parts, next)
	}
	return Block{Kind: Paragraph, Text: strings.Join(parts, " ")}, len(parts)
}

// startsWithLabel knows "Cause: ..." and "Root cause: ...".
func startsWithLabel(line string) bool {
	label, _, found := strings.Cut(line, ": ")
	return found && label != "" && 'A' <= label[0] && label[0] <= 'Z' && strings.Count(label, " ") <= 1
}

func startsBlock(lines []string) bool {
	s := strings.TrimSpace(lines[0])
	return s == "" || IsRule(s) || IsListItem(s) || OpeningFence(s) != "" || HeadingLevel(s) > 0 || strings.HasPrefix(s, "<!--") || startsTable(lines)
}

// readItem takes the item's line and all that is indented further.
func readItem(lines []string, offset, depth int) (Block, int) {
	indent := Indent(lines[0])
	marker, first, _ := strings.Cut(strings.TrimSpace(lines[0]), " ")
	length, fence := 1, OpeningFence(first)
	for i := 1; i < len(lines); i++ {
		switch line := lines[i]; {
		case fence != "":
			if Closes(line, fence) {
				fence = ""
			}
		case IsBlank(line):
			continue
		case Indent(line) > indent:
			fence = OpeningFence(line)
		default:
			i = len(lines)
			continue
		}
		length = i + 1
	}
	inner := append([]string{strings.Repeat(" ", indent+len(marker)+1) + first}, lines[1:length]...)
	block := Block{Kind: Item, Numbered: '0' <= marker[0] && marker[0] <= '9'}
	if block.Numbered {
		block.Number, _ = strconv.Atoi(marker[:len(marker)-1])
	}
	if IsListItem(first) { // "- 1. Step" is one item
		head, taken := readParagraph(inner)
		block.Text, block.Children = head.Text, parse(inner[taken:], offset+taken, depth+1, "")
	} else if block.Children = parse(inner, offset, depth+1, ""); len(block.Children) > 0 && block.Children[0].Kind == Paragraph {
		block.Text, block.Children = block.Children[0].Text, block.Children[1:]
	}
	return block, length
}

// Walk calls visit for each block and for those within it, in order.
func Walk(blocks []Block, visit func(*Block)) {
	for i := range blocks {
		visit(&blocks[i])
		Walk(blocks[i].Children, visit)
	}
}

// ByLine gives the innermost block of each of a document's lines. That of a line between blocks has no kind.
func ByLine(blocks []Block, lines int) []*Block {
	byLine := slices.Repeat([]*Block{{}}, lines)
	Walk(blocks, func(b *Block) {
		for line := b.From; line <= b.To; line++ {
			byLine[line-1] = b
		}
	})
	return byLine
}

// Fenced gives lines of code as a block, with a fence that none of them can close.
func Fenced(language string, lines []string) []string {
	fence := "```"
	for _, line := range lines {
		for strings.HasPrefix(strings.TrimSpace(line), fence) {
			fence += "`"
		}
	}
	return append(append([]string{fence + language}, lines...), fence)
}
