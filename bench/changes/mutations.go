package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A victim is a function with the lines where a compiler says that it is used.
type victim struct {
	Name, Site string
	References []string
}

// A mutation gives the source with one function broken, or "" where it does not apply.
type mutation struct {
	name  string
	alert alerts.Kind
	apply func(source string, language *parse.Language, def *facts.Definition) string
	// breaks reports whether a line that uses the function suffers from it.
	breaks func(line, name string) bool
}

var mutations = []mutation{
	{"deleted", alerts.DanglingReference, deleteFunction, func(string, string) bool { return true }},
	{"given a parameter", alerts.StaleCall, addParameter, func(line, name string) bool { return strings.Contains(line, name+"(") }},
}

func measureMutations(ctx context.Context, dir, truthFile string, details io.Writer) error {
	var truth struct {
		Commit    string
		Functions []victim
	}
	raw, err := os.ReadFile(truthFile)
	if err == nil {
		err = json.Unmarshal(raw, &truth)
	}
	if err != nil {
		return err
	}
	repo, err := replay.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	before, err := snapshot.Commit(ctx, repo.Git, truth.Commit)
	if err != nil {
		return err
	}
	for _, m := range mutations {
		var caught share
		for _, v := range truth.Functions {
			after, err := m.mutate(ctx, before, v)
			if err != nil {
				return err
			}
			if after == nil {
				continue
			}
			c, err := replay.Between(ctx, truth.Commit, before, after)
			if err != nil {
				return err
			}
			raised, err := repo.Alerts(ctx, c, []alerts.Kind{m.alert})
			if err != nil {
				return err
			}
			alerted := len(raised) > 0
			if caught.add(alerted); !alerted {
				fmt.Fprintf(details, "missed, %s: %s %s, used at %s\n", m.name, v.Name, v.Site, v.References[0])
			}
		}
		fmt.Printf("%-12s %-18s caught %s\n", filepath.Base(dir), m.name, caught)
	}
	return nil
}

// mutate gives nil if the mutation would break no line outside the function.
func (m mutation) mutate(ctx context.Context, before *snapshot.Snapshot, v victim) (*snapshot.Snapshot, error) {
	path, line := cutSite(v.Site)
	source, err := before.Text(path)
	if err != nil {
		return nil, err
	}
	language := lang.Detect(path)
	parsed, err := language.Extract(ctx, source)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(parsed.Definitions, func(def facts.Definition) bool { return def.Line == line && strings.HasSuffix(v.Name, def.Name) })
	if i < 0 {
		return nil, fmt.Errorf("%s has no definition at %s", v.Name, v.Site)
	}
	def := &parsed.Definitions[i]
	suffers := slices.ContainsFunc(v.References, func(site string) bool {
		userPath, userLine := cutSite(site)
		user, err := before.Text(userPath)
		return err == nil && (userPath != path || !def.Span.Contains(userLine)) && m.breaks(text.Lines(user)[userLine-1], def.Name)
	})
	mutated := m.apply(source, language, def)
	if !suffers || mutated == "" {
		return nil, nil
	}
	return before.Overlay(snapshot.FromMap(map[string]string{path: mutated}), []string{path}), nil
}

func cutSite(site string) (path string, line int) {
	colon := strings.LastIndexByte(site, ':')
	line, _ = strconv.Atoi(site[colon+1:])
	return site[:colon], line
}

func deleteFunction(source string, _ *parse.Language, def *facts.Definition) string {
	return strings.Join(slices.Delete(strings.SplitAfter(source, "\n"), def.Span.Start-1, def.Span.End), "")
}

// addParameter puts a required parameter first, after any receiver. It passes over functions with
// optional or variadic parameters, whose calls may still fit by count, and over overloads' and properties' parts.
func addParameter(source string, language *parse.Language, def *facts.Definition) string {
	if def.Is(facts.Property|facts.Declaration) || slices.ContainsFunc(def.Params, func(p facts.Param) bool { return p.Optional || p.Variadic }) {
		return ""
	}
	signature := source[def.Signature.From:def.Signature.To]
	_, afterName, _ := strings.Cut(signature[receiverEnd(signature):], def.Name)
	open := parametersStart(afterName)
	if open < 0 {
		return ""
	}
	at, added := def.Signature.To-len(afterName)+open+1, "extra, "
	switch language.Family {
	case "go":
		added = "extra int, "
	case "python":
		rest := strings.TrimSpace(source[at:])
		for _, receiver := range []string{"self", "cls"} {
			if strings.HasPrefix(rest, receiver+",") || strings.HasPrefix(rest, receiver+")") {
				at, added = at+strings.Index(source[at:], receiver)+len(receiver), ", extra"
			}
		}
	}
	return source[:at] + added + source[at:]
}

func receiverEnd(signature string) int {
	if strings.HasPrefix(signature, "func (") {
		return strings.IndexByte(signature, ')')
	}
	return 0
}

// parametersStart finds the first parenthesis outside type parameters, or gives -1.
func parametersStart(code string) int {
	depth := 0
	for i, c := range code {
		switch {
		case c == '<' || c == '[':
			depth++
		case c == ']' || c == '>' && !strings.HasSuffix(code[:i], "="):
			depth--
		case c == '(' && depth == 0:
			return i
		}
	}
	return -1
}
