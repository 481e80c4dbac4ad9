package chunk

import "github.com/dossier/dossier/internal/base/classify"

// Syntax is how a kind of file writes comments and strings. It is all that
// comparing code needs, so that works in languages that are not parsed too.
type Syntax uint8

const (
	slashComments  = Syntax(classify.SlashComments)
	hashComments   = Syntax(classify.HashComments)
	dashComments   = Syntax(classify.DashComments)
	markupComments = Syntax(classify.MarkupComments)
	doubleQuotes   = Syntax(classify.DoubleQuotes)
	singleQuotes   = Syntax(classify.SingleQuotes)
	backQuotes     = Syntax(classify.BackQuotes)

	program Syntax = 1 << 7 // names are the author's choice, and a copy may have others
)

// SyntaxOf tells a file's syntax from its name.
func SyntaxOf(file string) Syntax {
	format := classify.FormatOf(file)
	if format.Kind == classify.Program {
		return program | Syntax(format.Marks)
	}
	return Syntax(format.Marks)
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
