package history

import (
	"testing"

	"github.com/dossier/dossier/internal/sys/git"
)

func TestRoutineCommits(t *testing.T) {
	for subject, want := range map[string]bool{
		"4.13.3": true, "v2.0.0-rc.1": true, "release version 3.1.3 (#5924)": true, "chore(release): publish": true, "*: cut 2.4.0": true,
		"Prepare for 1.2 release": true, "Bump version": true, "Version Packages": true,
		"Release the lock sooner": false, "Support Python 3.13": false, "Fix 1.2 seconds of delay": false, "Start the server": false,
	} {
		if got := flagsOf(git.Commit{Subject: subject}) == routine; got != want {
			t.Errorf("%q is routine: %v", subject, got)
		}
	}
	for author, want := range map[string]bool{
		"renovate[bot]": true, "Release Bot": true, "ProjectBot": true, "github-actions": true,
		"copilot-swe-agent[bot]": false, "Talbot": false, "botany": false,
	} {
		if got := flagsOf(git.Commit{Author: author}) == routine; got != want {
			t.Errorf("%q is a bot: %v", author, got)
		}
	}
}
