package secrets

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/words"
)

// suspicion is how strongly a name suggests that its value is a secret.
type suspicion uint8

const (
	innocent suspicion = iota
	weak               // only if the value looks like a credential
	strong             // whatever the value
)

// name is an identifier, as its words in lower case.
type name []string

// nameOf drops the last words of an identifier where they only tell one variant from another.
func nameOf(identifier string) name {
	const variants = " value val str string text bytes base b hex prod production dev test staging local old new "
	n := name(words.LetterParts(identifier))
	for len(n) > 1 && among(n.last(), variants) {
		n = n[:len(n)-1]
	}
	return n
}

func (n name) last() string { return n[len(n)-1] }

func isPasswordWord(word string) bool {
	return hasSuffix(word, "password", "passwd", "passphrase", "secret") ||
		among(word, " pass pwd passcode requirepass masterauth dbpass storepass keypass ")
}

// secretAt judges the name as if it ended with word i.
func (n name) secretAt(i int) suspicion {
	const secretKeys = " api secret private access signing encryption encrypt crypto master auth license app account" +
		" hmac jwt aes ssh admin deploy "
	const plainKeys = " public pub cache sort partition primary foreign hash map row group label context ctx idempotency "
	word := n[i]
	qualifier, isKey := strings.CutSuffix(word, "key")
	if isKey && qualifier == "" && i > 0 {
		qualifier = n[i-1]
	}
	switch {
	case isPasswordWord(word), hasSuffix(word, "token"), among(word, " credential credentials authorization "),
		isKey && among(qualifier, secretKeys):
		return strong
	case word == "key" && i > 0 && !among(qualifier, plainKeys), among(word, " auth creds secrets passwords "):
		return weak
	}
	return innocent
}

func (n name) suspicion() suspicion {
	// These say something about a secret, and are not one.
	const descriptions = " file files path dir url uri endpoint name names id ids ref type kind length len size count limit" +
		" header field param prefix suffix pattern regex regexp format method mode algorithm alg version ttl timeout" +
		" expiry expires expiration lifetime label env var arn provider class policy error message host server user username "
	if len(n) == 0 || among(n.last(), descriptions) {
		return innocent
	}
	level := n.secretAt(len(n) - 1)
	for i := range len(n) - 1 {
		if n.secretAt(i) == strong {
			level = max(level, weak)
		}
	}
	const messages = " err error msg label "
	if slices.ContainsFunc(n, func(word string) bool { return among(word, messages) }) {
		return min(level, weak)
	}
	return level
}

// isSpelledBy reports whether a constant only names a field, as in FIELD_API_KEY = "api_key".
func (n name) isSpelledBy(value string) bool {
	if len(value) > longestName || !every(value, isName) || some(value, isDigit) {
		return false
	}
	words := nameOf(value)
	return len(words) >= min(len(n), 2) && len(words) <= len(n) && slices.Equal(words, n[len(n)-len(words):])
}
