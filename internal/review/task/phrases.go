package task

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/review/impact"
)

// A spelling is a line that has a run of a phrase's words.
type spelling struct {
	path     string
	line     int
	run      []string
	strength float64
	clue     Clue // Says if the task repeats a message or a label, and else Spells
}

// followPhrases leads to the lines that spell out a message or a label, and through a translation to where it is shown.
func (f *finder) followPhrases() {
	const mostTranslations = 4
	var translations []spelling
	for _, p := range f.phrases {
		found := f.spellings(p)
		rivals := convert.Count(convert.Unique(convert.All(found, func(s spelling) string { return s.path })), isOwn)
		for _, s := range found {
			if s.strength /= math.Sqrt(float64(max(rivals, 1))); links.IsTranslation(s.path) {
				translations, s.clue = append(translations, s), Spells
			}
			f.leadTo(s.path, s.line, s.clue, s.strength, `has the words "`+strings.Join(s.run, " ")+`"`)
		}
	}
	slices.SortStableFunc(translations, func(a, b spelling) int {
		return cmp.Or(cmp.Compare(a.clue, b.clue), cmp.Compare(b.strength, a.strength))
	})
	translations = convert.UniqueBy(translations, func(s spelling) string { return strings.Join(s.run, " ") })
	for _, s := range translations[:min(len(translations), mostTranslations)] {
		users := f.showing(s)
		for _, use := range users {
			f.leadTo(use.Path, use.Line, s.clue, s.strength/math.Pow(float64(len(users)), 0.4), `shows "`+strings.Join(s.run, " ")+`"`)
		}
	}
}

// spellings reads the few chunks that have most of a phrase's terms, and keeps the lines with the longest runs.
func (f *finder) spellings(p phrase) (found []spelling) {
	const mostChunks, longestLine, manyPhrases = 10, 600, 8
	places := f.placesIn(strings.Join(p.words, " "))
	held := f.chunksWith(places, func(t *term) float64 { return 1 + 1/math.Sqrt(float64(len(t.chunks))) })
	maps.DeleteFunc(held, func(_ chunkID, sum float64) bool { return sum < float64(min(len(places), 3)) })
	ids := slices.SortedFunc(maps.Keys(held), func(a, b chunkID) int {
		return cmp.Or(cmp.Compare(held[b], held[a]), cmp.Compare(a.file, b.file), cmp.Compare(a.chunk, b.chunk))
	})
	best := 0.0
	for _, id := range ids[:min(len(ids), mostChunks/(1+convert.Bit(!p.quoted && len(f.phrases) > manyPhrases)))] {
		path, span := f.read[id.file].Path, f.tables[id.file].Span(int(id.chunk))
		for i, line := range text.Lines(f.Code.Text(path, span)) {
			if len(line) > longestLine {
				continue
			}
			s := spelling{path: path, line: span.Start + i, run: sharedRun(p.words, words.Split(line)), clue: Spells}
			if s.strength = p.strength(s.run, line); s.strength > 0 {
				if p.repeats(s, line) {
					s.clue = Says
				}
				found, best = append(found, s), max(best, s.strength)
			}
		}
	}
	return convert.Filter(found, func(s spelling) bool { return s.strength > 0.8*best })
}

// repeats reports whether much of the phrase is text that a user can see: words with spaces between them, in a string or a page.
func (p phrase) repeats(s spelling, line string) bool {
	isText := strings.ContainsAny(line, "\"'`") || links.IsTemplate(s.path) || links.IsTranslation(s.path)
	isSpaced := words.Unspaced([]rune(s.run[0])[0]) || len(s.run) > 1 && strings.Contains(strings.ToLower(line), s.run[len(s.run)-2]+" "+s.run[len(s.run)-1])
	isMuch := p.quoted && len(s.run) == len(p.words) || len(s.run) >= 4 && 3*len(s.run) >= len(p.words) || len(s.run) == len(p.words)
	return isText && isSpaced && isMuch && !impact.IsBlankOrComment(line) && !classify.Prose(s.path)
}

// strength is how sure a run makes it that the task repeats this line. All of a quotation or of a string says more.
func (p phrase) strength(run []string, line string) float64 {
	telling := convert.Count(run, func(word string) bool { return !words.IsStop(word) })
	if telling == 0 || len(run) < 2 && !p.quoted {
		return 0
	}
	size := float64(telling) + float64(len(run)-telling)/2
	isWholeString := slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\"'`<>:", r) }), func(part string) bool {
		return part != line && strings.Count(strings.TrimSpace(part), " ") >= len(run)-1 && slices.Equal(words.Split(part), run)
	})
	size += float64(convert.Bit(isWholeString) + 2*convert.Bit(p.quoted && len(run) == len(p.words) && (isWholeString || len(run) > 1)))
	if size < 3 {
		return 0
	}
	return min((size-2)/4, 1)
}

func sharedRun(a, b []string) (run []string) {
	for i := range a {
		for j := range b {
			n := 0
			for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
				n++
			}
			if n > len(run) {
				run = a[i : i+n]
			}
		}
	}
	return run
}

// showing lists the uses of the key whose translation a line is, in any locale.
func (f *finder) showing(s spelling) (users []links.End) {
	for _, def := range f.Code.Links.Ends(s.path, facts.Spans{facts.At(s.line)}) {
		if def.Role == links.Defines && def.Line == s.line {
			users = append(users, f.Code.Links.Users(def)...)
		}
	}
	if len(users) > 0 {
		return users
	}
	// A key stands before its text or, in gettext and XLIFF, on a line above.
	lines := f.Code.Source.File(s.path).UnmaskedLines()
	key, _, _ := strings.Cut(strings.NewReplacer(`":`, "\x00", ": ", "\x00", "=", "\x00").Replace(lines[s.line-1]), "\x00")
	for _, above := range lines[max(s.line-3, 0):s.line] {
		if groups := sourceText().FindStringSubmatch(above); groups != nil {
			key = groups[1] + groups[2]
		}
	}
	return f.holding(strings.Trim(key, " \t\"'"))
}

var sourceText = text.Pattern(`^msgid "(.+)"|<source>([^<]+)`)

// holding finds the lines of code that have a text as it stands.
func (f *finder) holding(literal string) (users []links.End) {
	const mostFiles = 12
	names := slices.Collect(text.Identifiers(literal))
	if len(names) == 0 {
		return nil
	}
	read := 0
	for _, file := range f.Code.Mentioning(slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })) {
		if links.IsTranslation(file.Path) || impact.RoleWeight(file.Path) < 0.7 || slices.ContainsFunc(names, func(name string) bool { return !file.Mentions(name) }) {
			continue
		}
		if read++; read > mostFiles {
			return nil // it is too common to lead anywhere
		}
		if i := slices.IndexFunc(f.Code.Source.File(file.Path).UnmaskedLines(), func(line string) bool { return strings.Contains(line, literal) }); i >= 0 {
			users = append(users, links.End{Path: file.Path, Line: i + 1})
		}
	}
	return users
}
