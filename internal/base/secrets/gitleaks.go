package secrets

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/dossier/dossier/internal/base/text"
)

// format is one of gitleaks' rules. We run them ourselves because its detector
// compiles every rule at the start, and runs each over the whole text.
type format struct {
	ID          string
	Regex       pattern
	Path        pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []*allowlist
}

// allowlist describes matches that are no secret. Its paths are not read.
type allowlist struct {
	Condition   string
	RegexTarget string
	Regexes     []pattern
	Stopwords   []string
}

// pattern is a regular expression, compiled on first use.
type pattern struct{ compiled func() *regexp.Regexp }

// nameLead opens many rules. It cannot change whether they match, and makes
// them many times slower.
const nameLead = `[\w.-]{0,50}?`

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(source, nameLead, ""))
	})
	return nil
}

const genericRule = "generic-api-key"

func loadFormats() []*format {
	var all struct {
		Allowlist *allowlist
		Rules     []*format
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &all); err != nil {
		panic(err) // it is compiled in
	}
	for _, f := range all.Rules {
		if f.ID == "airtable-personnal-access-token" {
			f.Keywords = []string{"pat"} // its keyword is the vendor's name, which need not be near
		}
		f.Allowlists = append(f.Allowlists, all.Allowlist)
	}
	// These span many lines, and have rules of our own that mask all of them.
	return slices.DeleteFunc(all.Rules, func(f *format) bool { return f.ID == keyBlockRule || f.ID == kubernetesRule })
}

// A rule reads its keyword's line, or this much of a long one.
const (
	windowBefore = 256
	windowAfter  = 256
	longestToken = 4096
)

// check runs the rule around its keyword at the given place.
func (f *format) check(s *scanner, at int) {
	if s.formatRead[f] >= min(at+windowAfter, s.lineEnd) || s.syntax == lockfile && f.ID == genericRule {
		return
	}
	start, end := max(s.lineStart, at-windowBefore), s.windowEnd(at)
	isCommand := strings.HasPrefix(f.ID, "curl-")
	for n := 1; isCommand && n < reach && end < len(s.text) && s.text[end] == '\n'; n++ {
		end = endOfLine(s.text, end+1)
	}
	s.formatRead[f] = min(end, s.lineEnd)
	from := start
	if f.ID == genericRule { // the dearest rule; its secret follows an operator after the keyword
		from = until(s.text[:end], at, "=>:|,")
	}
	if isCommand || f.Path.compiled != nil || hasOpaqueRun(s.text[from:end]) {
		f.match(s, start, end)
	}
}

// windowEnd never cuts a token short, and takes in the next line if the value may be there.
func (s *scanner) windowEnd(at int) int {
	end := s.lineEnd
	if end < len(s.text) && end-at < windowAfter && text.HasAnySuffix(strings.TrimRight(s.text[at:end], " \t\r"), "=", ":", ">") {
		end = endOfLine(s.text, end+1)
	}
	if far := at + 2*windowAfter; far < end {
		return forward(s.text[:min(end, far+longestToken)], far, isToken)
	}
	return end
}

// hasOpaqueRun is a quick test that all token formats pass and most code fails.
func hasOpaqueRun(text string) bool {
	run, undotted, digit := 0, 0, false
	for i := range len(text) {
		c := text[i]
		if !isToken(c) {
			run, undotted, digit = 0, 0, false
			continue
		}
		run, undotted, digit = run+1, undotted+1, digit || isDigit(c)
		if c == '.' {
			undotted = 0
		}
		if digit && run >= 8 || undotted >= 23 {
			return true
		}
	}
	return false
}

func (f *format) match(s *scanner, start, end int) {
	if f.Path.compiled != nil && !f.Path.compiled().MatchString(s.path) {
		return
	}
	window := s.text[start:end]
	for _, groups := range f.Regex.compiled().FindAllStringSubmatchIndex(window, -1) {
		from, to := f.secretIn(groups)
		secret := window[from:to]
		whole := window[backward(window, groups[0], 0, isName):groups[1]]
		// A token that carries its own mark is one wherever it stands; any other is a guess from a name.
		mark := f.markIn(secret)
		quoted := from > 0 && isQuote(window[from-1])
		isIdentifier := s.syntax == code && every(secret, isName) && !looksRandom(secret) && (!quoted || text.HasAny(secret, "_", "-", "."))
		if mark < distinctive && (isIdentifier || isPlaceholder(secret) || f.ID == genericRule && isPlainWords(secret)) {
			continue
		}
		plausible := f.isPlausible(secret, whole, window)
		if plausible || mark >= distinctive {
			if to == len(window) {
				to = forward(s.text, end, isToken) - start
			}
			s.add(start+from, start+to, f.ID, plausible && mark > 0)
		}
	}
}

func (f *format) isPlausible(secret, match, line string) bool {
	return entropy(secret) > f.Entropy &&
		!slices.ContainsFunc(f.Allowlists, func(a *allowlist) bool { return a.allows(secret, match, line) })
}

// distinctive is the length from which a token's mark is no accident, so that
// even a made-up token is masked.
const distinctive = 4

// markIn gives the length of the rule's longest keyword within the secret.
func (f *format) markIn(secret string) (longest int) {
	if f.ID == genericRule || f.Path.compiled != nil {
		return 0
	}
	secret = strings.ToLower(secret)
	for _, word := range f.Keywords {
		if strings.Contains(secret, word) {
			longest = max(longest, len(word))
		}
	}
	return longest
}

// secretIn picks the secret from a match's groups: the first that matched,
// unless it is only a detail of a longer token.
func (f *format) secretIn(groups []int) (from, to int) {
	if f.ID == "jwt-base64" || f.ID == "microsoft-teams-webhook" {
		return groups[0], groups[1]
	}
	for i := 2 * max(f.SecretGroup, 1); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

func (a *allowlist) allows(secret, match, line string) bool {
	if a.Condition == "AND" {
		return false // it holds only in certain paths
	}
	lower := strings.ToLower(secret)
	if text.HasAny(lower, a.Stopwords...) {
		return true
	}
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	return slices.ContainsFunc(a.Regexes, func(p pattern) bool { return p.compiled().MatchString(target) })
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
