package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
)

// scoreRepo masks each tracked text file of up to 1 MiB.
func scoreRepo(repo string, list bool) error {
	tracked, err := exec.Command("git", "-C", repo, "ls-files", "-z").Output()
	if err != nil {
		return fmt.Errorf("list the files of %s: %w", repo, err)
	}
	var lines, masked, size int
	var spent time.Duration
	for path := range strings.SplitSeq(string(tracked), "\x00") {
		data, err := os.ReadFile(filepath.Join(repo, path))
		text := string(data)
		if err != nil || len(text) > 1<<20 || strings.Contains(text, "\x00") {
			continue
		}
		start := time.Now()
		shown := secrets.Mask(path, text)
		spent += time.Since(start)
		lines, size = lines+strings.Count(text, "\n"), size+len(text)
		after := strings.Split(shown, "\n")
		for i, line := range strings.Split(text, "\n") {
			if line == after[i] {
				continue
			}
			masked++
			if list {
				fmt.Printf("%s:%d:\t%.200s\t%.200s\n", path, i+1, strings.TrimSpace(line), strings.TrimSpace(after[i]))
			}
		}
	}
	fmt.Printf("%s: %d of %d lines are masked, at %.0f MB/s\n", filepath.Base(repo), masked, lines, float64(size)/1e6/spent.Seconds())
	return nil
}
