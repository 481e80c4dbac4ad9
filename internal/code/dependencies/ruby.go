package dependencies

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	gemCall = text.Pattern(`^\s*(?:gem|\w+\.add_(?:runtime_|development_)?dependency)[\s(]+(?:["']|%q<)([\w.-]+)["'>](?:\.freeze)?(.*)`)
	// gemRange is the next argument, if it is a range.
	gemRange  = text.Pattern(`^\s*,\s*\[?\s*["']([<>=~!\s]*\d[\w.]*)["'](?:\.freeze)?`)
	gemOption = text.Pattern(`\b(git|github|branch|tag|ref|path|require)(?::|\s*=>)\s*["']([^"']+)`)
	gemSpec   = text.Pattern(`^([\w.-]+)!?(?: \(([^)-]*))?`) // the platform follows a hyphen
)

// readGemfile reads the calls of a Gemfile or a gemspec whose arguments are literals.
func readGemfile(content string, into *listing) error {
	for line := range strings.Lines(strings.ReplaceAll(content, ",\n", ",")) {
		call := gemCall().FindStringSubmatch(line)
		if call == nil {
			continue
		}
		rest, _, _ := strings.Cut(call[2], " #")
		var ranges []string
		for m := gemRange().FindStringSubmatch(rest); m != nil; m = gemRange().FindStringSubmatch(rest) {
			ranges, rest = append(ranges, m[1]), rest[len(m[0]):]
		}
		e := entry{name: call[1], version: strings.Join(ranges, ", ")}
		for _, option := range gemOption().FindAllStringSubmatch(rest, -1) {
			switch option[1] {
			case "path":
				e.version = fromPath
			case "require":
				e.modules = []string{option[2]}
			default:
				e.version, e.origin = cmp.Or(e.version, fromGit), e.origin+option[2]
			}
		}
		e.version = cmp.Or(e.version, anyVersion)
		into.entries = append(into.entries, e)
	}
	return nil
}

func readGemfileLock(content string, into *listing) error {
	section, revision, known, asked := "", "", false, map[string]bool{}
	for line := range strings.Lines(content) {
		trimmed, depth := strings.TrimSpace(line), text.Indentation(line)
		switch m := gemSpec().FindStringSubmatch(trimmed); {
		case m == nil:
		case depth == 0:
			section, revision = trimmed, ""
			known = known || section == "GEM" || section == "DEPENDENCIES"
		case strings.HasPrefix(trimmed, "revision:"):
			revision = trimmed
		case section == "DEPENDENCIES", section == "PATH" && depth == 6: // PATH has the project's own gems
			asked[m[1]] = true
		case (section == "GEM" || section == "GIT") && depth == 4:
			into.entries = append(into.entries, entry{name: m[1], version: m[2], origin: revision, role: unstated})
		}
	}
	if !known {
		return errMalformed
	}
	for i, e := range into.entries {
		if asked[e.name] {
			into.entries[i].role = direct
		}
	}
	return nil
}

// gemImports also looks for the gem's constant, since Bundler requires most gems itself.
func gemImports(e entry) Imports {
	name := strings.TrimSuffix(strings.TrimPrefix(e.name, "ruby-"), "-ruby")
	for _, framework := range []string{"active", "action"} {
		if rest, ok := strings.CutPrefix(name, framework); ok && !strings.ContainsAny(rest, "_-") {
			name = framework + "_" + rest
		}
	}
	found := under("/", slices.Concat(e.modules, []string{e.name, name, strings.ReplaceAll(name, "-", "/")})...)
	var constants []string
	for part := range strings.SplitSeq(name, "-") {
		constant := ""
		for _, word := range segments(part) {
			constant += strings.ToUpper(word[:1]) + word[1:]
		}
		constants = append(constants, constant)
	}
	for _, constant := range []string{strings.Join(constants, "::"), strings.Join(constants, ""), strings.ToUpper(constants[0]) + strings.Join(constants[1:], "")} {
		found.Words = append(found.Words, []string{constant[strings.LastIndex(constant, ":")+1:]})
		found.Qualifiers = append(found.Qualifiers, constant+"::", constant+".")
	}
	return found
}
