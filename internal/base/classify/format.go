package classify

import (
	"cmp"
	"path"
	"strings"
)

// Kind says what the files of a format hold.
type Kind uint8

// The kinds.
const (
	Other        Kind = iota // pages, data, queries, and all that is not in the table
	Program                  // a programming language
	Declarations             // written like code but not a program: style sheets, schemas, grammars
	Commands                 // lines for a shell, in a file that is not a program
	Settings
	Document
	Binary // or otherwise not for reading
)

// Marks is the set of ways in which a format writes comments and strings.
type Marks uint8

// The marks. Their values are part of the cache's keys.
const (
	SlashComments Marks = 1 << iota // and /* */
	HashComments
	DashComments
	MarkupComments
	DoubleQuotes // and three of them
	SingleQuotes
	BackQuotes

	quotes = DoubleQuotes | SingleQuotes
	script = SlashComments | quotes | BackQuotes
)

// Format is a language or a file format.
type Format struct {
	Name  string // a parser has the name of its format
	Base  string // the format that this one is a variant of, if any
	Kind  Kind
	Marks Marks

	common string // the extensions that tell a file's name from a member's, even in a sentence
	others string // the rest of them, and whole names
}

var unknown = Format{Marks: HashComments}

const rubyFiles = "Rakefile Gemfile Guardfile Capfile Thorfile Vagrantfile Podfile Fastfile Brewfile Dangerfile Berksfile Appraisals Steepfile"

