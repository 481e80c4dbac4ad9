package evidence

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/related"
)

const (
	// mostNames bounds the identifiers that are looked up in every file.
	mostNames = 150
	// mostQueryBytes bounds the text that files are scored against.
	mostQueryBytes = 16 << 10
)

// followText leads to the files that share words, rare names or code with the change.
func (g *gatherer) followText(files []*focusFile) {
	var added, removed, context strings.Builder
	for _, file := range files {
		source := g.source.File(file.path)
		for _, span := range file.lines {
			added.WriteString(source.Unmasked(span) + "\n")
		}
		for _, span := range file.oldLines {
			removed.WriteString(g.oldSource.File(file.change.OldPath).Unmasked(span) + "\n")
		}
		context.WriteString(topic(file.path) + "\n")
		for _, def := range file.defs {
			context.WriteString(source.Unmasked(at(def.Line)) + "\n")
		}
		for _, span := range file.shown {
			context.WriteString(source.Unmasked(span) + "\n")
		}
	}
	changed := text.Clip(added.String(), mostQueryBytes) + " " + text.Clip(removed.String(), mostQueryBytes)
	sharesWords := func(string) string { return "shares words with the change" }
	g.leadRelative(sharpened(g.Search.FileScores(changed)), related.Words, sharesWords)
	g.leadRelative(sharpened(g.Search.FileScores(text.Clip(context.String(), mostQueryBytes))), related.Context, sharesWords)
	g.followRareNames(changed, added.String())
	g.followLines(removed.String(), related.LostLines, "has a line like a removed one")
	g.followLines(context.String(), related.KeptLines, "has lines like those around the change")
	g.followFileNames(changed + context.String())

	matches, _ := g.matches() // Gather reports the error
	for _, match := range matches {
		g.lead(match.Path, related.Similar, match.Similarity, "has code like "+match.like)
	}
}

// sharpened squares scores, since nearly every file shares some words.
func sharpened(scores map[string]float64) map[string]float64 {
	for path, score := range scores {
		scores[path] = score * score
	}
	return scores
}

func (g *gatherer) followRareNames(changed, added string) {
	const rare = 12 // files
	kept := map[string]bool{}
	for name := range text.Identifiers(added) {
		kept[name] = true
	}
	names := map[string]bool{}
	for name := range text.Identifiers(changed) {
		if len(name) > 3 && len(names) < mostNames {
			names[name] = true
		}
	}
	scores, best, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		holders := slices.DeleteFunc(slices.Clone(g.mentioning(name)), func(file *index.File) bool { return !g.isOpen(file.Path) })
		if len(holders) > rare {
			continue
		}
		weight := 1 / float64(len(holders))
		if strings.ToLower(name[1:]) == name[1:] && !strings.Contains(name, "_") {
			weight /= 4 // a plain word may be rare by chance
		}
		for _, file := range holders {
			if scores[file.Path] += weight; weight > best[file.Path] {
				best[file.Path], reasons[file.Path] = weight, "also names "+name
			}
			if !kept[name] {
				g.lead(file.Path, related.LostWords, math.Sqrt(weight), "still names "+name)
			}
		}
	}
	for path, score := range scores {
		g.lead(path, related.RareNames, score/(score+0.5), reasons[path])
	}
}

// followLines leads to the few files that hold all the identifiers of a line, without reading any.
func (g *gatherer) followLines(code string, clue related.Clue, reason string) {
	const mostLines, rare = 60, 8
	lines := significant(text.Clip(code, mostQueryBytes), 1)
	scores := map[string]float64{}
	for _, line := range lines[:min(len(lines), mostLines)] {
		names := slices.Collect(text.Identifiers(line.text))
		if len(names) < 2 {
			continue
		}
		var holders []string
		for _, file := range g.mentioning(slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })) {
			if g.isOpen(file.Path) && !slices.ContainsFunc(names, func(name string) bool { return !file.Mentions(name) }) {
				holders = append(holders, file.Path)
			}
		}
		if len(holders) <= rare {
			for _, path := range holders {
				scores[path] += 1 / float64(len(holders))
			}
		}
	}
	for path, score := range scores {
		g.lead(path, clue, score/(score+1), reason)
	}
}

// followFileNames backs the leads whose names are made of words that the change uses, more so of rare ones.
func (g *gatherer) followFileNames(code string) {
	used := map[string]bool{}
	for name := range text.Identifiers(text.Clip(code, 2*mostQueryBytes)) {
		for _, word := range nameWords(name) {
			used[word] = true
		}
	}
	var named []string
	for path := range g.found.Leads {
		if words := nameWords(topic(path)); len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !used[word] }) {
			named = append(named, path)
		}
	}
	for _, path := range named {
		g.lead(path, related.Named, float64(len(nameWords(topic(path))))/math.Sqrt(float64(len(named))), "")
	}
}

// mentioning remembers, since several clues ask about the same names.
func (g *gatherer) mentioning(name string) []*index.File {
	files, ok := g.mentions[name]
	if !ok {
		files = g.View.Mentioning(name)
		g.mentions[name] = files
	}
	return files
}
