package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"
)

// madeUpPassword is computed, so that no file of ours holds what a scanner would report.
var madeUpPassword = fmt.Sprintf("%.12x", sha256.Sum256([]byte("made up")))

// TestGolden holds whole dossiers to testdata/golden, so that a change of judgement shows as a diff.
// An archive says what it is about, and then its sections happen in order, in a new repository on main:
//
//	-- PATH --            write a file; MADE_UP_PASSWORD in it becomes one
//	-- edit PATH --       change a file by hunks of " ", "-" and "+" lines, with "@@" between two hunks
//	-- remove PATH --     delete a file
//	-- commit SUBJECT --  commit everything; the section's text is the message's body
//	-- branch NAME --     go on in a new branch
//	-- dossier ARG… --    run it; the section's text is its whole output, which -update writes
func TestGolden(t *testing.T) {
	files, _ := filepath.Glob("testdata/golden/*.txtar")
	if len(files) == 0 {
		t.Fatal("testdata/golden has no archives")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			playGolden(t, file)
		})
	}
}

func playGolden(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	must(t, err)
	repo, asserted := newSandbox(t), false
	for i, section := range archive.Files {
		text := strings.ReplaceAll(string(section.Data), "MADE_UP_PASSWORD", madeUpPassword)
		verb, rest, _ := strings.Cut(section.Name, " ")
		switch asserted = verb == "dossier"; verb {
		case "edit":
			repo.edit(rest, text)
		case "remove":
			must(t, os.Remove(filepath.Join(repo.dir, rest)))
		case "commit":
			repo.run("git", "add", "-A")
			repo.run("git", "commit", "-q", "-m", rest+"\n\n"+text)
		case "branch":
			repo.run("git", "checkout", "-q", "-b", rest)
		case "dossier":
			got := repo.run("dossier", strings.Fields(rest)...)
			if strings.Contains(got, madeUpPassword) {
				t.Fatalf("%s shows the password", section.Name)
			}
			if archive.Files[i].Data = []byte(got); got != text && !*update {
				t.Errorf("%s has changed; if that is meant, run: go test ./cmd/dossier -run Golden -update\n%s",
					section.Name, udiff.Unified(file, "now", text, got))
			}
		default:
			repo.write(section.Name, text)
		}
	}
	if !asserted || len(archive.Comment) == 0 {
		t.Fatalf("%s must start by saying what it is about, and end with a dossier command", file)
	}
	if *update {
		must(t, os.WriteFile(file, txtar.Format(archive), 0o644))
	}
}

// sandbox is a new repository, isolated as a script's is.
type sandbox struct {
	t   *testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T) sandbox {
	t.Helper()
	env := &testscript.Env{WorkDir: t.TempDir(), Vars: []string{"PATH=" + os.Getenv("PATH")}}
	must(t, isolate(env))
	s := sandbox{t, filepath.Join(env.WorkDir, "project"), env.Vars}
	must(t, os.Mkdir(s.dir, 0o755))
	s.run("git", "init", "-q", "-b", "main", "--object-format=sha1") // dossiers show commit ids
	return s
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir, command.Env = s.dir, s.env
	return command
}

// run gives the output of a program, which must succeed.
func (s sandbox) run(program string, args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	command := s.command(program, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

func (s sandbox) write(path, text string) {
	s.t.Helper()
	path = filepath.Join(s.dir, path)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
}

// edit applies hunks that have no line numbers, so the old lines of each must stand exactly once in the file.
func (s sandbox) edit(path, hunks string) {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, path))
	must(s.t, err)
	text := "\n" + string(content) // so that a hunk matches only from the start of a line
	for hunk := range strings.SplitSeq(hunks, "\n@@\n") {
		before, after := "\n", "\n"
		for line := range strings.SplitSeq(strings.TrimSuffix(hunk, "\n"), "\n") {
			if removed, ok := strings.CutPrefix(line, "-"); ok {
				before += removed + "\n"
			} else if added, ok := strings.CutPrefix(line, "+"); ok {
				after += added + "\n"
			} else {
				kept := strings.TrimPrefix(line, " ") + "\n"
				before, after = before+kept, after+kept
			}
		}
		if n := strings.Count(text, before); n != 1 {
			s.t.Fatalf("%s holds these lines %d times, want once:%s", path, n, before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	s.write(path, text[1:])
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
