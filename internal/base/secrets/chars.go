package secrets

import "strings"

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isName(c byte) bool   { return isWord(c) || c == '-' || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isToken(c byte) bool  { return isName(c) || isBase64(c) || c == '~' }

// forward gives the end of the run of wanted bytes that starts at i.
func forward(s string, i int, want func(byte) bool) int {
	for i < len(s) && want(s[i]) {
		i++
	}
	return i
}

// backward gives the start, no lower than floor, of the run of wanted bytes that ends at i.
func backward(s string, i, floor int, want func(byte) bool) int {
	for i > floor && want(s[i-1]) {
		i--
	}
	return i
}

// until gives the first place from i that holds one of stops, or the end.
func until(s string, i int, stops string) int {
	if n := strings.IndexAny(s[i:], stops); n >= 0 {
		return i + n
	}
	return len(s)
}

func endOfLine(s string, i int) int { return until(s, i, "\n") }

func every(s string, want func(byte) bool) bool { return forward(s, 0, want) == len(s) }

func some(s string, want func(byte) bool) bool {
	return !every(s, func(c byte) bool { return !want(c) })
}

// among reports whether word is in a list that has a space around every word.
func among(word, list string) bool {
	return !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
