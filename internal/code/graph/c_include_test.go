package graph

import (
	"testing"

	"github.com/dossier/dossier/internal/code/facts"
)

func TestGainsLibrary(t *testing.T) {
	old := graphOf(t, map[string]string{"a.c": `#include "check.h"`, "check.h": "#include <zlib.h>\n#include \"own.h\"", "own.h": ""})
	for header, want := range map[string]bool{
		"#include <gtest/gtest.h>": true, "#include <zlib.h>": false, "#include <string.h>": false, `#include "own.h"`: false,
	} {
		g := graphOf(t, map[string]string{"a.c": `#include "check.h"`, "check.h": header})
		f := g.resolver.Files.File("a.c")
		if got := f.Layout.NowFromLibrary(f, &facts.Reference{}, old.resolver.Files.File("a.c"), nil); got != want {
			t.Errorf("%s: got %v", header, got)
		}
	}
}
