package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// runners take a function's name as their first argument that is no option. Other arguments are data, which facts never hold.
var runners = []string{"trap", "run", "time", "eval", "coproc"}

var (
	commandName     = regexp.MustCompile(`^[\pL_][\pL\d_:.-]*$`)
	sourceDirective = regexp.MustCompile(`shellcheck .*\bsource=(\S+)`)
)

func isCommandName(word string) bool { return commandName.MatchString(word) }

// callee is a function, whose name is apart from those of variables.
func (w *walker) callee(name string) facts.ExprID {
	return w.Add(facts.Expr{Op: facts.OpName, Name: name, N: -1, List: []facts.ExprID{0}})
}

func (w *walker) call(name string, line int) {
	if isCommandName(name) {
		w.CallsWithUnknownArguments(w.Mark(), w.Refer(name, line, w.callee(name)))
	}
}

func (w *walker) command(n parse.Node) {
	name := n.Field("name").Text()
	operands := slices.DeleteFunc(slices.Collect(n.InRole("argument")), func(arg parse.Node) bool {
		return strings.HasPrefix(arg.Text(), "-") || arg.Text() == "!"
	})
	w.call(name, n.Field("name").Line())
	n.Each(w.walk)
	switch {
	case len(operands) == 0:
	case name == "source" || name == "." || name == `\.` || name == "load":
		w.source(n, operands[0])
	case name == "read" || name == "mapfile" || name == "readarray" || name == "printf" && strings.HasPrefix(operands[0].Previous().Text(), "-v"):
		w.readInto(name, operands)
	case slices.Contains(runners, name):
		code, _, _ := strings.Cut(strings.Trim(operands[0].Text(), `'"`), " ")
		w.call(strings.TrimSuffix(code, ";"), operands[0].Line())
		w.passedFunctions(operands[1:])
	case !slices.Contains([]string{"echo", "printf", "command", "builtin", "exec"}, name):
		w.passedFunctions(operands)
	}
}

// passedFunctions notes the words that name one of the file's functions: a callback, or data by chance.
func (w *walker) passedFunctions(words []parse.Node) {
	for _, word := range words {
		if name := word.Text(); w.functions[name] && strings.ContainsAny(name, "_:") {
			w.Refer(name, word.Line(), w.Union(w.callee(name), 0))
		}
	}
}

// readInto walks the variables that a builtin fills.
func (w *walker) readInto(builtin string, operands []parse.Node) {
	if builtin == "printf" {
		operands = operands[:1]
	}
	for _, name := range operands {
		if name.Is("word") && parse.IsIdentifier(name.Text()) {
			w.loopVariable(name.Text())
			w.variable(name)
		}
	}
}

// source imports the script that ShellCheck's directive names, or else the end of the path that is spelled out.
func (w *walker) source(command, file parse.Node) {
	specifier := file.Text()
	for part := range file.Subtree(parse.MaxDepth) {
		if part.Is("expansion", "simple_expansion", "command_substitution") && len(specifier) > file.To()-part.To() {
			specifier = w.Source[part.To():file.To()]
		}
	}
	isComputed := specifier != file.Text()
	specifier = strings.NewReplacer(`"`, "", "'", "").Replace(specifier)
	if isComputed && !strings.HasPrefix(specifier, "/") {
		specifier = ""
	} else if isComputed {
		specifier = specifier[1:]
	}
	if match := sourceDirective.FindStringSubmatch(command.Previous().Text()); command.Previous().IsComment() && match != nil && match[1] != "/dev/null" {
		specifier = match[1]
	}
	if specifier != "" && !strings.ContainsAny(specifier, " \n<(*") {
		w.Imports(path.Clean(specifier), "", "", command.Span())
	}
}
