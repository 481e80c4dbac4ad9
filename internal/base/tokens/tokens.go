// Package tokens takes text, and gives its exact length in tokens of OpenAI's o200k_base encoding. The counter is
// our own because the Go library, github.com/tiktoken-go/tokenizer, takes longer to load and count one dossier
// than all the rest of a warm answer.
package tokens

import "strings"

// Preload starts loading the vocabulary in the background.
func Preload() { go o200k() }

// Count returns the number of tokens in text, special-token strings counted
// as plain text. It is safe for concurrent use.
//
// The Go library splits a few rare inputs otherwise than OpenAI's tiktoken.
// Those count as the larger of the two, so a budget holds under either.
func Count(text string) int {
	if text == "" {
		return 0
	}
	vocab, total := o200k(), 0
	for text != "" {
		end, disputed := nextPiece(text)
		n := vocab.count(text[:end])
		if disputed {
			n = max(n, countAsLibrary(vocab, text[:end]))
		}
		total += n
		text = text[end:]
	}
	return total
}

// countAsLibrary counts a disputed piece as the Go library cuts it: before a
// contraction with a long s, and in white space after every run of line ends.
func countAsLibrary(vocab *vocabulary, piece string) int {
	if word, ok := strings.CutSuffix(piece, longS); ok {
		return vocab.count(word) + vocab.count(longS)
	}
	total := 0
	for piece != "" {
		rest := strings.TrimLeft(piece[strings.IndexAny(piece, "\r\n"):], "\r\n")
		total += vocab.count(piece[:len(piece)-len(rest)])
		piece = rest
	}
	return total
}
