package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStoredData runs testdata/stored, whose scripts hold what earlier releases wrote, byte for byte. Users have
// such files, so these are never edited or regenerated: a new format gets new scripts. They have three more commands:
//
//	holds FOLDER         check that stdout, a JSON answer, has every field of each finding stored in FOLDER
//	extends FILE OLD     check that FILE is OLD and then more
//	stat FILE MODE TIME  check a file's permissions and date
func TestStoredData(t *testing.T) {
	commands := maps.Clone(scriptCommands)
	commands["holds"], commands["extends"], commands["stat"] = holds, extends, stat
	testscript.Run(t, testscript.Params{Dir: "testdata/stored", Setup: isolate, Cmds: commands})
}

func holds(ts *testscript.TestScript, _ bool, args []string) {
	var answer struct{ Findings []map[string]any }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &answer))
	files, _ := filepath.Glob(filepath.Join(ts.MkAbs(args[0]), "*.json"))
	if len(files) == 0 {
		ts.Fatalf("%s has no findings", args[0])
	}
	for _, file := range files {
		var stored map[string]any
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(file)), &stored))
		delete(stored, "format") // of the file, not of the finding
		if !slices.ContainsFunc(answer.Findings, func(shown map[string]any) bool { return covers(shown, stored) }) {
			ts.Fatalf("no finding has all that %s says", filepath.Base(file))
		}
	}
}

// covers reports whether two JSON values are equal, but for fields that got has gained.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if !covers(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, covers)
	}
	return got == want
}

func extends(ts *testscript.TestScript, _ bool, args []string) {
	if more, ok := strings.CutPrefix(ts.ReadFile(args[0]), ts.ReadFile(args[1])); !ok || more == "" {
		ts.Fatalf("%s is not %s and then more", args[0], args[1])
	}
}

func stat(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	mode, modified := fmt.Sprintf("%o", info.Mode().Perm()), info.ModTime().UTC().Format(time.RFC3339)
	if mode != args[1] && runtime.GOOS != "windows" || modified != args[2] {
		ts.Fatalf("%s has mode %s and date %s", args[0], mode, modified)
	}
}
