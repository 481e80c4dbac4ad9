package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
)

// Commit is what a log says of one commit. At the edge of a shallow clone it has no parents.
type Commit struct {
	ID      string
	Parents []string
	Time    int64 // when it was committed, in Unix seconds
	Author  string
	Subject string
}

// Log lists the commits that lead to tips, which are ids, newest first. A
// limit of 0 gives all; with another, the parents of those listed come too.
func (r *Repo) Log(ctx context.Context, tips []string, limit int) ([]Commit, error) {
	args := []string{"rev-list", "--stdin", "--encoding=UTF-8", "--format=%x00%H %P%x00%ct%x00%an%x00%s%x00"}
	if limit > 0 {
		args = append(args, "--boundary", "--max-count="+strconv.Itoa(limit))
	}
	out, err := r.runWithInput(ctx, strings.Join(tips, "\n")+"\n", args...)
	return parseLog(out), err
}

func parseLog(out string) (commits []Commit) {
	for fields := splitNUL(out); len(fields) >= 5; fields = fields[5:] {
		ids := strings.Fields(fields[1])
		if len(ids) == 0 || !isID(ids[0]) {
			break
		}
		seconds, _ := strconv.ParseInt(fields[2], 10, 64) // a malformed date counts as 1970
		commits = append(commits, Commit{ID: ids[0], Parents: ids[1:], Time: seconds, Author: fields[3], Subject: fields[4]})
	}
	return commits
}

// Delta is what a commit did to one path. OldID is empty for an added file, NewID for a deleted one.
type Delta struct {
	Path         string
	OldID, NewID string
}

// Deltas compares each commit, none of them a merge, with its parent. It reads
// no blob. It stops short, without an error, at a commit whose trees the clone lacks.
func (r *Repo) Deltas(ctx context.Context, commits []string) ([][]Delta, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := r.runWithInput(ctx, strings.Join(commits, "\n")+"\n",
		"diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none")
	if _, died := errors.AsType[*commandError](err); err != nil && !died {
		return nil, err
	}
	return parseDeltas(out, commits), nil
}

func parseDeltas(out string, commits []string) [][]Delta {
	all := make([][]Delta, 0, len(commits))
	for out != "" {
		var head, path string
		head, out, _ = strings.Cut(out, "\x00")
		if len(all) < len(commits) && head == commits[len(all)] {
			all = append(all, nil)
			continue
		}
		fields := strings.Fields(head) // two modes, two ids and a status
		if len(fields) != 5 || len(all) == 0 {
			break
		}
		path, out, _ = strings.Cut(out, "\x00")
		delta := Delta{Path: path, OldID: fields[2], NewID: fields[3]}
		switch fields[4] {
		case "A":
			delta.OldID = ""
		case "D":
			delta.NewID = ""
		}
		all[len(all)-1] = append(all[len(all)-1], delta)
	}
	return all
}

// Packs names the clone's pack files. It changes whenever a partial clone fetches something.
func (r *Repo) Packs() []string {
	return convert.Filter(r.packFiles(), func(name string) bool { return strings.HasSuffix(name, ".pack") })
}

func (r *Repo) packFiles() []string {
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack")) // there may be none
	return convert.All(entries, os.DirEntry.Name)
}

// Match is a commit whose message fits a pattern.
type Match struct {
	Commit string
	Time   int64 // when it was committed, in Unix seconds
	Text   string
}

// Grep lists, oldest first, the commits that lead to tips and whose message
// fits an extended regular expression in any letter case.
func (r *Repo) Grep(ctx context.Context, tips []string, pattern string) ([]Match, error) {
	out, err := r.runWithInput(ctx, strings.Join(tips, "\n")+"\n", "rev-list", "--stdin", "--reverse", "--encoding=UTF-8",
		"--extended-regexp", "--regexp-ignore-case", "--grep="+pattern, "--format=%x00%H%x00%ct%x00%B%x00")
	var matches []Match
	for fields := splitNUL(out); len(fields) >= 4; fields = fields[4:] {
		seconds, _ := strconv.ParseInt(fields[2], 10, 64) // a malformed date counts as 1970
		matches = append(matches, Match{Commit: fields[1], Time: seconds, Text: fields[3]})
	}
	return matches, err
}