var formats = []Format{
	{"c", "", Program, SlashComments | quotes, ".c", ""},
	{"c-header", "", Program, SlashComments | quotes, ".h", ""},
	{"clojure", "", Program, DoubleQuotes, "", ".clj"},
	{"cpp", "", Program, SlashComments | quotes, ".cc .cpp .hpp", ".cxx .c++ .hh .hxx .h++ .ipp .inl .tpp .tcc .cu .cuh .ino .cppm .ixx"},
	{"csharp", "", Program, SlashComments | quotes, ".cs", ""},
	{"dart", "", Program, SlashComments | quotes, ".dart", ""},
	{"elixir", "", Program, HashComments | quotes, ".ex .exs", ""},
	{"elm", "", Program, DashComments | DoubleQuotes, "", ".elm"},
	{"erlang", "", Program, DoubleQuotes, "", ".erl"},
	{"fsharp", "", Program, SlashComments | DoubleQuotes, "", ".fs"},
	{"go", "", Program, script, ".go", ""},
	{"groovy", "", Program, SlashComments | quotes, "", ".groovy"},
	{"haskell", "", Program, DashComments | DoubleQuotes, "", ".hs"},
	{"java", "", Program, SlashComments | quotes, ".java", ""},
	{"julia", "", Program, HashComments | quotes, "", ".jl"},
	{"kotlin", "", Program, SlashComments | quotes, ".kt .kts", ""},
	{"lua", "", Program, DashComments | quotes, ".lua", ""},
	{"nim", "", Program, HashComments | quotes, "", ".nim"},
	{"objc", "", Program, SlashComments | quotes, "", ".m .mm"},
	{"ocaml", "", Program, DoubleQuotes, "", ".ml"},
	{"perl", "", Program, HashComments | quotes, "", ".pl .pm"},
	{"php", "", Program, SlashComments | HashComments | quotes, ".php", ".phtml"},
	{"powershell", "", Program, HashComments | quotes, "", ".ps1"},
	{"python", "", Program, HashComments | quotes, ".py .pyi", ".pyw .wsgi SConstruct SConscript wscript"},
	{"r", "", Program, HashComments | quotes, "", ".r"},
	{"ruby", "", Program, HashComments | quotes, ".rb", ".rake .gemspec .ru .jbuilder .podspec .thor " + rubyFiles},
	{"rust", "", Program, SlashComments | DoubleQuotes, ".rs", ""},
	{"scala", "", Program, SlashComments | DoubleQuotes, ".scala", ".sc"},
	{"shell", "", Program, HashComments | quotes, ".sh", ".bash .zsh .ksh .bats .bashrc .bash_profile .zshrc PKGBUILD APKBUILD"},
	{"solidity", "", Program, SlashComments | quotes, "", ".sol"},
	{"swift", "", Program, SlashComments | DoubleQuotes, ".swift", ""},
	{"zig", "", Program, SlashComments | quotes, "", ".zig"},

	{"javascript", "", Program, script, ".js .mjs .cjs", ""},
	{"jsx", "javascript", Program, script, ".jsx", ""},
	{"typescript", "", Program, script, ".ts .mts", ".cts"},
	{"tsx", "typescript", Program, script, ".tsx", ""},
	{"astro", "", Program, script | MarkupComments, "", ".astro"},
	{"svelte", "", Program, script | MarkupComments, ".svelte", ""},
	{"vue", "", Program, script | MarkupComments, ".vue", ""},

	{"css", "", Declarations, SlashComments, ".css .scss", ".less"},
	{"gradle", "", Declarations, SlashComments, ".gradle", ""},
	{"graphql", "", Declarations, HashComments, "", ".graphql"},
	{"hcl", "", Declarations, HashComments, ".tf", ".hcl"},
	{"jsonnet", "", Declarations, SlashComments, "", ".jsonnet .libsonnet"},
	{"nix", "", Declarations, HashComments, "", ".nix"},
	{"protobuf", "", Declarations, SlashComments, ".proto", ""},
	{"yacc", "", Declarations, SlashComments, "", ".y"},

	{"commands", "", Commands, HashComments, "", ".fish .bat .cmd .mk .dockerfile .envrc .netrc"},

	{"ini", "", Settings, HashComments, ".ini .cfg", ".env .conf .cnf .config .properties .tfvars .npmrc .pypirc .service"},
	{"json", "", Settings, 0, ".json", ""},
	{"jsonc", "", Settings, SlashComments, "", ".jsonc .json5"},
	{"toml", "", Settings, HashComments, ".toml", ""},
	{"xml", "", Settings, MarkupComments, ".xml", ""},
	{"yaml", "", Settings, HashComments, ".yaml .yml", ""},

	{"asciidoc", "", Document, 0, "", ".adoc"},
	{"markdown", "", Document, MarkupComments, ".md", ".markdown"},
	{"mdc", "markdown", Document, MarkupComments, "", ".mdc"},
	{"mdx", "markdown", Document, MarkupComments, "", ".mdx"},
	{"rst", "", Document, 0, ".rst", ""},
	{"txt", "", Document, HashComments, ".txt", ""},

	{"assembly", "", Other, SlashComments, "", ".s"},
	{"erb", "", Other, MarkupComments, "", ".erb .rhtml"},
	{"gomod", "", Other, HashComments, ".mod", ""},
	{"html", "", Other, MarkupComments, ".html", ".htm .xhtml"},
	{"jsonl", "", Other, HashComments, "", ".jsonl .ndjson"},
	{"msbuild", "", Other, MarkupComments, "", ".csproj"},
	{"notebook", "", Other, HashComments, "", ".ipynb"},
	{"prisma", "", Other, HashComments, "", ".prisma"},
	{"razor", "", Other, MarkupComments, "", ".razor"},
	{"cshtml", "", Other, MarkupComments, "", ".cshtml"},
	{"shortcut", "", Other, HashComments, "", ".url"},
	{"sql", "", Other, DashComments | SlashComments, ".sql", ""},

	{"archive", "", Binary, 0, "", ".zip .gz .xz .jar"},
	{"compiled", "", Binary, 0, "", ".wasm .so .dll .exe .pyc .class"},
	{"font", "", Binary, 0, "", ".woff .woff2 .ttf .otf .eot"},
	{"media", "", Binary, 0, "", ".png .jpg .jpeg .gif .webp .ico .svg .mp3 .mp4"},
	{"pdf", "", Binary, 0, "", ".pdf"},
}

var byExtension = func() map[string]*Format {
	found := map[string]*Format{}
	for i, format := range formats {
		for extension := range strings.FieldsSeq(format.common + " " + format.others) {
			found[extension] = &formats[i]
		}
	}
	return found
}()

// FormatOf tells a file's format from its extension, in any case, or from a name such as Rakefile. An unknown format has no name.
func FormatOf(file string) *Format {
	return cmp.Or(byExtension[strings.ToLower(path.Ext(file))], byExtension[path.Base(file)], &unknown)
}

// Language is the format's name, or that of the format that it is a variant of.
func (f *Format) Language() string { return cmp.Or(f.Base, f.Name) }

// HasCommonExtension reports whether a dotted word is plainly a file's name, as cart.py is and request.url or c.JSON is not.
func HasCommonExtension(word string) bool {
	return strings.Contains(FormatOf(word).common+" ", path.Ext(word)+" ") && path.Ext(word) != ""
}
