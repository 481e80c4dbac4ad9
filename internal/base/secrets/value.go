package secrets

import "strings"

// isPlaceholder reports whether a value only stands for a secret kept elsewhere.
func isPlaceholder(value string) bool {
	if !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) || contains(value, "${", "{{", "$(", "#{", "<%", masked) {
		return true
	}
	inner := value[1:]
	switch value[0] {
	case '$':
		return every(inner, isName) && (!some(inner, isLower) || !some(inner, isDigit)) || hasPrefix(inner, "env:")
	case '%':
		return len(inner) <= 2 || inner[0] == '(' || inner[0] == '[' || hasSuffix(inner, "%")
	case '<':
		return hasSuffix(inner, ">")
	case '{':
		return hasSuffix(inner, "}")
	case '[':
		return hasSuffix(inner, "]")
	case '@':
		return hasSuffix(inner, "@")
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
	isFile := hasPrefix(value, "/", "./", "../", "~/") ||
		hasSuffix(lower, ".pem", ".key", ".crt", ".cer", ".json", ".txt", ".yml", ".yaml", ".js", ".ts")
	return among(lower, words) || isVersion || isFile && !looksRandom(value) || contains(value, "://") || hasPrefix(value, "arn:", "workspace:")
}

// looksLikeCredential reports whether a value mixes letters and digits as names seldom do.
func looksLikeCredential(value string) bool {
	return len(value) >= 6 && !contains(value, " ", "(", ",", "[") && some(value, isLetter) &&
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

// isSecret reports whether a literal value is the secret that its name suggests.
func isSecret(n name, value string, level suspicion) bool {
	if level == weak {
		return looksLikeCredential(value)
	}
	if isPlaceholder(value) || isSetting(value) {
		return false
	}
	if contains(value, " ") && isUpper(value[0]) && contains(strings.ToLower(value), n.last()) && !some(value, isDigit) {
		return false // a prompt or a message
	}
	if isPasswordWord(n.last()) {
		return len(value) > 1
	}
	// Parsers have tokens too, and limits count them.
	return len(value) >= 3 && (len(value) >= 6 || !every(value, isDigit))
}
