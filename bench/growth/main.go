// Command growth runs Dossier on changes of many shapes, each at one size and at ten times that,
// and prints how much more processor time and memory the larger takes. It needs a POSIX shell.
//
//	go run ./bench/growth [-only NAME] [-runs N] [-binary FILE] [-keep DIR]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dossier/dossier/bench/internal/measure"
)

const (
	factor = 10
	bound  = 12 // times the time and the memory
)

// A command is a line for the shell, in which $0 is Dossier.
type command struct{ name, line string }

var (
	onChanges = []command{
		{"context", `"$0" context --base HEAD`},
		{"split", `"$0" context --base HEAD --split --budget 8000`},
		{"review", `"$0" review --base HEAD --dry-run`},
		// The pipe holds the server's input open until it has answered.
		{"mcp", `mkfifo ../open; cat ../session.jsonl ../open | "$0" mcp | { head -n 2; : >../open; rm ../open; } | grep 'Snapshot, for verify'`},
	}
	onComments = []command{{"verify", `"$0" verify --base HEAD --format json ../comments.json`}}
)

const session = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"growth","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"context","arguments":{"base":"HEAD"}}}
`

var (
	only   = flag.String("only", "", "run the rows whose \"shape: command\" matches this `pattern`")
	runs   = flag.Int("runs", 3, "take the median of this many warm runs")
	binary = flag.String("binary", "", "measure this `program`, and build none")
	keep   = flag.String("keep", "", "make the repositories in this `folder`, and leave them for a profiler")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (failures error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "dossier-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *binary == "" {
		if *binary, err = measure.Build(scratch); err != nil {
			return err
		}
	}
	for _, s := range shapes {
		commands := onChanges
		if s.comment != "" {
			commands = onComments
		}
		commands = slices.DeleteFunc(slices.Clone(commands), func(c command) bool { return !wanted.MatchString(s.name + ": " + c.name) })
		if len(commands) > 0 {
			failures = errors.Join(failures, s.compare(filepath.Join(cmp.Or(*keep, scratch), s.name), commands))
		}
	}
	return failures
}

func (s shape) compare(dir string, commands []command) (failures error) {
	smallDir, largeDir := filepath.Join(dir, "small"), filepath.Join(dir, "large")
	if err := errors.Join(s.create(smallDir, s.size), s.create(largeDir, factor*s.size)); err != nil {
		return err
	}
	for _, c := range commands {
		small, smallErr := c.sample(smallDir, *runs)
		large, largeErr := c.sample(largeDir, *runs)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return err
		}
		time, memory := large.CPU.Seconds()/small.CPU.Seconds(), large.PeakMB/small.PeakMB
		fmt.Printf("%-28s %-8s %6.2f to %6.2f s CPU %5.1f×   %4.0f to %4.0f MB %4.1f×\n",
			s.name, c.name, small.CPU.Seconds(), large.CPU.Seconds(), time, small.PeakMB, large.PeakMB, memory)
		if time > bound || memory > bound {
			failures = errors.Join(failures, fmt.Errorf("%s: %s grows more than %d times", s.name, c.name, bound))
		}
	}
	return failures
}

// create leaves the change uncommitted in dir/repo, with a warm cache: parsing is linear, and would hide what is not.
func (s shape) create(dir string, size int) error {
	repo := filepath.Join(dir, "repo")
	err := errors.Join(os.RemoveAll(dir), measure.Write(repo, s.side(size, false)))
	if err == nil {
		_, _, err = measure.Run(repo, nil, "sh", "-c", "git init -q -b main && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start && rm -r ./*")
	}
	err = errors.Join(err, measure.Write(repo, s.side(size, true)), measure.Write(dir, map[string]string{"comments.json": s.comments(size), "session.jsonl": session}))
	if err == nil {
		_, err = onChanges[0].sample(dir, 1)
	}
	return err
}

func (c command) sample(dir string, runs int) (measure.Sample, error) {
	samples := make([]measure.Sample, runs)
	for i := range samples {
		var err error
		if samples[i], _, err = measure.Run(filepath.Join(dir, "repo"), []string{"HOME=" + dir, "DOSSIER_EMBED_MODEL=off"}, "sh", "-c", c.line+" >../out", *binary); err != nil {
			return measure.Sample{}, err
		}
	}
	return measure.Median(samples), nil
}
