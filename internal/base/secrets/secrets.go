// Package secrets takes a file's name and text. It gives the credentials in it, or the text with them masked.
//
// Token formats come from gitleaks' default rules. Key blocks, URLs and plain passwords, which gitleaks passes
// over unless they look random, have rules of our own. Nothing in a checkout turns masking off: neither a
// gitleaks:allow comment nor a file's place.
package secrets

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

const masked = "[masked]"

// Finding says where a secret is, never what it is.
type Finding struct {
	Line    int    // where it starts, from 1
	Rule    string // such as "github-pat"
	Certain bool   // a known token format or a key block, and not a stock example
	Stock   bool   // such as "changeme": masked in case it is real, but no evidence of a leak
}

// Mask replaces each secret in text by [masked]. The result has the same number
// of lines. The path tells code from configuration; without one, text is prose.
func Mask(path, text string) string {
	if classify.FormatOf(path).Language() == "markdown" {
		return MaskDocument(path, text)
	}
	return maskSpans(path, text)
}

func maskSpans(path, text string) string {
	spans := scan(path, text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start])
		for line := range strings.Lines(text[s.start:s.end]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, masked, 1)
			}
			out.WriteString(line)
		}
		done = s.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// MaskLines returns a masked copy of lines from..to (from 1, inclusive) of a
// whole file. It reads as far around them as a secret can reach, and no further.
func MaskLines(path string, lines []string, from, to int) []string {
	from, to = max(from, 1)-1, min(to, len(lines))
	if from >= to {
		return nil
	}
	start, end := max(from-reach, 0), min(to+reach, len(lines))
	start = max(keyBlockStart(lines, start)-1, 0)
	if syntaxOf(path) == yaml {
		start, end = widenForYAML(lines, start, end)
	}
	all := strings.Split(Mask(path, strings.Join(lines[start:end], "\n")), "\n")
	return all[from-start : to-start : to-start]
}

// Find lists the secrets that Mask would replace, in order, but for those in Markdown's own shapes.
func Find(path, text string) []Finding {
	return FindNew(path, text, func(string) bool { return false })
}

// FindNew is [Find] without the values that are old, unless their format is a known one.
func FindNew(path, text string, isOld func(value string) bool) []Finding {
	var found []Finding
	line, counted := 1, 0
	for _, s := range scan(path, text) {
		line += strings.Count(text[counted:s.start], "\n")
		counted = s.start
		if value := text[s.start:s.end]; s.certain || !isOld(value) {
			found = append(found, Finding{Line: line, Rule: s.rule, Certain: s.certain, Stock: !s.certain && isStock(value)})
		}
	}
	return found
}

// reach is how many lines a secret may lie from the word that betrays it,
// key blocks and YAML blocks apart.
const reach = 6

// span is the place of one secret, in bytes.
type span struct {
	start, end int
	rule       string
	certain    bool
}

// scanner collects the secrets of one text.
type scanner struct {
	path, text string
	syntax     syntax
	spans      []span

	// The line of the keyword in hand, without its line end.
	lineStart, lineEnd int
	// Up to where each kind of rule has read, so that none is quadratic.
	formatRead map[*format]int
	nameRead   int
	keyRead    int
}

// scan gives the secrets in order, overlapping ones joined.
func scan(path, text string) []span {
	s := scanner{path: path, text: text, syntax: syntaxOf(path), lineEnd: -1, formatRead: map[*format]int{}}
	keywords().each(text, func(at int, k *keyword) {
		if at > s.lineEnd {
			s.lineStart, s.lineEnd = strings.LastIndexByte(text[:at], '\n')+1, endOfLine(text, at)
		}
		k.check(&s, at)
	})
	if s.syntax == yaml {
		s.kubernetesSecrets()
	}
	if strings.HasSuffix(strings.TrimSuffix(path, ".conf"), "pgpass") {
		s.passwordFile()
	}
	slices.SortStableFunc(s.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := s.spans[:0]
	for _, next := range s.spans {
		if len(joined) == 0 || next.start >= joined[len(joined)-1].end {
			joined = append(joined, next)
			continue
		}
		last := &joined[len(joined)-1]
		last.end = max(last.end, next.end)
		if next.certain && !last.certain {
			last.rule, last.certain = next.rule, true
		}
	}
	return joined
}

func (s *scanner) add(start, end int, rule string, certain bool) {
	if start < end && s.text[start:end] != masked {
		s.spans = append(s.spans, span{start, end, rule, certain})
	}
}

// syntax says what an unquoted value means in a file.
type syntax uint8

const (
	prose    syntax = iota // anything; it may quote code or settings
	code                   // an expression
	lockfile               // a version or a checksum
	shell                  // text, up to a space
	settings               // text, up to the end of the line
	yaml                   // the same, or a block of lines
)

func (s syntax) isConfig() bool { return s >= shell }

func syntaxOf(file string) syntax {
	name := strings.ToLower(path.Base(file))
	for _, suffix := range []string{".example", ".sample", ".dist", ".template", ".tmpl", ".tpl", ".j2", ".bak"} {
		name = strings.TrimSuffix(name, suffix)
	}
	switch format := classify.FormatOf(name); {
	case classify.Lockfile(file):
		return lockfile
	case format.Name == "yaml":
		return yaml
	case format.Name == "shell" || format.Kind == classify.Commands:
		return shell
	case format.Kind == classify.Program || format.Kind == classify.Declarations:
		return code
	case text.HasAnyPrefix(name, "dockerfile", "containerfile", "makefile"):
		return shell
	case format.Kind == classify.Settings || strings.HasPrefix(name, ".env") || name == "credentials":
		return settings
	}
	return prose
}
