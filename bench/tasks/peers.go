package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/base/convert"
)

// A peer is a program on PATH that answers a task with code.
type peer struct {
	name         string
	start, again []string // the commands that index a checkout, at first and after it has moved
	ask          []string // the task follows
}

var peers = []peer{
	{name: "semble", ask: []string{"semble", "search", "--top-k", "40", "--"}},
	{name: "codegraph", start: []string{"codegraph", "init", "--yes"}, again: []string{"codegraph", "sync"}, ask: []string{"codegraph", "explore", "--"}},
}

var pathLike = regexp.MustCompile(`[\w./@+\[\]-]+\.\w+`)

// askPeers gives, for each example and peer, the sources in the order in which the peer first names them.
func askPeers(s set) (rankings []map[string][]string, err error) {
	scratch, err := os.MkdirTemp("", "tasks")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	dir, env := filepath.Join(scratch, "repo"), []string{"HOME=" + scratch, "XDG_CACHE_HOME=" + scratch, "XDG_CONFIG_HOME=" + scratch, "DO_NOT_TRACK=1"}
	if err := measure.Clone(s.dir, dir); err != nil {
		return nil, err
	}
	for i, e := range s.examples {
		if err := measure.Checkout(dir, e.Parent); err != nil {
			return nil, err
		}
		rankings = append(rankings, map[string][]string{})
		for _, p := range peers {
			var out []byte
			for _, command := range [][]string{map[bool][]string{true: p.start, false: p.again}[i == 0], append(p.ask, e.Task)} {
				if len(command) > 0 {
					if _, out, err = measure.Run(dir, env, command[0], command[1:]...); err != nil {
						return nil, fmt.Errorf("%s: %w", p.name, err)
					}
				}
			}
			// The task may name paths itself, which is no answer.
			named := pathLike.FindAllString(strings.ReplaceAll(strings.ReplaceAll(string(out), e.Task, ""), dir+"/", ""), -1)
			rankings[i][p.name] = convert.Filter(convert.Unique(named), func(path string) bool {
				_, err := os.Stat(filepath.Join(dir, path))
				return err == nil && isSource(path)
			})
		}
	}
	return rankings, nil
}
