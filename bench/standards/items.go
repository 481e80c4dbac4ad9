package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
)

type item struct {
	Kind, Path, Text string
	Tokens           int
}

type items []item

// rulesOf gives the rules in the dossier of a commit.
func (b *bench) rulesOf(dir, commit, rules string, flags ...string) (items, error) {
	args := append([]string{"context", "--commit", commit, "--rules-from", rules, "--format", "json"}, flags...)
	_, out, err := measure.Run(dir, nil, b.binary, args...)
	if err != nil {
		return nil, err
	}
	var dossier struct{ Items items }
	err = json.Unmarshal(out, &dossier)
	return slices.DeleteFunc(dossier.Items, func(i item) bool { return i.Kind != "standard" }), err
}

func (list items) tokens() (sum int) {
	for _, i := range list {
		sum += i.Tokens
	}
	return sum
}

func (list items) text() string {
	var all strings.Builder
	for _, i := range list {
		all.WriteString(i.Text + "\n")
	}
	return all.String()
}

// hold reports whether over half of a label's lines of more than 3 characters are quoted from its file.
func (list items) hold(dir, rules, label string) (bool, error) {
	name, lines, _ := strings.Cut(label, ":")
	var from, to int
	if n, _ := fmt.Sscanf(lines, "%d-%d", &from, &to); n < 2 {
		to = from
	}
	content, err := measure.Git(dir, "show", rules+":"+name)
	if err != nil {
		return false, err
	}
	quoted := slices.DeleteFunc(slices.Clone(list), func(i item) bool { return i.Path != name }).text()
	var shown ratio
	for _, line := range strings.Split(content, "\n")[from-1 : to] {
		if line = strings.TrimSpace(line); len(line) > 3 {
			shown.count(strings.Contains(quoted, line))
		}
	}
	return shown.hits*2 > shown.all, nil
}
