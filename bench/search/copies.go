package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
)

// copies disguises random functions, and counts how often similar code, with its defaults, gives the original.
func copies(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("copies", flag.ExitOnError)
	count := flags.Int("n", 200, "functions from each repository")
	leastLines := flags.Int("lines", 8, "the least lines of code in a function")
	verbose := flags.Bool("v", false, "print each copy whose original is missed")
	_ = flags.Parse(args) // it exits on an error

	var tried int
	var found [2]int
	fmt.Printf("%-12s %9s %12s %12s\n", "repository", "functions", "own names", "every name")
	for _, dir := range flags.Args() {
		err := withView(ctx, dir, "HEAD", func(view *index.View) error {
			random := rand.New(rand.NewPCG(1, 2))
			originals := pickFunctions(view, random, *count, *leastLines)
			var here [2]int
			for _, original := range originals {
				for mode, everyName := range []bool{false, true} {
					disguised := editTwo(rename(original.Text, everyName, random), random)
					hit, err := findsOriginal(ctx, view, original, disguised)
					if err != nil {
						return err
					}
					if hit {
						here[mode]++
					} else if *verbose {
						fmt.Printf("missed %s:%d\n%s\n", original.Path, original.Span.Start, disguised)
					}
				}
			}
			printShares(filepath.Base(dir), len(originals), here)
			tried, found = tried+len(originals), [2]int{found[0] + here[0], found[1] + here[1]}
			return nil
		})
		if err != nil {
			return err
		}
	}
	printShares("all", tried, found)
	return nil
}

func printShares(name string, tried int, found [2]int) {
	fmt.Printf("%-12s %9d %12.3f %12.3f\n", name, tried, float64(found[0])/float64(tried), float64(found[1])/float64(tried))
}

func findsOriginal(ctx context.Context, view *index.View, original search.Snippet, disguised string) (bool, error) {
	snippet := search.Snippet{
		Path: path.Join(path.Dir(original.Path), "disguised"+path.Ext(original.Path)),
		Span: facts.Span{Start: 1, End: strings.Count(disguised, "\n")},
		Text: disguised,
	}
	matches, err := search.Open(view, nil).Similar(ctx, []search.Snippet{snippet}, search.SimilarOptions{})
	return slices.ContainsFunc(matches, func(m search.Match) bool {
		return m.Path == original.Path && m.Span.Start <= original.Span.End && original.Span.Start <= m.Span.End
	}), err
}

// pickFunctions draws from the production code's functions that have two statements to edit.
func pickFunctions(view *index.View, random *rand.Rand, count, leastLines int) (functions []search.Snippet) {
	for _, file := range view.Files() {
		parsed := view.Facts(file.Path)
		if parsed == nil || file.Generated || classify.Test(file.Path) {
			continue
		}
		content, _ := view.Snapshot().Text(file.Path) // an unreadable file has no functions to draw
		source := chunk.NewSource(content)
		for _, d := range parsed.Definitions {
			inTests := d.Parent >= 0 && strings.HasPrefix(parsed.Definitions[d.Parent].Name, "test")
			if !d.Kind.Callable() || inTests {
				continue
			}
			if code := codeLines(source.Slice(d.Span)); len(code) >= leastLines && len(statements(code)) >= 2 {
				functions = append(functions, search.Snippet{Path: file.Path, Span: d.Span, Text: strings.Join(code, "\n")})
			}
		}
	}
	random.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
	return functions[:min(count, len(functions))]
}

var (
	comment   = regexp.MustCompile(`(?ms)^\s*r?""".*?"""|^\s*/\*.*?\*/|^\s*(//|#)[^\n]*`)
	word      = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?:\.|::|->)?\b[A-Za-z_]\w*\(?`)
	statement = regexp.MustCompile(`^\s*(return\b.*|[^=]*\w\s*[-+:]?= .*|[\w.]+\(.*)[\w)\]"';]$`)
	reserved  = strings.Fields(`and as async await break case catch class const continue def default defer do elif else elsif end
		enum except false False finally fn for foreach from fun func function go goto if impl import in instanceof interface is
		lambda let loop map match mut new nil None not null of or pass private protected pub public raise range rescue return
		select self static struct super switch then this throw true True try type typeof undefined unless val var void when while
		with yield`)
)

func codeLines(source string) []string {
	return slices.DeleteFunc(text.Lines(comment.ReplaceAllString(source, "")), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// statements lists the lines that are a whole assignment, call or return.
func statements(lines []string) (at []int) {
	for i, line := range lines {
		if i > 0 && statement.MatchString(line) && strings.Count(line, "(") == strings.Count(line, ")") {
			at = append(at, i)
		}
	}
	return at
}

// rename gives random names to the function and all else that is not a member or called, or to everything.
func rename(source string, everyName bool, random *rand.Rand) string {
	names := map[string]string{}
	firstCall := true
	return word.ReplaceAllStringFunc(source, func(match string) string {
		name := strings.Trim(match, ".:->(")
		if strings.ContainsAny(match[:1], `"'`) || slices.Contains(reserved, name) {
			return match
		}
		isMember, isCall := !strings.HasPrefix(match, name), strings.HasSuffix(match, "(")
		if !everyName && (isMember || isCall && !firstCall) {
			return match
		}
		if firstCall = firstCall && !isCall; names[name] == "" {
			names[name] = fmt.Sprintf("v%x", random.Uint32())
		}
		return strings.Replace(match, name, names[name], 1)
	})
}

// editTwo replaces, extends or deletes each of two statements.
func editTwo(source string, random *rand.Rand) string {
	lines := text.Lines(source)
	at := statements(lines)
	random.Shuffle(len(at), func(i, j int) { at[i], at[j] = at[j], at[i] })
	for n, i := range at[:min(2, len(at))] {
		indent := lines[i][:len(lines[i])-len(strings.TrimLeft(lines[i], " \t"))]
		switch random.IntN(3) {
		case 0:
			lines[i] = indent + []string{`audit.record("step", attempts + 1)`, `pending[slot] = limit * 2`}[n]
		case 1:
			lines[i] = strings.TrimSuffix(lines[i], ";") + []string{" + offset(3)", ".orElse(fallback)"}[n]
		default:
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
