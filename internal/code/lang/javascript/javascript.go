// Package javascript takes JavaScript, TypeScript or a component that holds them (cut*.go), and gives its facts (walk*.go).
// Its dialect takes an import specifier, and gives the file that Node, TypeScript or a bundler would load (resolve*.go).
package javascript

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is JavaScript, TypeScript, and the components that hold them.
var Languages = []*parse.Language{
	language("typescript", &typescriptGrammar),
	language("tsx", &tsxGrammar),
	language("javascript", &javascriptGrammar),
	language("typescript", &typescriptGrammar).Inside("mdx", cutMDX),
	componentLanguage("astro", cutAstro),
	componentLanguage("svelte", cutSvelte),
	componentLanguage("vue", cutVue),
}

func language(name string, g *parse.Grammar) *parse.Language {
	return &parse.Language{
		Name: name, Fence: name, Family: "script", Version: 5, Signs: signs, Walk: walkWith(g),
		Conventions: parse.Conventions{
			FolderFiles: []string{"index"}, SpecialAffix: "__", OverrideWord: "override", SuperPrefix: "super.",
			WrongCallSigns: []string{"TypeError", "@ts-expect-error"},
			Builtins:       builtins, BuildFiles: []string{"package.json"},
			DynamicSigns: []string{"defineProperty", "defineProperties", "Object.assign(", "new Proxy", ".prototype[", "this["},
		},
	}
}

func componentLanguage(format string, cut func(*parse.Embedded)) *parse.Language {
	l := language("typescript", &typescriptGrammar).Inside(format, cut)
	l.Walk, l.NamedByFile = walkComponent(format), true
	return l
}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "function class interface enum type module export", Heads: "const let var namespace", Verbs: "return new await typeof case in of yield throw else as extends implements",
	Kinds: "class interface extends implements", Mixins: "as",
	Around: []skim.Around{
		{Before: "\n#$a{,;*", After: "(<:?=!;$"},
		{Before: "\n#", After: ",\n/"},
		{Before: ".)", After: "="},
		{Before: "{,", After: "},"},
		{Before: ")", After: ":(?!"},
		{Before: "a", After: ",)\n"},
	},
	Hiding: []string{"declare module"},
}
