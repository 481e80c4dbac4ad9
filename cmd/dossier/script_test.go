package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dossier/dossier/internal/base/tokens"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dossier": mainHeldToSchemas}) }

// TestScripts runs testdata/script. Besides testscript's own commands, a script has:
//
//	commit MESSAGE           stage everything and commit it, starting a repository if need be
//	exits CODE PROGRAM ARG…  run a program that must end with that code
//	rows LIST FIELD…         replace stdout, a JSON answer, by a line of fields for each element of LIST;
//	                         LIST may be dotted ("change.files"), and "." is the answer itself
//	sub FILE OLD NEW         replace text in a file; \n in either is a line end
//	fits TOKENS              check that stdout is within a budget
//	quoted PAGE              check that stdout holds the sample of output in a page of the manual
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: isolate, Cmds: scriptCommands})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"commit": commit, "exits": exits, "rows": rows, "sub": substitute, "fits": fits, "quoted": quoted,
}

// isolate keeps the user's config, the clock and any repository above the script out of it.
func isolate(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	if runtime.GOOS == "windows" {
		env.Setenv("USERPROFILE", home)
		env.Setenv("AppData", filepath.Join(home, ".config"))
		env.Setenv("LocalAppData", filepath.Join(home, ".cache"))
	}
	schemas, err := filepath.Abs(schemaFolder)
	if err != nil {
		return err
	}
	env.Setenv("DOSSIER_TEST_SCHEMAS", schemas)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "Test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
		env.Setenv("GIT_"+role+"_DATE", "2024-01-01T00:00:00Z")
	}
	return nil
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	if ts.Exec("git", "rev-parse", "--git-dir") != nil {
		ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", strings.Join(args, " ")))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func rows(ts *testscript.TestScript, _ bool, args []string) {
	var answer any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
	dig := func(value any, path string) any {
		for _, key := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' }) {
			object, _ := value.(map[string]any)
			if value = object[key]; value == nil {
				ts.Fatalf("%s is missing or null", path)
			}
		}
		return value
	}
	list, isList := dig(answer, args[0]).([]any)
	if !isList {
		list = []any{dig(answer, args[0])}
	}
	out := ts.Stdout()
	for _, element := range list {
		var fields []any
		for _, field := range args[1:] {
			fields = append(fields, dig(element, field))
		}
		fmt.Fprintln(out, fields...)
	}
}

func substitute(ts *testscript.TestScript, _ bool, args []string) {
	before, after := strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, before) {
		ts.Fatalf("%s does not hold %q", args[0], before)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, before, after, 1)), 0o644))
}

func fits(ts *testscript.TestScript, _ bool, args []string) {
	budget, err := strconv.Atoi(args[0])
	ts.Check(err)
	if n := tokens.Count(ts.ReadFile("stdout")); n > budget || n == 0 {
		ts.Fatalf("stdout has %d tokens, want 1 to %d", n, budget)
	}
}
