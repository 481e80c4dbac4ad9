package c

import "github.com/dossier/dossier/internal/base/convert"

// groupTokens classifies the words among tokens and pairs their brackets. It reports whether all of them pair up.
func groupTokens(tokens []token, cpp bool) bool {
	for i := range tokens {
		if t := &tokens[i]; t.kind == tokenName {
			t.kind = wordKind(t.text, cpp)
		}
	}
	if pairBrackets(tokens, false) {
		return true
	}
	pairBrackets(tokens, true)
	return false
}

// pairBrackets sets each token's end. Where brackets are missing, indentation can tell which ones.
func pairBrackets(tokens []token, byIndent bool) bool {
	var open []int32
	braces, sound := 0, true
	top := func() *token { return &tokens[open[len(open)-1]] }
	abandon := func(before int) {
		if top().text == "{" {
			braces--
		}
		endByIndent(tokens[:before], int(open[len(open)-1]))
		open, sound = open[:len(open)-1], false
	}
	for i := range tokens {
		t := &tokens[i]
		if t.end, t.closed = int32(i+1), false; t.kind != tokenPunct {
			continue
		}
		switch t.text {
		case "{":
			braces++
			fallthrough
		case "(", "[":
			open = append(open, int32(i))
			continue
		case "}":
			for braces > 0 && (top().text != "{" || byIndent && t.first && braces > 1 && top().indent > t.indent) {
				abandon(i)
			}
		case ")", "]":
		default:
			continue
		}
		if len(open) == 0 || top().text != openerOf[t.text[0]] {
			sound = false
			continue
		}
		if t.text == "}" {
			braces--
		}
		top().end, top().closed = int32(i+1), true
		open = open[:len(open)-1]
	}
	for len(open) > 0 {
		abandon(len(tokens))
	}
	return sound
}

var openerOf = [...]string{')': "(", ']': "[", '}': "{"}

// endByIndent ends a group that is never closed before the next line that is not indented further.
func endByIndent(tokens []token, opener int) {
	i := opener + 1
	for i < len(tokens) && (!tokens[i].first || tokens[i].indent > tokens[opener].indent) {
		i = int(tokens[i].end)
	}
	tokens[opener].end = int32(min(i, len(tokens)))
}

// cursor reads a range of tokens. Beyond the range, every token is of kind tokenNone.
type cursor struct {
	tokens    []token
	at, limit int
}

// tokenRange is a run of tokens, the end excluded.
type tokenRange struct{ from, to int }

func (r tokenRange) exists() bool { return r.to > r.from }

var noToken token

func (c *cursor) token(i int) *token {
	if i < 0 || i >= c.limit {
		return &noToken
	}
	return &c.tokens[i]
}

func (c *cursor) text(i int) string    { return c.token(i).text }
func (c *cursor) kind(i int) tokenKind { return c.token(i).kind }
func (c *cursor) line(i int) int       { return int(c.token(i).line) }
func (c *cursor) more() bool           { return c.at < c.limit }

// after is the index that follows a token, or the group that it opens.
func (c *cursor) after(i int) int { return min(max(i+1, int(c.token(i).end)), c.limit) }

// afterArguments is the index that follows a word and its parentheses, if it has any.
func (c *cursor) afterArguments(word int) int {
	if c.text(word+1) == "(" {
		return c.after(word + 1)
	}
	return word + 1
}

// content is what a group holds.
func (c *cursor) content(opener int) tokenRange {
	return tokenRange{opener + 1, c.after(opener) - convert.Bit(c.token(opener).closed)}
}

// take passes the next token if it is the given one.
func (c *cursor) take(text string) bool {
	if c.text(c.at) != text {
		return false
	}
	c.at++
	return true
}

// maxLookahead bounds a search for the end of something that has no brackets.
const maxLookahead = 400

// seek finds the first of two tokens from i on, outside groups. It gives the limit if neither is near.
func (c *cursor) seek(i int, one, other string) int {
	for steps := 0; i < c.limit && steps < maxLookahead; i, steps = c.after(i), steps+1 {
		if text := c.tokens[i].text; text == one || text == other {
			return i
		}
	}
	return c.limit
}

// angleEnd is the index after the ">" that closes the "<" at i, or 0 if that looks like a comparison.
func (c *cursor) angleEnd(i int, inCode bool) int {
	depth := 0
	for steps := 0; i < c.limit && steps < maxLookahead; i, steps = c.after(i), steps+1 {
		switch c.tokens[i].text {
		case "<":
			depth += convert.Bit(depth == 0 || c.kind(i-1) == tokenName || c.kind(i-1) == tokenKeyword)
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		case ";":
			return 0
		case "&&", "||", "?", "=", "->", "{":
			if next := c.text(i + 1); inCode && next != ">" && next != "," && next != "..." {
				return 0
			}
		}
	}
	return 0
}
