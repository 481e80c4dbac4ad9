package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// A mined task is a commit that a reviewer could read, and a fix that is about one thing.
const mostFiles, mostLines, mostRanges, longestRange = 12, 400, 4, 25

const edited = "edited_by_the_fix"

// blaming finds the commit that a fix's message says it mends.
var blaming = regexp.MustCompile(`(?i)(?:regress|introduced|broke|caused by|fixes|bug in|bug from|fallout)[^.]{0,60}?\b([0-9a-f]{7,40})\b`)

// mine makes tasks of the latest fixes that name a commit. What a fix edited outside that commit's diff is the proof.
func mine(ctx context.Context, repo *replay.Repo, most int, known []task) (tasks []task, err error) {
	log, err := measure.Git(repo.Root, "log", "--no-merges", "-z", "--format=%H %B")
	for entry := range strings.SplitSeq(log, "\x00") {
		fix, message, _ := strings.Cut(entry, " ")
		named := blaming.FindStringSubmatch(message)
		if named == nil || len(tasks) == most {
			continue
		}
		blamed, err := change.Resolve(ctx, repo.Git, repo.Root, change.Request{Commit: named[1]})
		if err != nil || !isReadable(blamed) || slices.ContainsFunc(slices.Concat(known, tasks), func(t task) bool { return t.Commit == blamed.Head }) {
			continue
		}
		if mending, err := change.Resolve(ctx, repo.Git, repo.Root, change.Request{Commit: fix}); err == nil {
			if proofs := editedOutside(mending, blamed); len(proofs) > 0 && len(proofs) <= mostRanges {
				tasks = append(tasks, task{blamed.Head, proofs})
			}
		}
	}
	return tasks, err
}

func isCode(path string) bool {
	return lang.Detect(path) != nil && impact.RoleWeight(path) == 1 && !classify.Vendored(path)
}

func isReadable(c *change.Change) bool {
	lines := 0
	for _, file := range c.Files {
		for _, hunk := range file.Hunks {
			lines += len(hunk.Lines)
		}
	}
	return len(c.Files) <= mostFiles && lines <= mostLines && slices.ContainsFunc(c.Files, func(f change.File) bool { return isCode(f.Path) })
}

// editedOutside finds the fix's hunks, by their text, as they stood at the blamed commit.
func editedOutside(fix, blamed *change.Change) (proofs []proof) {
	for _, file := range fix.Files {
		source, err := blamed.New.Text(file.OldPath)
		if err != nil || !isCode(file.OldPath) {
			continue
		}
		for _, hunk := range file.Hunks {
			lines := editedLines(hunk)
			code := "\n" + strings.Join(lines, "\n") + "\n"
			before, _, _ := strings.Cut(source, code)
			p := proof{Path: file.OldPath, From: len(text.Lines(before+"\n")) + 1, Relation: edited}
			p.To = p.From + len(lines) - 1
			if strings.Count(source, code) == 1 && len(lines) <= longestRange && len(impact.CodeLines(code, 1)) > 1 && !isImports(code) && !shows(blamed, p) {
				proofs = append(proofs, p)
			}
		}
	}
	return proofs
}

var isImports = regexp.MustCompile(`(?m)^\s*(?:import|from|use|require|#\s*include)\b|^\s*"[\w./-]+"$`).MatchString

// editedLines is the old side of a hunk, with two lines of context.
func editedLines(hunk change.Hunk) (lines []string) {
	isEdit := func(l change.Line) bool { return l.Op != change.Keep }
	for i, line := range hunk.Lines {
		if line.Op != change.Add && slices.ContainsFunc(hunk.Lines[:min(i+3, len(hunk.Lines))], isEdit) && slices.ContainsFunc(hunk.Lines[max(i-2, 0):], isEdit) {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

func shows(c *change.Change, p proof) bool {
	return slices.ContainsFunc(c.Files, func(file change.File) bool {
		return file.Path == p.Path && slices.ContainsFunc(file.Hunks, func(h change.Hunk) bool { return h.NewStart <= p.To && p.From < h.NewStart+h.NewLines })
	})
}
