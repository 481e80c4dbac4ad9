package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// A corpus is the labelled summaries of one repository, and what a harvest made of them.
type corpus struct {
	commit                 string
	paths                  map[string]string   // by number
	lines                  map[string][]string // the same
	entries                []map[string]bool   // the pairs of words in each
	input, output, written int
	facts, present         int
}

// facts harvests the listed summaries, and prints the size of the knowledge and the share of the labelled facts, if any, in it.
func facts(list, labels, dir, binary, approve string, verbose bool) error {
	summaries, err := rows(list)
	var lasting [][]string
	if err == nil && labels != "" {
		lasting, err = rows(labels)
	}
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "harvest")
	defer os.RemoveAll(scratch)
	if err == nil && binary == "" {
		binary, err = measure.Build(scratch)
	}
	if err != nil {
		return err
	}
	corpora, holder := corporaOf(summaries), map[string]*corpus{}
	for _, row := range summaries {
		holder[row[0]] = corpora[path.Base(row[1])]
	}
	names := slices.Sorted(maps.Keys(corpora))
	for _, name := range names {
		if err := corpora[name].harvest(filepath.Join(dir, name), filepath.Join(scratch, name), binary, approve, verbose); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, places := range lasting {
		number, _, _ := strings.Cut(places[0], ":")
		c := holder[number]
		if c.facts++; slices.ContainsFunc(places, c.states) {
			c.present++
		} else if verbose {
			fmt.Println("missing:", c.paths[number], places)
		}
	}
	all := &corpus{paths: map[string]string{}}
	for _, name := range names {
		c := corpora[name]
		c.print(name)
		maps.Copy(all.paths, c.paths)
		all.entries, all.input, all.output, all.written = append(all.entries, c.entries...), all.input+c.input, all.output+c.output, all.written+c.written
		all.facts, all.present = all.facts+c.facts, all.present+c.present
	}
	all.print("all")
	return nil
}

// corporaOf groups a list of summaries by the name of their repository.
func corporaOf(summaries [][]string) map[string]*corpus {
	corpora := map[string]*corpus{}
	for _, row := range summaries {
		name := path.Base(row[1])
		if corpora[name] == nil {
			corpora[name] = &corpus{commit: row[2], paths: map[string]string{}, lines: map[string][]string{}}
		}
		corpora[name].paths[row[0]] = row[3]
	}
	return corpora
}

func (c *corpus) checkOut(repo, checkout string) error {
	if err := measure.Clone(repo, checkout); err != nil {
		return err
	}
	return measure.Checkout(checkout, c.commit)
}

func (c *corpus) print(name string) {
	fmt.Printf("%-24s %3d summaries  %3d entries in %3d files  %6d of %6d bytes %.3f  %3d of %3d facts %.3f\n", name, len(c.paths), len(c.entries), c.written,
		c.output, c.input, float64(c.output)/float64(c.input), c.present, c.facts, float64(c.present)/float64(max(1, c.facts)))
}

func rows(name string) ([][]string, error) {
	content, err := os.ReadFile(name)
	lines := convert.Filter(text.Lines(string(content)), func(line string) bool { return !strings.HasPrefix(line, "#") })
	return convert.All(lines, func(line string) []string { return strings.Split(line, "\t") }), err
}

// harvest runs in a copy of the repository, and reads the whole knowledge folder, navigation included.
func (c *corpus) harvest(repo, checkout, binary, approve string, verbose bool) error {
	if err := c.checkOut(repo, checkout); err != nil {
		return err
	}
	for number, name := range c.paths {
		raw, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			return err
		}
		content, _ := text.Decode(raw)
		c.lines[number], c.input = text.Lines(content), c.input+len(raw)
	}
	out, err := run(checkout, binary, approve, slices.Sorted(maps.Values(c.paths)))
	var report struct{ Entries []struct{ ID, Text string } }
	if err = errors.Join(err, json.Unmarshal(out, &report)); err != nil {
		return err
	}
	for _, entry := range report.Entries {
		shown := strings.Join(convert.Filter(text.Lines(entry.Text), knowledge.Shown), "\n")
		if c.entries = append(c.entries, pairsOf(shown)); verbose {
			fmt.Printf("[%s %s]\n%s\n\n", filepath.Base(repo), entry.ID, entry.Text)
		}
	}
	if len(report.Entries) == 0 {
		return nil
	}
	return filepath.WalkDir(filepath.Join(checkout, ".opencode", "context"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		c.output, c.written = c.output+len(content), c.written+1
		return err
	})
}

// run leaves out a summary that the program refuses. It still counts as input, and its facts as missed.
func run(checkout, binary, approve string, paths []string) ([]byte, error) {
	_, out, err := measure.Run(checkout, nil, binary, append([]string{"harvest", "--approve", approve, "--cleanup", "archive", "--format", "json"}, paths...)...)
	for i, name := range paths {
		if err != nil && len(paths) > 1 && strings.Contains(err.Error(), ": "+name+" is never harvested") {
			fmt.Fprintln(os.Stderr, "refused:", name)
			return run(checkout, binary, approve, slices.Delete(paths, i, i+1))
		}
	}
	return out, err
}

// states reports whether one entry has most of each line of a place, such as 7:22+24.
func (c *corpus) states(place string) bool {
	const most = 0.6
	number, lines, _ := strings.Cut(place, ":")
	return slices.ContainsFunc(c.entries, func(entry map[string]bool) bool {
		return !slices.ContainsFunc(strings.Split(lines, "+"), func(written string) bool {
			line, _ := strconv.Atoi(written)
			pairs := slices.Collect(maps.Keys(pairsOf(c.lines[number][line-1])))
			return len(pairs) == 0 || float64(convert.Count(pairs, func(pair string) bool { return entry[pair] })) < most*float64(len(pairs))
		})
	})
}

// isFrame knows the labels that an entry may spell in its own way.
var isFrame = words.Set("problem problème issue symptom error root cause causes solution fix applied")

// pairsOf gives each two words that follow one another, without labels and the numbers of lists.
func pairsOf(s string) map[string]bool {
	var said []string
	for _, line := range text.Lines(s) {
		said = append(said, slices.DeleteFunc(words.Split(markdown.Plain(strings.TrimLeft(line, " #0123456789."))), isFrame)...)
	}
	pairs := map[string]bool{}
	for i := 1; i < len(said); i++ {
		pairs[said[i-1]+" "+said[i]] = true
	}
	return pairs
}
