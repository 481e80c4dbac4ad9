package config

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

// FuzzConfig checks that any file loads, or fails with one line that names it.
func FuzzConfig(f *testing.F) {
	f.Add("version: 1\ncontext: |\n  a\nrules:\n  critical:\n    - a: b\nexclude: *.go\nknowledge: docs/k\nsilence: {secret: true}\nbudget: 900\n")
	f.Add("a: &a [x, x]\nb: &b [*a, *a]\nrules: *b\ncontext_discovery:\n\topenspec: {enabled: no, specs: '{a,b}/**'}\n  additional: a, b\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range []string{Path, ocrPath} {
			c, err := Load(snapshot.FromMap(map[string]string{name: source}), "secret")
			if err != nil && (!strings.HasPrefix(err.Error(), name+":") || strings.Contains(err.Error(), "\n")) {
				t.Fatalf("the error is %q", err)
			}
			if err == nil && (Outside(c.Knowledge) || !snapshot.SafePath(c.Knowledge)) {
				t.Fatalf("the knowledge folder is %q", c.Knowledge)
			}
			if err == nil {
				c.Excludes("a/b.go")
			}
		}
	})
}
