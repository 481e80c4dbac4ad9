package secrets

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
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
	for len(n) > 1 && (among(n.last(), variants) || n.last() == "data" && n[len(n)-2] == "key") {
		n = n[:len(n)-1]
	}
	return n
}

func (n name) last() string { return n[len(n)-1] }

func isPasswordWord(word string) bool {
	return text.HasAnySuffix(word, "password", "passwd", "passphrase", "secret") ||
		among(word, " pass pwd pw rootpw bindpw psk passcode requirepass masterauth dbpass storepass keypass ")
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
	case isPasswordWord(word), text.HasAnySuffix(word, "token"), among(word, " credential credentials authorization "),
		isKey && among(qualifier, secretKeys):
		return strong
	case word == "key" && i > 0 && !among(qualifier, plainKeys), among(word, " auth creds secrets passwords tokens apikeys "),
		word == "keys" && i > 0 && among(n[i-1], secretKeys):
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
	if len(n) > 1 && n.last() == "secret" && among(n[len(n)-2], " existing pull tls ") {
		return innocent // Kubernetes' name for where one is kept
	}
	// With one of these, a name is that of a message, a control or an action.
	const messages = " err error errors msg label hint title help placeholder prompt button notice field invalid wrong incorrect missing expired" +
		" confirm forgot lost reset change enter show hide weak empty "
	if slices.ContainsFunc(n, func(word string) bool { return among(word, messages) }) {
		return min(level, weak)
	}
	if len(n) > 1 && n.last() == "secret" && n.secretAt(len(n)-2) == strong {
		return weak // passwordSecret is more often the name of one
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

// isPlaceholder reports whether a value only stands for a secret kept elsewhere.
func isPlaceholder(value string) bool {
	if !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) || text.HasAny(value, "${", "{{", "$(", "#{", "<%", `\(`, "%s", "%(", masked) && !looksRandom(value) ||
		text.HasAny(value, "${", "{{", "#{", masked) {
		return true
	}
	inner := value[1:]
	switch value[0] {
	case '$':
		inner = strings.ReplaceAll(inner, "$", "")
		isVariable := !some(inner, isLower) || !some(inner, isDigit) || text.HasAnyPrefix(inner, "pass", "pw", "token", "secret")
		return every(inner, isName) && isVariable || text.HasAnyPrefix(inner, "env:") ||
			text.HasAnyPrefix(inner[forward(inner, 0, isWord):], "[", "{", "->")
	case ':':
		return every(inner, isWord) && isPlainWords(inner) // a query's parameter
	case '%':
		return len(inner) <= 2 || inner[0] == '(' || inner[0] == '[' || text.HasAnySuffix(inner, "%")
	case '<':
		return text.HasAnySuffix(inner, ">")
	case '{':
		return text.HasAnySuffix(inner, "}")
	case '[':
		return text.HasAnySuffix(inner, "]")
	case '@':
		return text.HasAnySuffix(inner, "@") || isPlainWords(inner) && text.HasAny(strings.ToLower(inner), "pass", "pwd", "token", "secret", "/")
	}
	return false
}

// isSetting reports whether a value is a switch, a type, a version or a location.
func isSetting(value string) bool {
	const words = " true false yes no on off null nil none undefined required optional enabled disabled auto" +
		" read write inherit include omit same-origin bearer basic redacted" +
		" string str bytes number int integer bool boolean object function any unknown "
	lower := strings.ToLower(value)
	number := strings.TrimLeft(value, "^~<>=v ")
	isVersion := strings.Contains(number, ".") && isDigit(number[0]) && every(number[:until(number, 0, "-+ ")], func(c byte) bool {
		return isDigit(c) || c == '.' || c == 'x'
	})
	isFile := text.HasAnyPrefix(value, "/", "./", "../", "~/") ||
		text.HasAnySuffix(lower, ".pem", ".key", ".crt", ".cer", ".json", ".txt", ".yml", ".yaml", ".js", ".ts")
	return among(lower, words) || isVersion || isFile && !looksRandom(value) || text.HasAny(value, "://") || text.HasAnyPrefix(value, "arn:", "workspace:")
}

// looksLikeCredential reports whether a value mixes letters and digits as names seldom do.
func looksLikeCredential(value string) bool {
	return len(value) >= 6 && !text.HasAny(value, " ", "(", ",", "[") && some(value, isLetter) &&
		(some(value, isDigit) || looksRandom(value)) && !isPlaceholder(value) && !isSetting(value)
}

// looksRandom reports whether a value changes between digits, capitals and
// small letters more often than words do.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	return changes >= 4 && changes*5 >= len(value)
}

// holdsSecret reports whether a literal value is the secret that its name suggests.
func (t site) holdsSecret(value string) bool {
	value = strings.TrimSpace(value)
	if t.level == weak {
		return looksLikeCredential(value) && every(value, isASCII) && !isSpliced(value) && !t.isReference(value)
	}
	if isPlaceholder(value) || isSetting(value) || isSpliced(value) || t.isWording(value) || t.isReference(value) {
		return false
	}
	if isPasswordWord(t.name.last()) {
		return len(value) > 1
	}
	// Parsers have tokens too, and limits count them.
	return len(value) >= 3 && (len(value) >= 6 || !every(value, isDigit))
}
