package secrets

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

const (
	urlRule           = "url-credentials"
	authorizationRule = "authorization"
	longestAuthority  = 512
)

// urlPassword masks the password of scheme://user:password@host, or a token in the user's place.
func (s *scanner) urlPassword(at int) {
	start := at + len("://")
	rest := s.text[start:min(s.lineEnd, start+longestAuthority)]
	rest = rest[:until(rest, 0, " \t\"'`<>\\")]
	authority := rest[:until(rest, 0, "/?#")]
	if !strings.Contains(authority, "@") {
		// People leave such characters unescaped in a password, which then follows the colon as no port could.
		_, port, _ := strings.Cut(authority, ":")
		if port == "" || !isAlnum(port[0]) || every(port, isDigit) || text.HasAny(authority, "[", ",") {
			return
		}
		authority = rest[:until(rest, until(rest, 0, "@"), "/?#")]
	}
	// What follows an @ inside a password has no dot or port, and another @ comes later.
	if first, last := strings.IndexByte(rest, '@'), strings.LastIndexByte(rest, '@'); last > len(authority) &&
		rest[last-1] != '/' && !text.HasAny(rest[first:last], ".", ":") {
		authority = rest[:last+1]
	}
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		return
	}
	user, password, _ := strings.Cut(authority[:end], ":")
	if len(user) >= 16 && looksRandom(user) && !isPlaceholder(user) {
		s.add(start, start+end, urlRule, false)
	} else if !isPlaceholder(password) && !text.HasAny(password, "}") && !among(strings.ToLower(password), " password passwd pass pwd ") {
		s.add(start+end-len(password), start+end, urlRule, false)
	}
}

// dsnPassword masks the password of MySQL's user:password@tcp(host).
func (s *scanner) dsnPassword(at int) {
	start := backward(s.text, at, max(s.lineStart, at-longestAuthority), func(c byte) bool { return !isBlank(c) && !isQuote(c) })
	userInfo := s.text[start:at]
	if _, afterScheme, ok := strings.Cut(userInfo, "://"); ok {
		userInfo = afterScheme
	}
	if _, password, _ := strings.Cut(userInfo, ":"); !isPlaceholder(password) {
		s.add(at-len(password), at, urlRule, false)
	}
}

// bearerToken masks a token after the word Bearer, wherever the header's name may be.
func (s *scanner) bearerToken(at int) {
	start := at + len("bearer ")
	end := forward(s.text, start, isToken)
	if looksLikeCredential(s.text[start:end]) {
		s.add(start, end, authorizationRule, false)
	}
}
