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
	ext := strings.TrimPrefix(path.Ext(name), ".")
	switch {
	case classify.Lockfile(file):
		return lockfile
	case ext == "yaml" || ext == "yml":
		return yaml
	case among(ext, " go py pyi js jsx mjs cjs ts tsx mts cts vue svelte java kt kts scala groovy gradle rs c h cc cpp cxx"+
		" hpp hh cs fs rb php swift m mm dart lua pl ex exs erl hs ml clj r jl zig y proto graphql tf hcl nix jsonnet"+
		" libsonnet css scss "):
		return code
	case among(ext, " sh bash zsh fish envrc mk bat cmd dockerfile netrc ") ||
		hasPrefix(name, "dockerfile", "containerfile", "makefile"):
		return shell
	case among(ext, " env ini cfg conf cnf config properties toml json jsonc json5 xml tfvars npmrc pypirc service ") ||
		strings.HasPrefix(name, ".env") || name == "credentials":
		return settings
	}
	return prose
}
