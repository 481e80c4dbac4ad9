// Command refs scores Dossier's references against a compiler's. README.md has the method.
//
//	go run ./bench/refs [-v] REPOSITORY TRUTH.json [REPOSITORY TRUTH.json ...]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func main() {
	verbose := flag.Bool("v", false, "list each miss and false hit with its source line")
	flag.Parse()
	if flag.NArg() == 0 || flag.NArg()%2 != 0 {
		fmt.Fprintln(os.Stderr, "usage: refs [-v] REPOSITORY TRUTH.json [REPOSITORY TRUTH.json ...]")
		os.Exit(2)
	}
	faults := io.Discard
	if *verbose {
		faults = os.Stdout
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "repository\toracle\ttier\tprecision\trecall\tmean recall\tdispatch right\timports found\tunjudged")
	for pair := range slices.Chunk(flag.Args(), 2) {
		if err := measure(context.Background(), pair[0], pair[1], table, faults); err != nil {
			fmt.Fprintln(os.Stderr, "refs:", err)
			os.Exit(1)
		}
	}
	table.Flush()
}

func measure(ctx context.Context, dir, truthFile string, table, faults io.Writer) error {
	t, err := readTruth(truthFile)
	if err != nil {
		return err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	if head, err := repo.Resolve(ctx, "HEAD"); err != nil || head != t.Commit {
		return fmt.Errorf("%s is not at the commit of %s; check out %s", dir, truthFile, t.Commit)
	}
	snap, err := snapshot.Worktree(ctx, repo)
	if err != nil {
		return err
	}
	view, err := index.InMemory(ctx, snap)
	if err != nil {
		return err
	}
	resolved, all := score(t, graph.New(view), func(fault string, fn function, at site) {
		fmt.Fprintf(faults, "%-14s %s (%s)  %s  %s\n", fault, fn.Name, fn.Site, at, sourceLine(snap, at))
	})
	name := filepath.Base(dir) + "\t" + t.Oracle
	printRow(table, name+"\tresolved", resolved)
	printRow(table, name+"\t+possible", all)
	return nil
}

func score(t *truth, g *graph.Graph, report func(fault string, fn function, at site)) (resolved, all tally) {
	judged := map[string]bool{}
	for _, file := range t.Files {
		judged[file] = true
	}
	for _, fn := range t.Functions {
		hits, ok := ask(g, fn)
		if !ok {
			report("no-definition", fn, fn.Site)
		}
		sure := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return !h.resolved })
		wrong, unresolved := resolved.add(fn, sure, judged)
		allWrong, missed := all.add(fn, hits, judged)
		list := func(fault string, sites, except []site) {
			for _, at := range sites {
				if !slices.Contains(except, at) {
					report(fault, fn, at)
				}
			}
		}
		list("false-resolved", wrong, nil)
		list("missed", missed, nil)
		list("only-possible", unresolved, missed)
		list("false-possible", allWrong, wrong)
	}
	return resolved, all
}

func ask(g *graph.Graph, fn function) (hits []hit, ok bool) {
	symbols := g.At(fn.Site.path, fn.Site.line)
	i := slices.IndexFunc(symbols, func(s resolve.Symbol) bool { return g.Definition(s).Name == fn.Name })
	if i < 0 {
		return nil, false
	}
	for _, r := range g.References(symbols[i]) {
		hits = append(hits, hit{site{r.Path, r.Line}, r.Certainty == resolve.Resolved, r.Kind == graph.KindDispatch})
	}
	return hits, true
}

func printRow(table io.Writer, label string, t tally) {
	fmt.Fprintf(table, "%s\t%.3f (%d/%d)\t%.3f (%d/%d)\t%.3f\t%d/%d\t%d/%d\t%d\n", label,
		t.precision(), t.right, t.right+t.wrong, t.recall(), t.found, t.wanted, t.recalls/float64(t.referenced),
		t.dispatchRight, t.dispatchRight+t.dispatchWrong, t.importsFound, t.importsWanted, t.unjudged)
}

func sourceLine(snap *snapshot.Snapshot, at site) string {
	content, err := snap.Text(at.path)
	if lines := text.Lines(content); err == nil && at.line >= 1 && at.line <= len(lines) {
		return fmt.Sprintf("%.160s", strings.TrimSpace(lines[at.line-1]))
	}
	return ""
}
