package verify

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// A cited rule exists if ruleWording of its words stand within ruleLines lines of one source.
	ruleWording = 0.7
	ruleLines   = 4
)

var (
	document = regexp.MustCompile(`(?i)([\w./-]*\w\.(?:mdc?|rst|adoc)|[\w./-]*\.(?:cursor|windsurf|cline)rules|\.dossier/[\w./-]*\w)\b(?:[:#]L?(\d+)(?:-L?\d+)?)?`)
	// A name in backticks, or one that is written as a call.
	symbol  = regexp.MustCompile("`([\\pL_][\\pL\\d_]*(?:(?:\\.|::|#)[\\pL_][\\pL\\d_]*)*)(?:\\([^`]*\\))?`|\\b([A-Za-z_][\\w.]*)\\(\\)")
	address = regexp.MustCompile(`\w+://\S+`)
	filler  = wordsOf("a an the is are be to of in on for and or it this that with as by must should rule rules says per see section line")
)

// citations lists the rules, documents and symbols that a comment names and the project lacks.
func (c *checker) citations(comment Comment) ([]string, error) {
	flags := []string{}
	prose := address.ReplaceAllString(comment.Message, "")
	if !comment.FromTool && comment.Rule != "" {
		flag, err := c.checkRule(comment.Rule)
		if err != nil {
			return nil, err
		}
		if flag != "" {
			flags = append(flags, flag)
		}
	}
	for _, cited := range document.FindAllStringSubmatch(prose, -1) {
		if c.documents(cited[1]) == nil && !strings.Contains(comment.Rule, cited[1]) {
			flags = append(flags, "unknown_rule: the project has no "+cited[1])
		}
	}
	names := []string{comment.Symbol}
	for _, cited := range symbol.FindAllStringSubmatch(document.ReplaceAllString(prose, ""), -1) {
		// A name that the fix brings in is not claimed to exist.
		if name := cited[1] + cited[2]; !strings.Contains(comment.Suggestion, name) && named(c.Files, name) == nil {
			names = append(names, name)
		}
	}
	for _, name := range names {
		exists, err := c.mentions(comment.Path, name)
		if err != nil {
			return nil, err
		}
		if flag := "unknown_symbol: " + name + " appears nowhere in the project"; !exists && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return flags, nil
}

// mentions reports whether the project holds each part of a name, on either side of the change.
func (c *checker) mentions(near, name string) (bool, error) {
	for part := range text.Identifiers(name) {
		holds := func(s *side) bool { return s.find([]string{part}) != nil }
		if holds(c.side(near, New)) || holds(c.side(near, Old)) {
			continue
		}
		view, err := c.View()
		if err != nil {
			return false, err
		}
		found := slices.ContainsFunc(view.Mentioning(part), func(file *index.File) bool { return file.Path != c.Own })
		for _, file := range c.ChangedFiles() {
			found = found || holds(c.side(file.Path, Old))
		}
		if !found {
			return false, nil
		}
	}
	return true, nil
}

// checkRule says what is wrong with a citation such as "AGENTS.md:12: never log keys".
func (c *checker) checkRule(rule string) (string, error) {
	var texts []string
	where := "the project's standards"
	for _, cited := range document.FindAllStringSubmatch(rule, -1) {
		found := c.documents(cited[1])
		if found == nil {
			return "unknown_rule: the project has no " + cited[1], nil
		}
		if line, _ := strconv.Atoi(cited[2]); !slices.ContainsFunc(found, func(s string) bool { return line <= len(text.Lines(s)) }) {
			return fmt.Sprintf("unknown_rule: %s has no line %d", cited[1], line), nil
		}
		texts, where = append(texts, found...), cited[1]
	}
	if texts == nil {
		set, err := c.Standards()
		if err != nil {
			return "", err
		}
		for _, source := range set.All() {
			texts, rule = append(texts, source.Text), strings.ReplaceAll(rule, source.Path, "")
		}
	}
	words := wordSet(document.ReplaceAllString(rule, ""))
	if len(words) == 0 || slices.ContainsFunc(texts, func(source string) bool { return states(source, words) }) {
		return "", nil
	}
	return "unknown_rule: nothing like it is in " + where, nil
}

// documents gives the texts of the files that a name can mean, among the rules or else as they stand.
func (c *checker) documents(name string) (texts []string) {
	for _, files := range []*snapshot.Snapshot{c.Rules, c.Files} {
		for _, path := range named(files, name) {
			content, _ := files.Text(path) // a link or a large file exists all the same
			texts = append(texts, content)
		}
	}
	return texts
}

// named lists the paths that end in name.
func named(files *snapshot.Snapshot, name string) (paths []string) {
	name = strings.TrimPrefix(path.Clean(name), "/")
	for _, file := range files.Files() {
		if cut := len(file.Path) - len(name); cut >= 0 && strings.EqualFold(file.Path[cut:], name) && (cut == 0 || file.Path[cut-1] == '/') {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func states(source string, words map[string]bool) bool {
	lastSeen := map[string]int{}
	for number, line := range text.Lines(source) {
		for word := range wordSet(line) {
			if words[word] {
				lastSeen[word] = number
			}
		}
		near := 0
		for _, seen := range lastSeen {
			if number-seen < ruleLines {
				near++
			}
		}
		if float64(near) >= ruleWording*float64(len(words)) {
			return true
		}
	}
	return false
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// wordSet holds the words that carry meaning, without a plural's ending.
func wordSet(s string) map[string]bool {
	set := map[string]bool{}
	for _, word := range wordsOf(s) {
		if !slices.Contains(filler, word) {
			set[strings.TrimSuffix(word, "s")] = true
		}
	}
	return set
}
