package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/alerts"
)

// gateKinds are those that the manual recommends for --fail-on.
var gateKinds = []alerts.Kind{alerts.Secret, alerts.DanglingReference, alerts.StaleCall}

// The sample for the gate is the latest commits, and a third as many again that delete most code among this many.
const deletionReach = 1500

// measureGate counts the merged commits that the gate would have stopped.
func measureGate(ctx context.Context, dir string, count int, total *share, details io.Writer) error {
	repo, err := replay.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	commits, err := shrinkages(dir)
	if err != nil {
		return err
	}
	count = min(count, len(commits))
	slices.SortStableFunc(commits[count:], func(a, b shrinkage) int { return cmp.Compare(b.bytes, a.bytes) })
	var stopped share
	for _, commit := range commits[:min(count+count/3, len(commits))] {
		c, err := repo.Change(ctx, commit.parent, commit.id, nil)
		if err != nil {
			return fmt.Errorf("commit %s: %w", commit.id, err)
		}
		raised, err := repo.Alerts(ctx, c, gateKinds)
		if err != nil {
			return fmt.Errorf("commit %s: %w", commit.id, err)
		}
		for _, alert := range raised {
			fmt.Fprintf(details, "%s %.9s %s %s:%d %s\n", filepath.Base(dir), commit.id, alert.Kind, alert.Path, alert.Line, alert.Message)
		}
		stopped.add(len(raised) > 0)
		total.add(len(raised) > 0)
	}
	fmt.Printf("%-14s stopped %s\n", filepath.Base(dir), stopped)
	return nil
}

// A shrinkage is a commit, with the bytes that its files of code lose. A moved file loses all.
type shrinkage struct {
	id, parent string
	bytes      int
}

// shrinkages lists the latest commits that are no merges, without those of which the clone lacks a file.
// It goes by the blobs' sizes, since counting lines would take longer than the benchmark.
func shrinkages(dir string) (commits []shrinkage, err error) {
	log, err := measure.Git(dir, "log", "--no-merges", "--min-parents=1", "--format=%x00%H %P", "--raw", "--no-abbrev", "--no-renames", "-n", strconv.Itoa(deletionReach))
	if err != nil {
		return nil, err
	}
	var blobs strings.Builder
	for row := range strings.Lines(log) {
		if before, after, _ := blobsOf(row); before != "" {
			blobs.WriteString(before + "\n" + after + "\n")
		}
	}
	check := exec.Command("git", "-C", dir, "cat-file", "--batch-check=%(objectname) %(objectsize)")
	check.Stdin = strings.NewReader(blobs.String())
	listed, err := check.Output()
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for row := range strings.Lines(string(listed)) {
		id, size, _ := strings.Cut(strings.TrimSpace(row), " ")
		if n, err := strconv.Atoi(size); err == nil || strings.Trim(id, "0") == "" {
			sizes[id] = n
		}
	}
	for _, entry := range strings.Split(log, "\x00")[1:] {
		ids, whole := strings.Fields(entry), true
		commit := shrinkage{id: ids[0], parent: ids[1]}
		for row := range strings.Lines(entry) {
			before, after, path := blobsOf(row)
			was, hasOld := sizes[before]
			now, hasNew := sizes[after]
			if whole = whole && (before == "" || hasOld && hasNew); lang.Detect(path) != nil {
				commit.bytes += max(was-now, 0)
			}
		}
		if whole {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// blobsOf reads a row of git's raw diff. It gives nothing for any other row, or for a submodule.
func blobsOf(row string) (before, after, path string) {
	head, path, _ := strings.Cut(strings.TrimSpace(row), "\t")
	if fields := strings.Fields(head); len(fields) == 5 && fields[0] != ":160000" && fields[1] != "160000" {
		return fields[2], fields[3], path
	}
	return "", "", ""
}
