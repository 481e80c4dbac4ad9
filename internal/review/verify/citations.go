package verify

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// A cited rule exists if ruleWording of its words stand within ruleLines lines of one source.
	ruleWording = 0.7
	ruleLines   = 4
)

var (
	ruleFile   = regexp.MustCompile(`(?i)\w\.(?:mdc?|rst|adoc)$|\.(?:cursor|windsurf|cline)rules$|\.dossier/.*\w$`)
	lineSuffix = regexp.MustCompile(`[:#]L?(\d+)`)
	// unwrap drops the marks that reviewers put around a citation.
	unwrap = strings.NewReplacer("**", " ", "[", " ", "]", " ", "<", " ", ">", " ", "@", " ", "—", " ")
	// isCiting knows the words with which any rule is stated or cited.
	isCiting = words.Set("must should rule rules says per see section line")
)

// citedIn lists the documents that a text names, and the names that it puts in backticks or writes as calls.
func citedIn(s string) (documents []mention.Mention, names []string) {
	for line := range strings.Lines(unwrap.Replace(s)) {
		for _, m := range mention.Find(line) {
			if ruleFile.MatchString(m.Path) {
				documents = append(documents, m)
			} else if m.Name != "" && !ruleFile.MatchString(m.Name) && (m.Called || m.Setting == mention.Quoted && strings.Contains(line, "`"+m.Text+"`")) {
				names = append(names, m.Text)
			}
		}
	}
	return documents, names
}

// citations lists the rules, documents and symbols that a comment names and the project lacks.
func (c *checker) citations(comment Comment) ([]string, error) {
	flags := []string{}
	if !comment.FromTool && comment.Rule != "" {
		flag, err := c.checkRule(comment.Rule)
		if err != nil {
			return nil, err
		}
		if flag != "" {
			flags = append(flags, flag)
		}
	}
	documents, names := citedIn(comment.Message)
	for _, cited := range documents {
		if c.documents(cited.Path) == nil && !strings.Contains(comment.Rule, cited.Path) {
			flags = append(flags, "unknown_rule: the project has no "+cited.Path)
		}
	}
	// A name that the fix brings in is not claimed to exist.
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.Contains(comment.Suggestion, name) || c.named(c.Files, name) != nil
	})
	for _, name := range append([]string{comment.Symbol}, names...) {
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
		if c.side(near, New).holds(part) || c.side(near, Old).holds(part) {
			continue
		}
		view, err := c.View()
		if err != nil {
			return false, err
		}
		if !slices.ContainsFunc(view.Mentioning(part), func(file *index.File) bool { return file.Path != c.Own }) &&
			!slices.ContainsFunc(c.mayHold(Old, []string{part}), func(i int) bool { return c.side(c.ChangedFiles()[i].Path, Old).holds(part) }) {
			return false, nil
		}
	}
	return true, nil
}

// checkRule says what is wrong with a citation such as "AGENTS.md:12: never log keys".
func (c *checker) checkRule(rule string) (string, error) {
	var texts []string
	where := "the project's standards"
	documents, _ := citedIn(rule)
	for _, cited := range documents {
		found, line := c.documents(cited.Path), 0
		if found == nil {
			return "unknown_rule: the project has no " + cited.Path, nil
		}
		if suffix := lineSuffix.FindStringSubmatch(cited.Text); suffix != nil {
			line, _ = strconv.Atoi(suffix[1])
		}
		if !slices.ContainsFunc(found, func(s string) bool { return line <= len(text.Lines(s)) }) {
			return fmt.Sprintf("unknown_rule: %s has no line %d", cited.Path, line), nil
		}
		texts, where, rule = append(texts, found...), cited.Path, strings.ReplaceAll(rule, cited.Text, "")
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
	words := wordSet(rule)
	if len(words) == 0 || slices.ContainsFunc(texts, func(source string) bool { return states(source, words) }) {
		return "", nil
	}
	return "unknown_rule: nothing like it is in " + where, nil
}

// documents gives the texts of the files that a name can mean, among the rules or else as they stand.
func (c *checker) documents(name string) (texts []string) {
	for _, files := range []*snapshot.Snapshot{c.Rules, c.Files} {
		for _, path := range c.named(files, name) {
			content, _ := files.Text(path) // a link or a large file exists all the same
			texts = append(texts, content)
		}
	}
	return texts
}

func states(source string, words map[string]bool) bool {
	lastSeen := map[string]int{}
	for number, line := range text.Lines(source) {
		for word := range wordSet(line) {
			if words[word] {
				lastSeen[word] = number
			}
		}
		near := convert.Count(slices.Collect(maps.Values(lastSeen)), func(seen int) bool { return number-seen < ruleLines })
		if float64(near) >= ruleWording*float64(len(words)) {
			return true
		}
	}
	return false
}

// wordSet holds the stems of the words that carry meaning.
func wordSet(s string) map[string]bool {
	set := map[string]bool{}
	for _, word := range words.Split(s) {
		if !words.IsGrammar(word) && !isCiting(word) {
			set[words.Stem(word)] = true
		}
	}
	return set
}
