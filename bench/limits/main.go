// Command limits gives Dossier input beyond each of its limits, with its memory
// capped, and checks that it answers or refuses in words. It needs a POSIX shell.
//
//	go run ./bench/limits [-cap MB] [-only NAME]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dossier/dossier/bench/internal/measure"
)

// A trial adds files to a small repository, and expects a command to say something.
type trial struct {
	name    string
	files   func() map[string]string
	command string
	want    string
}

func one(path string, content func() string) func() map[string]string {
	return func() map[string]string { return map[string]string{path: content()} }
}

func repeated(path, head, piece string, times int) func() map[string]string {
	return one(path, func() string { return head + strings.Repeat(piece, times) })
}

func numbered(pattern string, times int) string {
	var out strings.Builder
	for i := range times {
		fmt.Fprintf(&out, pattern, i)
	}
	return out.String()
}

func many(path, content string, times int) func() map[string]string {
	return func() map[string]string {
		files := map[string]string{}
		for i := range times {
			files[fmt.Sprintf(path, i%100, i)] = fmt.Sprintf(content, i)
		}
		return files
	}
}

var trials = []trial{
	{"a 300 MB file", repeated("dump.sql", "", "insert into t values (1);\n", 12_000_000), "context", "dump.sql"},
	{"a 7 MB source file", one("table.py", func() string { return numbered("ROW_%[1]d = compute(%[1]d, 'x')\n", 220_000) }), "context", "over 1 MiB"},
	{"a 900 KB line", repeated("bundle.js", "", "f(a,b);", 130_000), "context", "minified"},
	{"100,000 nested brackets", one("deep.ts", func() string { return "f" + strings.Repeat("(\n", 100_000) + strings.Repeat(")\n", 100_000) }), "context", "deep.ts"},
	{"a chain of 100,000 calls", repeated("chain.py", "x = (a\n", "  .b()\n", 100_000), "context", "chain.py"},
	{"every line of 200,000 rewritten", one("data.txt", func() string { return numbered("row %d, anew\n", 200_000) }), "context", "hunks shown"},
	{"20,000 new files", many("src/p%d/m%d.py", "def f%[1]d(x):\n    return g(x, %[1]d)\n", 20_000), "context", "hunks shown"},
	{"5,000 rule files", many(".cursor/rules/d%d/r%d.mdc", "---\nalwaysApply: true\n---\nRule number %d.\n", 5000), "context app.py", "Cut for the budget"},
	{"a 20 MB rule file", repeated("AGENTS.md", "", "- Keep it short.\n", 1_200_000), "standards", "AGENTS.md"},
	{"a YAML alias bomb", one(".dossier/config.yaml", aliasBomb), "context", "config.yaml"},
	{"a 100 MB patch", repeated("../big.patch", "", "+line\n", 17_000_000), "context --diff ../big.patch", "over 64 MiB"},
	{"a 60 MB patch", repeated("../big.patch", "--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1,1000000 @@\n", "+"+strings.Repeat("word ", 12)+"\n", 1_000_000), "context --diff ../big.patch", "new.txt"},
	{"a 60 MB description", repeated("../intent.md", "", "Please review.\n", 4_000_000), "context app.py --intent @../intent.md", "over 1 MiB"},
	{"100 MB of comments", repeated("../comments.json", "[", `{"path":"app.py"},`, 6_000_000), "verify ../comments.json", "over 64 MiB"},
	{"a 100 MB document", repeated("../report.md", "", "It fails.\n", 10_000_000), "discover --dry-run ../report.md", "over 64 MiB"},
	{"a 20 MB summary", repeated("FIX_SUMMARY.md", "", "We chose it.\n", 1_600_000), "harvest --dry-run FIX_SUMMARY.md", "1 MiB"},
}

func aliasBomb() string {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return bomb + "rules: *a11\n"
}

func main() {
	capMB := flag.Int("cap", 1024, "the most memory that Dossier may have, in `MB`")
	only := flag.String("only", "", "run the trials whose name holds this")
	flag.Parse()
	if err := run(*capMB, *only); err != nil {
		log.Fatal(err)
	}
}

func run(capMB int, only string) (failures error) {
	scratch, binary, err := measure.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, t := range trials {
		if strings.Contains(t.name, only) {
			sample, err := t.run(binary, filepath.Join(scratch, "trial"), capMB)
			if fmt.Printf("%6.2f s wall  %6.2f s CPU  %s\n", sample.Wall.Seconds(), sample.CPU.Seconds(), t.name); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", t.name, err))
			}
		}
	}
	return failures
}

func (t trial) run(binary, dir string, capMB int) (measure.Sample, error) {
	defer os.RemoveAll(dir)
	repo := filepath.Join(dir, "repo")
	err := measure.Write(repo, map[string]string{"app.py": "def main():\n    pass\n", "data.txt": numbered("row %d\n", 200_000)})
	if err == nil {
		_, _, err = measure.Run(repo, nil, "sh", "-c", "git init -q -b main && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start")
	}
	if err := errors.Join(err, measure.Write(repo, t.files())); err != nil {
		return measure.Sample{}, err
	}
	script := fmt.Sprintf(`ulimit -d %d; "$0" %s 2>&1; echo "exit $?"`, capMB<<10, t.command)
	sample, out, err := measure.Run(repo, []string{"HOME=" + dir}, "sh", "-c", script, binary)
	said := string(out)
	if err == nil && (!strings.Contains(said, t.want) || strings.Contains(said, "goroutine ") || !regexp.MustCompile(`exit [0-3]\n$`).MatchString(said)) {
		err = fmt.Errorf("want %q, got %.600q", t.want, said)
	}
	return sample, err
}
