package secrets

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// isWording reports whether a value is written for a person to read, as a label, a message or a rule is.
func (t site) isWording(value string) bool {
	// No list of passphrases has these, and few sentences lack them.
	const glue = " a an the to of in on at by for from with without within and or not no never always only is are be was has have" +
		" must should may can cannot will please your you it this that if when after before every each per than using use" +
		" required invalid expired expires missing too least minimum characters hashed stored logged "
	const labels = " Password Passphrase Secret Token Passwort Kennwort Wachtwoord Senha Salasana Passord Adgangskode Heslo Parola Geheimnis Jeton "
	fields := strings.Fields(strings.ToLower(value))
	first, _ := utf8.DecodeRuneInString(value)
	if len(fields) < 2 {
		isForeign := !every(value, isASCII) && !strings.ContainsAny(value, "0123456789!@#$%*") && (first > unicode.MaxLatin1 || unicode.IsUpper(first))
		isRule := t.isLabel && isPlainWords(value) && (among(value, glue) || t.name.last() == "token" && text.HasAny(value, "-"))
		return isForeign || isRule || among(strings.TrimRight(value, ":"), labels)
	}
	switch {
	case unicode.IsUpper(first) && strings.Contains(strings.ToLower(value), t.name.last()) && !some(value, isDigit):
		return true
	case t.isVariable, t.name.last() == "passphrase" && !t.isLabel:
		return false
	case slices.ContainsFunc(fields, func(word string) bool { return among(word, glue) }):
		return true
	case len(fields) > 3 && !t.isLabel && !slices.ContainsFunc(strings.Fields(value), func(word string) bool { return !isUpper(word[0]) }),
		slices.ContainsFunc(strings.Fields(value), isOpaque), !some(value, isLetter) && some(value, isDigit):
		return false
	}
	return t.isLabel || !unicode.IsLower(first) || !every(value, isASCII) || text.HasAnySuffix(t.name.last(), "token") || text.HasAny(value, ", ")
}

// isOpaque reports whether a word among others is a credential, and no term such as argon2id.
func isOpaque(word string) bool {
	word = strings.Trim(word, ".,;:()")
	return len(word) >= 8 && every(word, isASCII) && looksLikeCredential(word) && !text.HasAny(word, "{", "<", "=", "%") && !isPlainWords(word)
}

func isSeparatorOfWords(r rune) bool { return strings.ContainsRune("-_./:", r) }

// isPlainWords reports whether a value is only words, terms and versions, joined as in a name.
func isPlainWords(value string) bool {
	const terms = " oauth utf base sha md aes rsa argon argonid pbkdf hs rs es ed ipv http tls fa ks in ec int uint float "
	if len(value) > longestName {
		return false
	}
	for piece := range strings.FieldsFuncSeq(value, isSeparatorOfWords) {
		letters := strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, piece)
		digits := len(piece) - len(letters)
		isTerm := digits <= 5 && among(strings.TrimPrefix(strings.ToLower(letters), "hmac"), terms) || len(letters) == 1 && digits <= 3 && isLetter(piece[0]) || len(piece) <= 2 ||
			among(piece, " 128 256 384 512 ")
		if !every(letters, isLetter) || digits > 0 && !isTerm || looksRandom(piece) || lacksVowels(letters) {
			return false
		}
	}
	return true
}

// lacksVowels tells a long run of random letters from words.
func lacksVowels(letters string) bool {
	vowels := 0
	for i := range len(letters) {
		if strings.IndexByte("aeiouy", letters[i]|0x20) >= 0 {
			vowels++
		}
	}
	return len(letters) >= 16 && vowels*4 < len(letters)
}

// isReference reports whether a value is the name of something else: a field, a header, a route or a variable.
func (t site) isReference(value string) bool {
	const things = " field input label button screen page form view dialog route header param attr column event action type grant" +
		" error invalid reset forgot current confirm credentials creds secrets auth tls cert certs name id hash "
	if len(value) > longestName {
		return false
	}
	// What the name itself has is a word, even with digits: SHA384, ruby2.
	spelling := strings.ToLower(t.spelling)
	foreign := slices.DeleteFunc(strings.FieldsFunc(value, isSeparatorOfWords), func(piece string) bool {
		return strings.Contains(spelling, strings.ToLower(piece))
	})
	if !isPlainWords(strings.Join(foreign, "_")) {
		return false
	}
	parts := words.Parts(value)
	switch {
	case len(foreign) == 0 && len(parts) > 1 && !t.isVariable:
		return true
	case len(parts) < 2:
		return t.level == weak
	case t.level == weak, text.HasAny(value, "/", ":"):
		return true
	case t.isVariable:
		return false
	case !some(value, isLower) && text.HasAny(value, "_"),
		text.HasAnyPrefix(value, "X-", "x-"), slices.ContainsFunc(parts, func(word string) bool { return among(word, things) }):
		return true
	case t.name.last() == "token":
		return slices.Contains(parts, "token")
	}
	return slices.Contains(parts, t.name.last()) && text.HasAny(value, ".") ||
		len(t.name) > 1 && !slices.ContainsFunc(t.name, func(word string) bool { return !slices.Contains(parts, word) })
}

// isSpliced reports whether what seems a string is the code between two strings, as in '" + password + "'.
func isSpliced(value string) bool {
	const operators = "+.|&,~<"
	inner := strings.Trim(value, " \t\\\"'`")
	return len(inner) > 2 && strings.IndexByte(operators, inner[0]) >= 0 && strings.IndexByte(operators, inner[len(inner)-1]) >= 0 && !isOpaque(inner)
}

// isStock reports whether a value is one that people write where a secret would go.
func isStock(value string) bool {
	const whole = " password passwd pass pwd secret token test postgres mysql root guest foo bar mypass mypassword mysecret "
	const marks = " your example dummy fake placeholder changeme change replace sample todo xxx "
	return among(strings.ToLower(value), whole) || isPlainWords(value) &&
		slices.ContainsFunc(words.Parts(value), func(word string) bool { return among(word, marks) || strings.HasPrefix(word, "xxx") })
}
