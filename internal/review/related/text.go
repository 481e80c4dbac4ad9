package related

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/impact"
)

const (
	// mostNames bounds the identifiers that are looked up in every file.
	mostNames = 150
	// mostQueryBytes bounds the text that files are scored against.
	mostQueryBytes = 16 << 10
)

// followText leads to the files that share words, rare names or code with the change.
func followText(in *Input, out *collector, files []*impact.File) {
	var added, removed, context strings.Builder
	for _, file := range files {
		source := in.New.Source.File(file.Path)
		for _, span := range file.Lines {
			added.WriteString(source.Unmasked(span) + "\n")
		}
		for _, span := range file.OldLines {
			removed.WriteString(in.Old.Text(file.Change.OldPath, span) + "\n")
		}
		context.WriteString(topic(file.Path) + "\n")
		for _, def := range file.Definitions {
			context.WriteString(source.Unmasked(facts.At(def.Line)) + "\n")
		}
		for _, span := range file.Shown {
			context.WriteString(source.Unmasked(span) + "\n")
		}
	}
	changed := text.Clip(added.String(), mostQueryBytes) + " " + text.Clip(removed.String(), mostQueryBytes)
	sharesWords := func(string) string { return "shares words with the change" }
	out.leadRelative(sharpened(in.Search.FileScores(changed)), Words, sharesWords)
	out.leadRelative(sharpened(in.Search.FileScores(text.Clip(context.String(), mostQueryBytes))), Context, sharesWords)
	followRareNames(in, out, changed, added.String())
	followLines(in, out, removed.String(), LostLines, "has a line like a removed one")
	followLines(in, out, context.String(), KeptLines, "has lines like those around the change")
	followFileNames(out, changed+context.String())
	followNameWords(out, changed, files)

	matches, _ := in.Similar()
	for _, match := range matches {
		out.lead(match.Path, Similar, match.Similarity, "has code like "+match.Like)
	}
}

// sharpened squares scores, since nearly every file shares some words.
func sharpened(scores map[string]float64) map[string]float64 {
	for path, score := range scores {
		scores[path] = score * score
	}
	return scores
}

func followRareNames(in *Input, out *collector, changed, added string) {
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
		holders := in.fewHolding(rare, name)
		weight := 1 / float64(len(holders))
		if strings.ToLower(name[1:]) == name[1:] && !strings.Contains(name, "_") {
			weight /= 4 // a plain word may be rare by chance
		}
		for _, file := range holders {
			if scores[file.Path] += weight; weight > best[file.Path] {
				best[file.Path], reasons[file.Path] = weight, "also names "+name
			}
			if !kept[name] {
				out.lead(file.Path, LostWords, math.Sqrt(weight), "still names "+name)
			}
		}
	}
	for path, score := range scores {
		out.lead(path, RareNames, score/(score+0.5), reasons[path])
	}
}

// fewHolding lists the unchanged files that hold all the names, or none if there are over so many.
func (in *Input) fewHolding(most int, names ...string) (holders []*index.File) {
	for _, file := range in.New.Mentioning(slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })) {
		if !slices.ContainsFunc(names, func(name string) bool { return !file.Mentions(name) }) && in.isOpen(file.Path) {
			if holders = append(holders, file); len(holders) > most {
				return nil
			}
		}
	}
	return holders
}

// followLines leads to the few files that hold all the identifiers of a line, without reading any.
func followLines(in *Input, out *collector, code string, clue Clue, reason string) {
	const mostLines, rare = 60, 8
	lines := impact.CodeLines(text.Clip(code, mostQueryBytes), 1)
	scores := map[string]float64{}
	for _, line := range lines[:min(len(lines), mostLines)] {
		names := slices.Collect(text.Identifiers(line.Text))
		if len(names) < 2 {
			continue
		}
		holders := in.fewHolding(rare, names...)
		for _, file := range holders {
			scores[file.Path] += 1 / float64(len(holders))
		}
	}
	for path, score := range scores {
		out.lead(path, clue, score/(score+1), reason)
	}
}

// followFileNames backs the leads whose names are made of words that the change uses, more so of rare ones.
func followFileNames(out *collector, code string) {
	used := map[string]bool{}
	for name := range text.Identifiers(text.Clip(code, 2*mostQueryBytes)) {
		for _, word := range nameWords(name) {
			used[word] = true
		}
	}
	var named []string
	for path := range out.Leads {
		if words := nameWords(topic(path)); len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !used[word] }) {
			named = append(named, path)
		}
	}
	for _, path := range named {
		out.lead(path, Named, float64(len(nameWords(topic(path))))/math.Sqrt(float64(len(named))), "")
	}
}

// followNameWords backs the leads whose names have a word of the change that few other names have.
func followNameWords(out *collector, changed string, files []*impact.File) {
	used := map[string]bool{}
	names := []string{changed}
	for _, file := range files {
		for _, def := range file.Definitions[:min(len(file.Definitions), mostNames)] {
			names = append(names, def.Name, def.Owner)
		}
	}
	for name := range text.Identifiers(strings.Join(names, " ")) {
		for _, word := range nameWords(name) {
			used[word] = true
		}
	}
	wordsOf, bearers := make(map[string][]string, len(out.Leads)), map[string]float64{}
	for path := range out.Leads {
		wordsOf[path] = nameWords(topic(path))
		for _, word := range wordsOf[path] {
			bearers[word]++
		}
	}
	for path, all := range wordsOf {
		sum, matched := 0.0, 0.0
		for _, word := range all {
			if used[word] {
				sum, matched = sum+1/math.Sqrt(bearers[word]), matched+1
			}
		}
		out.lead(path, PartlyNamed, sum*matched/float64(max(len(all), 1)), "")
	}
}
