package secrets

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
)

// syntax says what an unquoted value means in a file.
type syntax uint8

const (
	prose    syntax = iota // anything; it may quote code or settings
	code                   // an expression
	lockfile               // a version or a checksum
	shell                  // text, up to a space
	settings               // text, up to the end of the line
	yaml                   // the same, or a block of lines
)

func (s syntax) isConfig() bool { return s >= shell }

func syntaxOf(file string) syntax {
	name := strings.ToLower(path.Base(file))
	for _, suffix := range []string{".example", ".sample", ".dist", ".template", ".tmpl", ".tpl", ".j2", ".bak"} {
		name = strings.TrimSuffix(name, suffix)
	}
	switch format := classify.FormatOf(name); {
	case classify.Lockfile(file):
		return lockfile
	case format.Name == "yaml":
		return yaml
	case format.Name == "shell" || format.Kind == classify.Commands:
		return shell
	case format.Kind == classify.Program || format.Kind == classify.Declarations:
		return code
	case hasPrefix(name, "dockerfile", "containerfile", "makefile"):
		return shell
	case format.Kind == classify.Settings || strings.HasPrefix(name, ".env") || name == "credentials":
		return settings
	}
	return prose
}
