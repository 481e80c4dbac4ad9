package shell

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/smacker/go-tree-sitter/bash"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: bash.GetLanguage, Gaps: gaps}

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile("(\\\\[$`])"), Text: "__"},
		{Pattern: regexp.MustCompile(`"(\(\()`), Text: "__"},
		{Pattern: regexp.MustCompile(`\[ ("\$\w+") "\$\w+" \]`), Text: "-n"},            // an operator in a variable
		{Pattern: regexp.MustCompile(`\b\d+(#)\$`), Text: "+"},                          // a base before a variable
		{Pattern: regexp.MustCompile(`(\$\{\([^(){}\n]+\))\w+(\})`), Text: "$_|"},       // zsh's flags
		{Pattern: regexp.MustCompile(`\$\{\w+((?:##?|%%?|//?)[^{}\n]*)\}`), Text: ":-"}, // patterns that are taken for syntax
		{Pattern: regexp.MustCompile(`\d?<(>)`), Text: ""},
	}
})

// batsTest is the head of a Bats test, which is read as that of a function.
var batsTest = regexp.MustCompile(`(?m)^[ \t]*@test[ \t].*\{[ \t]*(?:#.*)?$`)

const testName = "_t"

type walker struct {
	*parse.Builder
	functions map[string]bool // that the file defines
	variables map[string]bool // that it has defined so far
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	b.Source = batsTest.ReplaceAllStringFunc(b.Source, func(head string) string {
		return testName + "()" + strings.Repeat(" ", len(head)-len(testName)-3) + "{"
	})
	root, err := grammar.ParseFile(ctx, b)
	if err != nil {
		return err
	}
	w := walker{b, map[string]bool{}, map[string]bool{}}
	for n := range root.Subtree(parse.MaxSource) {
		if n.Is("function_definition") {
			w.functions[n.Field("name").Text()] = true
		}
	}
	root.Each(w.walk)
	return nil
}

func (w *walker) walk(n parse.Node) {
	switch n.Kind() {
	case "function_definition":
		w.function(n)
	case "command":
		w.command(n)
	case "declaration_command":
		w.declaration(n)
	case "variable_assignment":
		w.walk(n.Field("value"))
		if n.Parent().Is("command") { // for that command alone
			w.variable(n.Field("name"))
		} else {
			w.assign(n, n.Field("name"), facts.Variable)
		}
	case "for_statement":
		w.loopVariable(n.Field("variable").Text())
		n.Each(w.walk)
	case "c_style_for_statement":
		w.loopVariable(n.Field("initializer").Field("name").Text())
		n.Each(w.walk)
	case "expansion":
		if n.Has(":=") || n.Has("=") {
			w.assign(n, n.Child(0), facts.Variable)
			w.walk(n.Child(1))
		} else {
			n.Each(w.walk)
		}
	case "unset_command":
		w.functionsOr(n, w.walk)
	case "variable_name":
		w.variable(n)
	case "word":
		if inArithmetic(n) {
			w.read(strings.Trim(n.Text(), "+-"), n.Line())
		}
	default:
		n.Each(w.walk)
	}
}

func inArithmetic(n parse.Node) bool {
	for n = n.Parent(); n.Is("binary_expression", "unary_expression", "postfix_expression", "parenthesized_expression", "ternary_expression"); {
		n = n.Parent()
	}
	return n.Has("((") || n.Has("$((")
}

// function defines one for the whole script, wherever it is written.
func (w *walker) function(n parse.Node) {
	d := n.Outline(facts.Function, n.Field("name"), n.Field("body"))
	if d.Name == testName {
		d.Name, d.Kind = "test", facts.TestCase
	}
	d.Exported, d.Params = true, []facts.Param{{Variadic: true}}
	w.InFunction(w.defineGlobal(d), func() { n.Each(w.walk) })
}

func (w *walker) defineGlobal(d facts.Definition) (index int) {
	inner := w.Scope
	w.Scope = &parse.Scope{Kind: parse.FileScope}
	w.InDefinition(-1, func() { index = w.Define(d) })
	w.Scope = inner
	return index
}

// declaration walks local, declare, export and readonly.
func (w *walker) declaration(n parse.Node) {
	keyword, options := n.FirstToken().Kind(), optionsOf(n)
	isLocal := keyword == "local" || w.InLocalScope() && (keyword == "declare" || keyword == "typeset") && !strings.Contains(options, "g")
	kind := facts.Variable
	if keyword == "readonly" || strings.Contains(options, "r") {
		kind = facts.Constant
	}
	w.functionsOr(n, func(part parse.Node) {
		switch name := part.Field("name").Or(part); {
		case !part.Is("variable_assignment", "variable_name"):
			w.walk(part)
		case isLocal:
			w.walk(part.Field("value"))
			w.Declare(name.Text(), 0)
		case part == name && (keyword == "export" || strings.Contains(options, "p")):
			w.variable(name)
		default:
			w.walk(part.Field("value"))
			w.assign(n, name, kind)
		}
	})
}

// optionsOf joins the letters of a builtin's options.
func optionsOf(n parse.Node) (letters string) {
	for word := range n.OfKind("word") {
		if rest, ok := strings.CutPrefix(word.Text(), "-"); ok {
			letters += rest
		}
	}
	return letters
}

// functionsOr takes the names after a builtin as functions if it has the option -f, and otherwise visits them.
func (w *walker) functionsOr(n parse.Node, visit func(parse.Node)) {
	if !strings.ContainsAny(optionsOf(n), "fF") {
		n.Each(visit)
		return
	}
	for name := range n.Children() {
		if !name.Is("word", "variable_name") {
			w.walk(name)
		} else if isCommandName(name.Text()) {
			w.Refer(name.Text(), name.Line(), w.callee(name.Text()))
		}
	}
}

// loopVariable keeps a loop's counter from being a definition that other scripts could mean.
func (w *walker) loopVariable(name string) {
	if !w.variables[name] {
		w.Declare(name, 0)
	}
}

// assign walks a write. A file's first defines the variable, and also refers to any that other scripts define.
func (w *walker) assign(statement, name parse.Node, kind facts.Kind) {
	if name.Is("subscript") {
		w.walk(name.Field("index"))
		name = name.Field("name")
	}
	text := name.Text()
	if w.variables[text] || w.IsLocal(text) || !parse.IsIdentifier(text) || shellVariables[text] {
		w.variable(name)
		return
	}
	d := statement.Outline(kind, name, name.Next())
	d.Exported, w.variables[text] = true, true
	d.FlagIf(w.InLocalScope(), facts.Assigned)
	w.Refer(text, name.Line(), w.Add(facts.Expr{Op: facts.OpName, Name: text, N: int32(w.defineGlobal(d))}))
}

// shellVariables are set by scripts without being theirs.
var shellVariables = map[string]bool{"IFS": true, "PATH": true, "OPTIND": true, "LC_ALL": true, "LANG": true, "COMPREPLY": true, "_": true}

func (w *walker) variable(name parse.Node) { w.read(name.Text(), name.Line()) }

func (w *walker) read(name string, line int) {
	if parse.IsIdentifier(name) && !strings.Contains(name, "$") {
		w.Use(name, line)
	}
}
