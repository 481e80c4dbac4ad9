package check

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// A runner is a program that runs the tasks which a project's files name.
type runner struct {
	noun  string
	call  *regexp.Regexp // its first group is the tasks of a command
	files *regexp.Regexp // by their base names
	read  func(content string, into *tasks)
}

// tasks is what all the files of a runner define. A rule seldom says in which folder to stand, so any file counts.
type tasks struct {
	found    bool // a file was
	names    map[string]bool
	patterns []string // with % for any text
	computed bool     // some names are known only when it runs
}

var runners = sync.OnceValue(func() []*runner {
	const task = `([A-Za-z][\w:.-]*)(?:\s|$)`
	return []*runner{
		// Without "run", yarn and pnpm also start programs, but none has a colon in its name.
		{"script", regexp.MustCompile(`^(?:(?:npm|pnpm|yarn|bun) run(?:-script)? (?:-s |--silent )?([A-Za-z][\w:-]*)|(?:pnpm|yarn|bun) (\w[\w-]*:[\w:-]+)|npm (test))(?:\s|$)`), regexp.MustCompile(`^package\.json$`), readScripts},
		{"script", regexp.MustCompile(`^composer run(?:-script)? ` + task), regexp.MustCompile(`^composer\.json$`), readScripts},
		{"target", regexp.MustCompile(`^make (?:-j ?\d* |-[sk] |-C \S+ |\w+=\S* )*((?:[A-Za-z][\w-]*(?: |$))+)`), regexp.MustCompile(`^(?:GNU)?[Mm]akefile|\.(?:mk|make)$|^CMakeLists\.txt$`), readTargets},
		{"recipe", regexp.MustCompile(`^just ([A-Za-z][\w-]*)(?:\s|$)`), regexp.MustCompile(`(?i)^\.?justfile$|\.just$`), readRecipes},
	}
})

func readScripts(content string, into *tasks) {
	var manifest struct {
		Scripts         map[string]json.RawMessage
		Dependencies    map[string]json.RawMessage
		DevDependencies map[string]json.RawMessage
	}
	into.computed = json.Unmarshal([]byte(content), &manifest) != nil || into.computed
	for name := range manifest.Scripts {
		into.names[name] = true
	}
	for _, packages := range []map[string]json.RawMessage{manifest.Dependencies, manifest.DevDependencies} {
		for name := range packages {
			into.names[programOf+path.Base(name)] = true
		}
	}
}

// programOf marks the name of a package, whose program all runners but npm start as if it were a script.
const programOf = "program "

func readTargets(content string, into *tasks) {
	into.computed = into.computed || text.HasAny(content, "$(eval", "cmake_minimum_required", "@configure_input@", "_PROGRAMS", "SUBDIRS =")
	for _, line := range text.Lines(strings.ReplaceAll(content, "\\\n", " ")) {
		targets, rest, isRule := strings.Cut(line, ":")
		if strings.HasPrefix(strings.TrimLeft(line, "-s"), "include ") && !text.HasAny(line, ".env", ".d)") && !strings.HasSuffix(line, ".mk") {
			into.computed = true
		}
		if !isRule || strings.HasPrefix(rest, "=") || strings.ContainsAny(targets, "=#") || strings.HasPrefix(line, "\t") {
			continue
		}
		for target := range strings.FieldsSeq(targets) {
			into.names[target], into.computed = true, into.computed || strings.Contains(target, "$")
			if strings.Contains(target, "%") {
				into.patterns = append(into.patterns, target)
			}
		}
	}
}

func readRecipes(content string, into *tasks) {
	for _, line := range text.Lines(content) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t:@", r) })
		if len(fields) > 1 && (fields[0] == "alias" || fields[0] == "mod") {
			into.names[fields[1]] = true
		} else if len(fields) > 0 && markdown.Indent(line) == 0 && strings.Contains(line, ":") {
			into.names[fields[0]] = true
		}
	}
}

func (c *checker) tasksOf(r *runner) *tasks {
	if c.tasks == nil {
		c.tasks = map[*runner]*tasks{}
	}
	if c.tasks[r] == nil {
		all := &tasks{names: map[string]bool{}}
		for _, file := range c.View.Snapshot().Files() {
			if r.files.MatchString(path.Base(file.Path)) && !classify.Vendored(file.Path) && !classify.Fixture(file.Path) {
				content, err := c.View.Snapshot().Text(file.Path)
				all.found, all.computed = true, all.computed || err != nil
				r.read(content, all)
			}
		}
		c.tasks[r] = all
	}
	return c.tasks[r]
}

func (t *tasks) has(name, command string) bool {
	return t.names[name] || t.names[programOf+name] && !strings.HasPrefix(command, "npm ") || slices.ContainsFunc(t.patterns, func(pattern string) bool {
		before, after, _ := strings.Cut(pattern, "%")
		return strings.HasPrefix(name, before) && strings.HasSuffix(name, after)
	})
}

// checkCommands looks at the commands in code spans and in blocks of shell.
func (c *checker) checkCommands(d document) {
	if isTemplate(d.Path) {
		return
	}
	for i, b := range markdown.ByLine(d.Blocks, len(d.Lines)) {
		if b.Kind == markdown.Code {
			if slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, b.Language) {
				c.checkCommandLine(d, i+1, d.Lines[i])
			}
			continue
		}
		for span, isCode := range markdown.Spans(d.Lines[i]) {
			if isCode && b.Kind != markdown.Comment {
				c.checkCommandLine(d, i+1, strings.Trim(span, "`"))
			}
		}
	}
}

func (c *checker) checkCommandLine(d document, line int, written string) {
	written, _, _ = strings.Cut(" "+written, " #")
	for command := range strings.FieldsFuncSeq(written, func(r rune) bool { return strings.ContainsRune("&;|", r) }) {
		fields := strings.Fields(command)
		for len(fields) > 0 && (fields[0] == "$" || fields[0] == "sudo" || strings.Contains(fields[0], "=")) {
			fields = fields[1:]
		}
		command = strings.Join(fields, " ")
		for _, r := range runners() {
			if found := r.call.FindStringSubmatch(command); found != nil && !strings.Contains(command, "--if-present") {
				c.checkTasks(d, line, r, command, strings.Fields(strings.Join(found[1:], " ")))
			}
		}
	}
}

func (c *checker) checkTasks(d document, line int, r *runner, command string, names []string) {
	all := c.tasksOf(r)
	for _, name := range names {
		if !all.found || all.has(name, command) || isPlaceholder(name) || slices.Contains([]string{"target", "script", "command", "task", "sure"}, name) {
			continue
		}
		says := wordingAround(d, knowledge.Mention{Mention: mention.Mention{Name: name}, Line: line})
		p := Problem{Severity: Error, Kind: missingCommand, Line: line, Subject: name, Message: command + ": there is no " + r.noun + " " + name}
		if all.computed || says.example || says.planned {
			p.Severity = Warning
		}
		if !says.pastTense {
			c.report(d, p)
		}
	}
}
