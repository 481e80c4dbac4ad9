//go:build integration

package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// publish puts in a folder of site a release for this platform, whose program is a shell script.
func publish(t *testing.T, site *gittest.Repo, folder, script string) (archive string) {
	t.Helper()
	stage := t.TempDir()
	if err := os.WriteFile(stage+"/dossier", []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	packed, err := exec.CommandContext(t.Context(), "tar", "-C", stage, "-cz", "dossier").Output()
	if err != nil {
		t.Fatal(err)
	}
	name := fmt.Sprintf("dossier_v1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	site.Write(folder+"/checksums.txt", fmt.Sprintf("%x  dossier_v1.2.3_plan9_386.tar.gz\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(packed), name))
	site.Write(folder+"/"+name, string(packed))
	return folder + "/" + name
}

func TestInstallScript(t *testing.T) {
	site, home := gittest.New(t), filepath.Join(t.TempDir(), "a home")
	server := httptest.NewServer(http.FileServer(http.Dir(site.Dir)))
	defer server.Close()
	t.Setenv("DOSSIER_RELEASES", server.URL)
	t.Setenv("HOME", home)
	install := func(wantCode int, wantLog, wantProgram string, args ...string) {
		t.Helper()
		bash := exec.CommandContext(t.Context(), "bash", append([]string{"-s"}, args...)...)
		bash.Stdin = strings.NewReader(readFile(t, "../../scripts/fetch-release"))
		if _, log, code := finish(t, bash); code != wantCode || !strings.Contains(log, wantLog) {
			t.Errorf("want %q; exit code %d, and the log:\n%s", wantLog, code, log)
		}
		files, _ := filepath.Glob(home + "/.local/bin/*")
		if len(files) != 1 || !strings.Contains(readFile(t, files[0]), wantProgram) {
			t.Errorf("want only the %s program; got %q", wantProgram, files)
		}
	}
	const latest = "releases/latest/download"
	publish(t, site, latest, "echo first")
	install(0, "on your PATH", "first")
	site.Write(publish(t, site, latest, "echo second"), "another archive")
	install(1, "does not match its checksum", "first")
	publish(t, site, latest, "exit 126")
	install(4, "does not run here", "first")
	publish(t, site, latest, "echo second")
	install(1, "cannot be written", "first", home+"/.local/bin/dossier/bin")
	install(2, "FOLDER [VERSION]", "first", "--", "--help")
	install(1, "cannot be listed", "first", home+"/.local/bin", "v1")
	install(0, "", "second")
}

func TestTryRelease(t *testing.T) {
	program, err := exec.LookPath("dossier")
	if err != nil {
		t.Fatal(err)
	}
	schemas, _ := filepath.Abs(schemaFolder)
	t.Setenv("DOSSIER_TEST_SCHEMAS", schemas)
	site := gittest.New(t)
	for script, works := range map[string]bool{"exec '" + program + `' "$@"`: true, "echo nothing": false} {
		publish(t, site, "dist", script)
		if stdout, stderr, code := finish(t, exec.CommandContext(t.Context(), "../../scripts/try-release", site.Path("dist"))); (code == 0) != works {
			t.Errorf("%s: exit code %d:\n%s%s", script, code, stdout, stderr)
		}
	}
}

func TestManifests(t *testing.T) {
	dist, sums := gittest.New(t), ""
	run := func() (stderr string, code int) {
		_, stderr, code = finish(t, exec.CommandContext(t.Context(), "../../scripts/manifests", "v1.2.3", dist.Dir))
		return stderr, code
	}
	platforms := []string{"darwin_arm64", "darwin_amd64", "linux_arm64", "linux_amd64"} // in the formula's order
	for _, platform := range platforms {
		dist.Write("checksums.txt", sums)
		if log, code := run(); code != 1 || !strings.Contains(log, "no "+platform) {
			t.Errorf("without %s: exit code %d, and the log:\n%s", platform, code, log)
		}
		sums += fmt.Sprintf("%x  dossier_v1.2.3_%s.tar.gz\n", sha256.Sum256([]byte(platform)), platform)
	}
	dist.Write("checksums.txt", sums)
	if log, code := run(); code != 0 {
		t.Fatal(log)
	}
	listed := ""
	for _, download := range regexp.MustCompile(`url ".*/download/v1.2.3/(.*)"\s+sha256 "(.*)"`).FindAllStringSubmatch(readFile(t, dist.Path("dossier.rb")), -1) {
		listed += download[2] + "  " + download[1] + "\n"
	}
	if listed != sums {
		t.Errorf("the formula has\n%swant\n%s", listed, sums)
	}
	// The registry cuts no description short, and takes only an image that bears the server's name.
	entry := readFile(t, dist.Path("server.json"))
	server := gjson.Parse(entry)
	label := `io.modelcontextprotocol.server.name="` + server.Get("name").Str + `"`
	if !gjson.Valid(entry) || len(server.Get("description").Str) > 100 || !strings.Contains(readFile(t, "../../packaging/Dockerfile"), label) ||
		server.Get("version").Str != "1.2.3" || !strings.HasSuffix(server.Get("packages.0.identifier").Str, ":1.2.3") {
		t.Errorf("server.json is %s", entry)
	}
}
