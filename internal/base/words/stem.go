package words

// Stem returns the start of a lower-case word that its relatives share. It
// goes further than the stemmers made for prose, since code calls the thing
// that parses a parser: route, routes, router and routing all give "rout".
func Stem[T string | []byte](word T) T {
	if len(word) < 4 {
		return word
	}
	if n := len(word); word[n-1] == 's' && word[n-2] != 's' && word[n-2] != 'u' {
		word = word[:n-1]
	}
	word = cutEnding(word)
	// What is left of "entries" and "entry", or "logging" and "log", must agree.
	for len(word) > 3 {
		n := len(word)
		if last := word[n-1]; last != 'e' && last != 'i' && last != 'y' && (last != word[n-2] || last-'0' < 10) {
			break
		}
		word = word[:n-1]
	}
	return word
}

func cutEnding[T string | []byte](word T) T {
	n := len(word)
	ends := func(ending string, leaving int) bool {
		return n-len(ending) >= leaving && string(word[n-len(ending):]) == ending
	}
	switch {
	case ends("ation", 4), ends("ating", 4):
		return word[:n-5]
	case ends("ator", 4), ends("ated", 4), ends("ment", 5):
		return word[:n-4]
	case ends("ing", 4), ends("ion", 5), ends("ate", 4):
		return cutAgent(word[:n-3])
	case ends("ed", 3), ends("ly", 4):
		return cutAgent(word[:n-2])
	}
	return cutAgent(cutAgent(word))
}

// cutAgent drops the -er of parser and the -or of visitor.
func cutAgent[T string | []byte](word T) T {
	if n := len(word); n >= 6 && word[n-1] == 'r' && (word[n-2] == 'e' || word[n-2] == 'o') {
		return word[:n-2]
	}
	return word
}
