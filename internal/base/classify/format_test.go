package classify

import (
	"strings"
	"testing"
)

func TestEachExtensionHasOneFormat(t *testing.T) {
	for _, format := range formats {
		for extension := range strings.FieldsSeq(format.common + " " + format.others) {
			name := extension
			if name[0] == '.' {
				name = "c" + strings.ToUpper(extension)
			}
			if got := FormatOf("a.b/" + name); got.Name != format.Name {
				t.Errorf("%s is %q, want %q", extension, got.Name, format.Name)
			}
		}
	}
	if got := FormatOf("cart.go/Makefile"); got.Name != "" || got.Kind != Other {
		t.Errorf("a file without an extension is %+v", got)
	}
}

func TestHasCommonExtension(t *testing.T) {
	for word, want := range map[string]bool{"cart.py": true, "go.mod": true, "request.url": false, "c.JSON": false, "point.y": false, "cart": false} {
		if got := HasCommonExtension(word); got != want {
			t.Errorf("%s: got %t", word, got)
		}
	}
}

func TestScriptExtension(t *testing.T) {
	for source, want := range map[string]string{
		"#!/bin/sh -e\n": ".sh", "#! /usr/bin/python3.12\r\n": ".py", "#!/usr/bin/env -S NODE_ENV=test npx tsx\n": ".ts",
		"#!/usr/bin/make -f\n": "", "# python\n": "", "\n#!/bin/sh": "", "": "",
	} {
		if got := ScriptExtension(source); got != want {
			t.Errorf("%q is %q, want %q", source, got, want)
		}
	}
}
