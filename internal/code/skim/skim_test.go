package skim

import (
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

var testSigns = &Signs{Words: "class", Heads: "var", Verbs: "return", Kinds: "class", Around: []Around{{Before: "a", After: "("}}}

func TestNamesAreSortedIntoLists(t *testing.T) {
	const source = `class Cart
    extends Base {
  int total(Item item) { return price(item); } // class Remark
}
var left, right = Other;
`
	Read(source, chunk.SyntaxOf("a.java"), testSigns, func(f *File) {
		for list, want := range map[List]string{
			Defined:   "Cart total left right",
			Extended:  "Cart Base",
			Mentioned: "Cart Base total Item price Remark left right Other",
		} {
			hashes, _ := f.Hashes(list)
			got := slices.DeleteFunc(strings.Fields("Cart Base total Item price Remark left right Other Absent"), func(name string) bool {
				return !slices.Contains(hashes, words.Hash(name))
			})
			if strings.Join(got, " ") != want {
				t.Errorf("list %d has %v, want %s", list, got, want)
			}
		}
	})
}

func TestACopyHasThePrintsOfItsOriginal(t *testing.T) {
	prints := func(code string) []chunk.Term { return PrintsOf(code, chunk.SyntaxOf("a.go")) }
	original := prints("for i := range items {\n\tif items[i].cost > 10 {\n\t\ttotal += rate(\"net\")\n\t}\n}\n")
	if renamed := prints("for n := range rows { // each\n\n  if rows[n].size > 99 {\n    sum += f(`x`)\n  }\n}\n"); len(original) == 0 || !slices.Equal(renamed, original) {
		t.Errorf("got %v, want %v", renamed, original)
	}
	for _, other := range prints("file, err := os.Open(name)\nif err != nil {\n\treturn nil, err\n}\ndefer file.Close()\n") {
		if slices.Contains(original, other) {
			t.Error("other code shares a print")
		}
	}
}

func FuzzTermsAreThoseOfTheChunks(f *testing.F) {
	f.Add("parseURL(user-id) // $ größe \"open\n/* 2fast\n* x {\n$")
	f.Fuzz(func(t *testing.T, source string) {
		want := slices.Collect(chunk.Terms(source))
		Read(source, chunk.SyntaxOf("a.js"), testSigns, func(found *File) {
			hashes, _ := found.Hashes(Terms)
			if found.Length != len(want) || slices.ContainsFunc(want, func(term chunk.Term) bool { return !slices.Contains(hashes, uint32(term)) }) {
				t.Errorf("%d terms, want %d", found.Length, len(want))
			}
		})
	})
}

func TestABodyDefinesOnlyItsTypes(t *testing.T) {
	signs := &Signs{Words: "type", Heads: "var", Kinds: "type", Embedding: true, Bodies: "func ", Around: []Around{{Before: "\n{", After: "("}}}
	Read("func f() {\n\tvar local int\n\tcalled()\n\ttype inner interface{ method() }\n}\nvar outer int\n", chunk.SyntaxOf("a.go"), signs, func(f *File) {
		hashes, _ := f.Hashes(Defined)
		for name, want := range map[string]bool{"local": false, "called": false, "inner": true, "method": true, "outer": true} {
			if slices.Contains(hashes, words.Hash(name)) != want {
				t.Errorf("%s is defined: %v", name, !want)
			}
		}
	})
}
