package chunk

import (
	"path"
	"strings"
)

// Syntax is how a kind of file writes comments and strings. It is all that
// comparing code needs, so that works in languages that are not parsed too.
type Syntax uint8

const (
	slashComments Syntax = 1 << iota // and /* */
	hashComments
	dashComments
	markupComments
	doubleQuotes // and three of them
	singleQuotes
	backQuotes
	program // names are the author's choice, and a copy may have others
)

// SyntaxOf tells a file's syntax from its name.
func SyntaxOf(file string) Syntax {
	const quotes = doubleQuotes | singleQuotes
	switch strings.ToLower(path.Ext(file)) {
	case ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return program | slashComments | quotes | backQuotes
	case ".vue", ".svelte", ".astro":
		return program | slashComments | markupComments | quotes | backQuotes
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".m", ".mm", ".cs", ".java", ".kt", ".kts", ".dart",
		".groovy", ".zig", ".sol":
		return program | slashComments | quotes
	case ".rs", ".swift", ".scala":
		return program | slashComments | doubleQuotes
	case ".php":
		return program | slashComments | hashComments | quotes
	case ".py", ".pyi", ".rb", ".rake", ".sh", ".bash", ".zsh", ".pl", ".pm", ".r", ".ex", ".exs", ".jl", ".ps1", ".nim":
		return program | hashComments | quotes
	case ".lua":
		return program | dashComments | quotes
	case ".hs", ".elm":
		return program | dashComments | doubleQuotes
	case ".sql":
		return dashComments | slashComments
	case ".css", ".scss", ".less", ".proto", ".gradle", ".jsonc", ".json5", ".jsonnet", ".libsonnet", ".s", ".y":
		return slashComments
	case ".md", ".mdx", ".markdown", ".html", ".htm", ".xml", ".csproj":
		return markupComments
	case ".rst", ".adoc", ".json":
		return 0
	}
	return hashComments
}

// IsProgram reports whether the file is in a programming language, not prose, data or settings.
func (s Syntax) IsProgram() bool { return s&program != 0 }

// IsKeyword knows the words that give code its shape in most languages.
func IsKeyword(word string) bool {
	switch word {
	case "if", "else", "elif", "elsif", "unless", "for", "foreach", "while", "do", "loop", "range", "in", "switch", "case",
		"when", "select", "default", "break", "continue", "goto", "return", "yield", "defer", "go", "try", "catch", "except",
		"rescue", "finally", "throw", "raise", "with", "await", "async", "func", "function", "def", "fn", "fun", "lambda",
		"class", "struct", "interface", "enum", "var", "let", "const", "new", "and", "or", "not", "is", "as", "instanceof",
		"typeof", "nil", "null", "None", "undefined", "true", "false", "True", "False", "then", "fi", "done", "import":
		return true
	}
	return false
}
