// Package dependencies takes manifests and lockfiles as text, before and after a change. It gives the packages
// that came, went or moved to another version, and tells which imports lead to them.
package dependencies

import (
	"errors"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// A role says whether the project itself asks for a package.
type role uint8

const (
	direct role = iota
	indirect
	unstated // the lockfile leaves it to the manifests
)

func directIf(asked bool) role {
	if asked {
		return direct
	}
	return indirect
}

// An entry is one package at one version.
type entry struct {
	name    string
	version string // a range in a manifest; empty if another file sets it
	origin  string // the repository and revision, where it is not from a registry: compared, never shown
	role    role
	ranges  []string // the requests that it was locked for
	modules []string // what it is imported as, where the file says
}

// A listing is what one file says.
type listing struct {
	entries    []entry
	locked     bool              // a package manager chose the versions
	properties map[string]string // that versions may refer to, here or in other files
	own        string            // the package that the file describes, which is no dependency of its siblings
}

func (l *listing) add(name, version string) {
	l.entries = append(l.entries, entry{name: name, version: version})
}

// The errors complete a sentence about a file. A parser's own error could quote a token.
var (
	errConflict  = errors.New("has conflict markers")
	errMalformed = errors.New("is not well formed")
)

func parse(path, content string) (listing, error) {
	f := formatOf(path)
	if strings.HasPrefix(content, "<<<<<<< ") || strings.Contains(content, "\n<<<<<<< ") {
		return listing{}, errConflict
	}
	l := listing{locked: f.locked, properties: map[string]string{}}
	if strings.TrimSpace(content) != "" && f.read(content, &l) != nil {
		return listing{}, errMalformed
	}
	return l, nil
}

var (
	plainName    = text.Pattern(`^@?\w[\w.~+-]*(?:[/:]\w[\w.~+-]*)*$`)
	plainVersion = text.Pattern(`^[\w.+*^~<>=!|,$ ()\[\]{}-]*$`)
	digest       = text.Pattern(`[0-9a-fA-F]{20}|\w{30}`)
)

// shown is the version, or only the kind of place where an address or a digest stands for one.
func shown(version string) string {
	const longest = 80
	switch {
	case len(version) <= longest && plainVersion().MatchString(version) && !digest().MatchString(version):
		return version
	case text.HasAnyPrefix(version, "file:", "link:", "portal:", ".", "/"):
		return fromPath
	case strings.Contains(version, "git"):
		return fromGit
	}
	return fromElsewhere
}

// What stands in the place of a version.
const (
	anyVersion    = "*"
	fromGit       = "(git)"
	fromPath      = "(path)"
	fromElsewhere = "(other source)"
)
