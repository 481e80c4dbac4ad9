package main

import (
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/mod/zip"
)

// One name that Windows reserves, such as nul.go, stops a checkout there and "go install" everywhere.
func TestModuleCanBePacked(t *testing.T) {
	if _, err := zip.CheckDir("../.."); err != nil {
		t.Error(err)
	}
}

// pre-commit builds the hook with "go install ./...".
func TestModuleInstallsOnlyTheCommand(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "-C", "../..", "list", "-find", "-f", `{{if eq .Name "main"}}{{.ImportPath}}{{end}}`, "./...").Output()
	if programs := strings.Fields(string(out)); err != nil || len(programs) != 1 || !strings.HasSuffix(programs[0], "/cmd/dossier") {
		t.Errorf("it installs %q, %v", programs, err)
	}
}
