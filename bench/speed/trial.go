package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
)

// A result is what one tool took on one repository.
type result struct {
	tool
	colds, warms, agains []measure.Sample
	indexMB              float64
	err                  error
}

// A trial is a scratch checkout and the place to edit in it.
type trial struct {
	checkout, home, file string
	lines                []string
	line                 int
}

func newTrial(scratch, repo, place string) (*trial, error) {
	dir, err := os.MkdirTemp(scratch, "trial")
	if err != nil {
		return nil, err
	}
	file, number, _ := strings.Cut(place, ":")
	t := &trial{checkout: filepath.Join(dir, "checkout"), home: filepath.Join(dir, "home"), file: file}
	if err := errors.Join(os.Mkdir(t.home, 0o755), measure.Clone(repo, t.checkout)); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(filepath.Join(t.checkout, file))
	if err != nil {
		return nil, err
	}
	t.lines = strings.SplitAfter(string(content), "\n")
	if t.line, err = strconv.Atoi(number); err != nil || t.line < 1 || t.line >= len(t.lines) {
		return nil, fmt.Errorf("%s names no line of the file", place)
	}
	return t, nil
}

// measure adds a cold sample and one after each of two edits, and leaves the checkout as it was.
func (t *trial) measure(r *result, run int) (err error) {
	defer func() {
		for _, path := range t.indexOf(r.tool) {
			err = errors.Join(err, os.RemoveAll(path))
		}
		_, cleanErr := measure.Git(t.checkout, "clean", "-fdxq")
		err = errors.Join(err, cleanErr, t.write(t.lines))
	}()
	cold, err := t.time(r.env, r.cold)
	if err != nil {
		return err
	}
	if r.indexMB, err = sizeMB(t.indexOf(r.tool)); err != nil {
		return err
	}
	next := t.lines[t.line]
	indent := next[:len(next)-len(strings.TrimLeft(next, " \t"))]
	for i, samples := range []*[]measure.Sample{&r.warms, &r.agains} {
		if err := t.write(slices.Insert(slices.Clone(t.lines), t.line, fmt.Sprintf("%sprint(%d);\n", indent, 2*run+i))); err != nil {
			return err
		}
		warm, err := t.time(r.env, r.warm)
		if err != nil {
			return err
		}
		*samples = append(*samples, warm)
	}
	r.colds = append(r.colds, cold)
	return nil
}

func (t *trial) write(lines []string) error {
	return os.WriteFile(filepath.Join(t.checkout, t.file), []byte(strings.Join(lines, "")), 0o644)
}

func (t *trial) time(env []string, commands [][]string) (total measure.Sample, err error) {
	env = append([]string{"HOME=" + t.home, "XDG_CACHE_HOME=" + t.home, "XDG_CONFIG_HOME=" + t.home, "DO_NOT_TRACK=1"}, env...)
	for _, command := range commands {
		sample, _, err := measure.Run(t.checkout, env, command[0], command[1:]...)
		if err != nil {
			return total, err
		}
		total = measure.Sample{Wall: total.Wall + sample.Wall, CPU: total.CPU + sample.CPU, PeakMB: max(total.PeakMB, sample.PeakMB)}
	}
	return total, nil
}

func (t *trial) indexOf(of tool) []string {
	paths, _ := filepath.Glob(filepath.Join(t.checkout, of.index)) // the patterns are ours
	return paths
}

func sizeMB(paths []string) (megabytes float64, err error) {
	for _, path := range paths {
		err = errors.Join(err, filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().IsRegular() {
				megabytes += float64(info.Size()) / 1e6
			}
			return err
		}))
	}
	return megabytes, err
}
