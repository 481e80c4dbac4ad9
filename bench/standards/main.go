// Command standards measures what small changes get of a project's rules: how many tokens, how many
// of the sections that are labelled as applying, and whether a planted general rule is shown.
//
//	go run ./bench/standards -pad DIR OWNER/NAME=CLONE...
//
// Few repositories have 20,000 tokens of rules. So in a scratch clone each gets, as rules for every
// file, the Markdown under DIR, and then other labelled repositories' rule files until it has that many.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
)

//go:embed testdata/labels.json
var labels []byte

type repository struct {
	Repo    string
	Rules   string // the commit whose rule files were labelled
	HeldOut bool   `json:"held_out"`
	Changes []struct {
		Commit  string
		Applies []string // PATH:FROM-TO
	}
	clone string
}

type bench struct {
	binary, scratch, pad string
	plants               int
	verbose              bool
	repos                []*repository
}

func main() {
	var b bench
	flag.StringVar(&b.pad, "pad", "", "a folder of rule files to add; without it, each repository has only its own")
	flag.StringVar(&b.binary, "dossier", "", "a binary to measure, in place of this checkout's")
	flag.StringVar(&b.scratch, "keep", "", "a folder in which to keep the scratch clones, whose caches make the next run quick")
	flag.IntVar(&b.plants, "plants", 3, "how many times a rule is planted for each change")
	flag.BoolVar(&b.verbose, "v", false, "list each change and each miss")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(clones []string) (err error) {
	if err := json.Unmarshal(labels, &b.repos); err != nil {
		return err
	}
	for _, r := range b.repos {
		for _, arg := range clones {
			if dir, ok := strings.CutPrefix(arg, r.Repo+"="); ok {
				r.clone = dir
			}
		}
	}
	if b.repos = slices.DeleteFunc(b.repos, func(r *repository) bool { return r.clone == "" }); len(b.repos) == 0 {
		return errors.New("name a repository of testdata/labels.json, as OWNER/NAME=CLONE")
	}
	if b.scratch == "" {
		if b.scratch, err = os.MkdirTemp("", "standards"); err != nil {
			return err
		}
		defer os.RemoveAll(b.scratch)
	}
	if b.binary == "" {
		if b.binary, err = measure.Build(b.scratch); err != nil {
			return err
		}
	}
	totals := map[bool]*tally{false: {}, true: {}}
	for _, r := range b.repos {
		t, size, err := b.measure(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Repo, err)
		}
		fmt.Printf("%-24s %s  of %d tokens of rules\n", r.Repo, t, size)
		totals[r.HeldOut].add(t)
	}
	fmt.Printf("%-24s %s\n%-24s %s\n", "tuned on", totals[false], "held out", totals[true])
	totals[false].add(totals[true])
	fmt.Printf("%-24s %s\n", "all", totals[false])
	return nil
}

func (b *bench) measure(r *repository) (*tally, int, error) {
	dir := filepath.Join(b.scratch, strings.ReplaceAll(r.Repo, "/", "+"))
	if _, err := os.Stat(dir); err != nil {
		if _, err := measure.Git(b.scratch, "clone", "--quiet", "--shared", "--no-checkout", r.clone, dir); err != nil {
			return nil, 0, err
		}
	}
	rules, size, err := b.padded(r, dir)
	if err != nil {
		return nil, 0, err
	}
	t, random := &tally{}, rand.New(rand.NewPCG(1, uint64(len(r.Repo))))
	for _, c := range r.Changes {
		items, err := b.rulesOf(dir, c.Commit, rules)
		if err != nil {
			return nil, 0, err
		}
		t.tokens = append(t.tokens, items.tokens())
		b.log("%.9s %d tokens", c.Commit, items.tokens())
		for _, label := range c.Applies {
			kept, err := items.hold(dir, rules, label)
			if err != nil {
				return nil, 0, err
			}
			if !t.labelled.count(kept) {
				b.log("  missed %s", label)
			}
		}
		for range b.plants {
			rule, where, planted, err := b.plant(dir, c.Commit, rules, random)
			if err != nil {
				return nil, 0, err
			}
			if items, err = b.rulesOf(dir, c.Commit, planted); err != nil {
				return nil, 0, err
			}
			if !t.planted.count(strings.Contains(items.text(), rule)) {
				b.log("  missed %q at %s", rule, where)
			}
		}
	}
	return t, size, nil
}

func (b *bench) log(format string, args ...any) {
	if b.verbose {
		fmt.Printf(format+"\n", args...)
	}
}

type ratio struct{ hits, all int }

func (r *ratio) count(hit bool) bool {
	if r.all++; hit {
		r.hits++
	}
	return hit
}

type tally struct {
	tokens            []int
	labelled, planted ratio
}

func (t *tally) add(other *tally) {
	t.tokens = append(t.tokens, other.tokens...)
	t.labelled = ratio{t.labelled.hits + other.labelled.hits, t.labelled.all + other.labelled.all}
	t.planted = ratio{t.planted.hits + other.planted.hits, t.planted.all + other.planted.all}
}

func (t *tally) String() string {
	if len(t.tokens) == 0 {
		return "no changes"
	}
	sorted := slices.Sorted(slices.Values(t.tokens))
	return fmt.Sprintf("%2d changes  median %5d  most %5d  kept %3d of %3d (%.2f)  planted %3d of %3d", len(sorted), sorted[len(sorted)/2], sorted[len(sorted)-1],
		t.labelled.hits, t.labelled.all, float64(t.labelled.hits)/float64(t.labelled.all), t.planted.hits, t.planted.all)
}
