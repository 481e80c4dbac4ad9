package git

import (
	"bufio"
	"context"
	"path/filepath"
	"slices"
	"strconv"
)

// Holdings is the objects that a partial clone has, by the start of their ids. Nil stands for all.
type Holdings []uint64

// Holdings lists every object at once, since git takes a thousand times as long to find that one is missing.
// It is nil if the clone is not partial, or git fails.
func (r *Repo) Holdings(ctx context.Context) Holdings {
	if !slices.ContainsFunc(r.packFiles(), func(name string) bool { return filepath.Ext(name) == ".promisor" }) {
		return nil
	}
	cmd := r.command(ctx, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)", "--unordered", "--buffer")
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	var held Holdings
	for lines := bufio.NewScanner(out); lines.Scan(); {
		held = append(held, startOf(lines.Text()))
	}
	if cmd.Wait() != nil {
		return nil
	}
	slices.Sort(held)
	return held
}

// Lack reports whether the object is surely missing.
func (h Holdings) Lack(id string) bool {
	_, found := slices.BinarySearch(h, startOf(id))
	return h != nil && !found
}

func startOf(id string) uint64 {
	start, _ := strconv.ParseUint(id[:min(len(id), 16)], 16, 64)
	return start
}
