package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A repository is an application at one commit, with the ways to break it.
type repository struct {
	Name, Commit string
	Breakages    []breakage
}

// A breakage is one mistaken edit. Unless it has Content or Rename, it replaces the first Old on Line by New.
type breakage struct {
	Kind, Path string
	Line       int
	Old, New   string
	Delete     bool    // the line goes instead
	Rename     string  // the file moves here
	Content    string  // the file is new
	Typo       bool    // the edit is a use that names nothing, and Other is what it meant
	Other      []place // the other end; any one counts
}

// A place is a line at the pinned commit, written "path:line".
type place struct {
	path string
	line int
}

func (p *place) UnmarshalText(text []byte) error {
	path, number, _ := strings.Cut(string(text), ":")
	line, err := strconv.Atoi(number)
	if err != nil {
		return fmt.Errorf("%q is not path:line", text)
	}
	*p = place{path, line}
	return nil
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.path, p.line) }

func load(file string) ([]repository, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var data struct{ Repositories []repository }
	err = json.Unmarshal(raw, &data)
	return data.Repositories, err
}

func (b breakage) String() string {
	switch {
	case b.Content != "":
		return fmt.Sprintf("%s added: %q", b.Path, b.Content)
	case b.Rename != "":
		return fmt.Sprintf("%s renamed to %s", b.Path, b.Rename)
	case b.Delete:
		return fmt.Sprintf("%s:%d deleted, with %q", b.Path, b.Line, b.Old)
	}
	return fmt.Sprintf("%s:%d %q to %q", b.Path, b.Line, b.Old, b.New)
}

// apply gives the files with the edit made.
func (b breakage) apply(before *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	with := func(path, content string) *snapshot.Snapshot {
		return before.Overlay(snapshot.FromMap(map[string]string{path: content}), []string{b.Path, path})
	}
	if b.Content != "" {
		if _, exists := before.Lookup(b.Path); exists {
			return nil, errors.New("the file exists already")
		}
		return with(b.Path, b.Content+"\n"), nil
	}
	source, err := before.Text(b.Path)
	if err != nil {
		return nil, err
	}
	if b.Rename != "" {
		return with(b.Rename, source), nil
	}
	lines := strings.SplitAfter(source, "\n")
	if b.Old == "" || b.Line < 1 || b.Line > len(lines) || !strings.Contains(lines[b.Line-1], b.Old) {
		return nil, fmt.Errorf("%q is not on that line", b.Old)
	}
	if b.Delete {
		lines[b.Line-1] = ""
	} else {
		lines[b.Line-1] = strings.Replace(lines[b.Line-1], b.Old, b.New, 1)
	}
	return with(b.Path, strings.Join(lines, "")), nil
}

// moved is where a place stands after the edit.
func (b breakage) moved(p place) place {
	switch {
	case p.path != b.Path:
	case b.Rename != "":
		p.path = b.Rename
	case p.line > b.Line && b.Delete:
		p.line--
	case p.line > b.Line:
		p.line += strings.Count(b.New, "\n")
	}
	return p
}
