package distill

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

func isShell(b markdown.Block) bool {
	return slices.Contains([]string{"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "ps1", "pwsh", "cmd", "bat"}, b.Language) ||
		b.Language == "" && len(b.Lines) > 0 && (strings.HasPrefix(b.Lines[0], "$ ") || startsCommand(b.Lines[0]))
}

// isOutput knows listings, trees and messages from code.
func isOutput(b markdown.Block) bool {
	if isShell(b) {
		return false
	} else if b.Language != "" {
		return slices.Contains([]string{"text", "txt", "plain", "plaintext", "log", "output", "tree", "mermaid"}, b.Language)
	}
	return 3*convert.Count(b.Lines, func(line string) bool { return strings.ContainsAny(line, "{};=") }) < len(b.Lines)
}

func isMessage(b markdown.Block) bool {
	return (isOutput(b) || b.Language == "" || b.Language == "console") && ShowsFailure(strings.Join(b.Lines, "\n"))
}

// messageOf gives the lines of a trace by which someone would search for it: the first and the last that state the failure.
func messageOf(b markdown.Block) []string {
	lines := convert.Filter(convert.All(b.Lines, strings.TrimSpace), func(line string) bool {
		return ShowsFailure(line) && !text.HasAnyPrefix(line, "Traceback", "at ", "File ", "raise ", "throw ") && len(line) <= longestStatement
	})
	if len(lines) > 2 {
		lines = []string{lines[0], lines[len(lines)-1]}
	}
	return convert.Unique(lines)
}

// remarkIn gives the first comment of a cure's code that says what the new code does. It stands in for code that is too long to quote.
func remarkIn(b markdown.Block) string {
	const clause = 4
	old := false
	for _, line := range b.Lines {
		mark, said, _ := strings.Cut(strings.TrimSpace(line), " ")
		if mark != "//" && mark != "#" && mark != "--" {
			continue
		}
		if old = marksOld(said) || old && !marksNew(said); !old && len(strings.Fields(said)) >= clause && !strings.ContainsAny(said, "{};=") && !strings.Contains(said, "...") {
			if label, rest := cutLabel(said); marksNew(label) {
				said = rest
			}
			return strings.TrimRight(said, ":")
		}
	}
	return ""
}

var (
	isRunner = words.Set("npm npx pnpm yarn bun node python python3 pip pytest uv go cargo make docker kubectl php composer bundle dotnet mvn gradle bash sh git curl")
	// isEveryday knows the words of commands that any project has, which nobody needs to be told.
	isEveryday = words.Set(`npm pnpm yarn bun pip pytest go cargo make dotnet mvn gradle composer bundle run install ci build test tests start dev lint check compile
		clean fmt vet watch requirements txt r v q d f npx tsc docker compose up down ps logs ls restart status prod env vercel prisma generate db push
		php artisan tinker migrate fresh seed queue work failed retry monitor all`)
	isChore = words.Set("git cd ls cat grep echo tail head mkdir rm cp mv vim code open curl for done do if fi then find wc sleep")
)

// isSetting knows NAME=value, alone or before a command.
func isSetting(line string) bool {
	name, _, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	return found && len(name) > 1 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func startsCommand(line string) bool {
	first, _, hasArguments := strings.Cut(line, " ")
	return isSetting(line) || strings.HasPrefix(line, "./") || hasArguments && first == strings.ToLower(first) && isRunner(first)
}

// commands lists what a block has to type, without comments, and without the output of a transcript.
func commands(b markdown.Block) (found []string) {
	if !isShell(b) && b.Language != "env" && b.Language != "dotenv" {
		return nil
	}
	transcript := slices.ContainsFunc(b.Lines, func(line string) bool { return strings.HasPrefix(line, "$ ") })
	for i, line := range b.Lines {
		line, prompted := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		line, _, _ = strings.Cut(line, " #")
		if line != "" && line[0] != '#' && !strings.HasPrefix(line, "cd ") && prompted == transcript && (i == 0 || !strings.HasSuffix(b.Lines[i-1], `\`)) {
			found = append(found, line)
		}
	}
	return found
}

func commandsIn(b markdown.Block) int { return len(commands(b)) }

// runsScript reports whether a block is one command, which runs a script or needs a setting.
func runsScript(b markdown.Block) bool {
	found := commands(b)
	return len(found) == 1 && (isSetting(found[0]) || slices.ContainsFunc(strings.Fields(found[0]), func(field string) bool {
		return text.HasAnySuffix(field, ".sh", ".py", ".js", ".ts", ".rb", ".ps1")
	}))
}

// hasOwnCommand reports whether a block that is short enough to quote has a command or a setting that is this project's own.
func hasOwnCommand(b markdown.Block) bool {
	return len(b.Lines) <= maxScriptLines && slices.ContainsFunc(commands(b), func(line string) bool {
		said := words.Split(line)
		prose := (line[0] < 'a' || line[0] > 'z') && line[0] != '.' && !isSetting(line)
		tests := !isSetting(line) && convert.Shares(strings.Fields(line), "test", "pytest")
		return len(said) > 0 && !prose && !tests && !isChore(said[0]) && slices.ContainsFunc(said, func(word string) bool { return !isEveryday(word) })
	})
}
