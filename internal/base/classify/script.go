package classify

import (
	"path"
	"strings"
)

// interpreters gives an extension of the scripts that each program runs, by its name without a version.
var interpreters = map[string]string{
	"sh": ".sh", "bash": ".sh", "dash": ".sh", "ash": ".sh", "ksh": ".sh", "mksh": ".sh", "zsh": ".sh", "bats": ".sh",
	"python": ".py", "pypy": ".py", "uv": ".py", "pipx": ".py",
	"node": ".js", "nodejs": ".js", "zx": ".js", "deno": ".ts", "bun": ".ts", "ts-node": ".ts", "tsx": ".ts",
	"ruby": ".rb", "jruby": ".rb", "rake": ".rb", "php": ".php", "java": ".java", "kotlin": ".kts", "dotnet": ".cs",
	"scala": ".sc", "scala-cli": ".sc", "amm": ".sc", "swift": ".swift", "rust-script": ".rs", "cargo": ".rs",
	"perl": ".pl", "lua": ".lua", "Rscript": ".r", "pwsh": ".ps1", "elixir": ".exs", "groovy": ".groovy",
}

// MayBeScript reports whether only its first line can tell a file's format.
func MayBeScript(file string) bool {
	return FormatOf(file).Name == "" && (!strings.Contains(path.Base(file)[1:], ".") || path.Ext(file) == ".cgi" || inFolder(file, "bin", "libexec"))
}

// ScriptExtension is the extension that a script would have, by the program that its first line names, or "".
// That is the first known one on the line, since env, nix-shell or npx may come before it.
func ScriptExtension(source string) string {
	line, _, _ := strings.Cut(source, "\n")
	command, ok := strings.CutPrefix(line, "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(command) {
		if extension := interpreters[strings.TrimRight(path.Base(word), "0123456789.")]; extension != "" {
			return extension
		}
	}
	return ""
}
