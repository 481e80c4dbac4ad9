package glob

import (
	"slices"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, test := range []struct {
		patterns string
		bare     Bare
		in, out  string
	}{
		{"*.ts", AnyDepth, "a/b.ts", "a/b.tsx"},
		{"*.ts", AtTop, "b.ts", "a/b.ts"},
		{"*", AtTop, "b.ts", "a/b.ts"},
		{"**.ts", AtTop, "a/b.ts", "a/b.js"},
		{"/Makefile", AnyDepth, "Makefile", "a/Makefile"},
		{`"src/**/*.{ts, {c,m}js}", 'x'`, AtTop, "src/a/b.mjs", "src/a/b.js"},
		{"src/api/", AtTop, "src/api/v1/a.go", "src/apis/a.go"},
		{"src/*", AtTop, "src/a.go", "src/b/a.go"},
		{`src\api\*.cs`, AtTop, "src/api/a.cs", "src/a.cs"},
		{"app/[id]/**", AtTop, "app/[id]/page.tsx", "app/x/page.tsx"},
		{"**/*.go, !**/*_test.go", AtTop, "a.go", "a_test.go"},
		{"!docs/**", AtTop, "a.go", "docs/a.md"},
	} {
		list, err := Compile(Split(test.patterns), test.bare)
		if err != nil || !list.Matches(test.in) || list.Matches(test.out) {
			t.Errorf("%s: want %s in and %s out; error %v", test.patterns, test.in, test.out, err)
		}
	}
}

func TestABadPatternCostsOnlyItself(t *testing.T) {
	for _, bad := range []string{strings.Repeat("{a,b}", 60), "{a,b", strings.Repeat("*a", 5000)} {
		if list, err := Compile([]string{bad, "*.go"}, AtTop); err == nil || !list.Matches("a.go") {
			t.Errorf("%.20s: error %v", bad, err)
		}
	}
	list, _ := Compile([]string{strings.Repeat("**/", 100) + strings.Repeat("*a", 100) + "b"}, AtTop)
	if list.Matches(strings.Repeat("a/", 50) + strings.Repeat("a", 200)) {
		t.Error("matched without the b")
	}
}

// FuzzGlob checks that any pattern ends, and that a match names a pattern that was given.
func FuzzGlob(f *testing.F) {
	f.Add(`"{a,{b,c}}/**/*.go", !a/[x-z]*`, "b/d/e.go")
	f.Fuzz(func(t *testing.T, written, path string) {
		patterns := Split(written)
		list, _ := Compile(patterns, AnyDepth)
		if pattern, ok := list.Match(path); ok && !slices.Contains(patterns, pattern) {
			t.Fatalf("%q matched, of %q", pattern, patterns)
		}
	})
}
