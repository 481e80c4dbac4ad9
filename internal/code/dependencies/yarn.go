package dependencies

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// readYarnLock reads Yarn 1's own syntax and the YAML of later versions, which differ only in colons and quotes.
func readYarnLock(content string, into *listing) error {
	var current *entry
	for line := range strings.Lines(content) {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#' || trimmed == ":":
		case line[0] != ' ':
			descriptors, long := strings.CutPrefix(trimmed, "? ") // YAML's form for a long key
			if !long && !strings.HasSuffix(trimmed, ":") && !strings.HasPrefix(trimmed, ": ") {
				return errMalformed
			} else if strings.HasPrefix(trimmed, ": ") {
				readYarnField(trimmed[2:], current)
			} else if current = nil; !text.HasAny(line, "__metadata", "@workspace:", "@patch:", "@link:", "@portal:") {
				into.entries = append(into.entries, yarnEntry(strings.TrimSuffix(descriptors, ":")))
				current = &into.entries[len(into.entries)-1]
			}
		case text.Indentation(line) == 2:
			readYarnField(trimmed, current)
		}
	}
	return nil
}

func yarnEntry(descriptors string) entry {
	e := entry{role: unstated}
	for descriptor := range strings.SplitSeq(descriptors, ", ") {
		name, wanted := splitAt(strings.Trim(descriptor, `"`))
		e.name, e.ranges = name, append(e.ranges, unaliased(wanted))
	}
	return e
}

func readYarnField(line string, e *entry) {
	if e == nil {
		return
	}
	switch field, value, _ := strings.Cut(line, " "); strings.Trim(field, `":`) {
	case "version":
		e.version = strings.Trim(value, `"`)
	case "resolved", "resolution":
		e.origin = gitOrigin(strings.TrimPrefix(strings.Trim(value, `"`), e.name+"@"))
	}
}
