package graph

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/resolve"
)

func TestDeepNativeSourceEnds(t *testing.T) {
	const n, mostAsked = 1200, 20
	for name, sources := range map[string][]string{
		"a.cc": {
			"int f() " + strings.Repeat("{", n), "int x = " + strings.Repeat("(", n), strings.Repeat("a<", n), strings.Repeat("namespace a {\n", n),
			"void f() {" + strings.Repeat("if (a)\n", n) + "}", "void f() {" + strings.Repeat("new\n", n) + "}", strings.Repeat("#if A\n(\n#else\n", n),
			"namespace " + strings.Repeat("a::\n", n) + "a {}", "int " + strings.Repeat("f(),\n", n), "struct A : B {}; struct B : A { int f() { g(); } };",
			"typedef A B; typedef B A; A a; int f() { a.b(); }",
		},
		"a.rb":  {"class A < B; def f = g; end\nclass B < A; include A; extend B; X; end\nB.f", "x = " + strings.Repeat("[\n", n) + strings.Repeat("]\n", n)},
		"a.php": {"<?php class A extends B { function f() { $this->g(); } } class B extends A {}"},
	} {
		for _, source := range sources {
			g := graphOf(t, map[string]string{name: source})
			f := g.resolver.Files.File(name)
			if f == nil {
				t.Fatalf("no facts of %.40q", source)
			}
			for i := range min(len(f.Definitions), mostAsked) {
				g.References(resolve.Symbol{Path: name, Index: i})
			}
			for i := range min(len(f.References), mostAsked) {
				g.Unbound(name, i)
			}
		}
	}
}
