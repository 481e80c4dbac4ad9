package change

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	hunkHeader = text.Pattern(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
	// otherDiff starts a hunk of a context diff, or of diff's default format.
	otherDiff = text.Pattern(`^(\*{15}.*\n\*\*\* \d|\d+(,\d+)?[acd]\d+(,\d+)?\n[<>])`)
)

// checkWhole looks at what stands between one commit's hunks, which the parser takes for comments. Edits there are an
// error. It returns the lines that tell of a changed file without giving its edits.
func checkWhole(part string) (untold []string, err error) {
	lines := strings.Split(part, "\n")
	oldLeft, newLeft := 0, 0
	file, afterHunk, inGitFile := "", false, false
	for i, line := range lines[:len(lines)-1] {
		if oldLeft > 0 || newLeft > 0 {
			if !text.HasAnyPrefix(line, "+", `\`) {
				oldLeft--
			}
			if !text.HasAnyPrefix(line, "-", `\`) {
				newLeft--
			}
			continue
		}
		next := lines[i+1]
		switch counts := hunkHeader().FindStringSubmatch(line); {
		case counts != nil:
			oldLeft, newLeft, afterHunk, inGitFile = lineCount(counts[1]), lineCount(counts[2]), true, false
		case text.HasAnyPrefix(line, "diff --cc ", "diff --combined "):
			return nil, fmt.Errorf("the patch holds a merge's combined diff of %.200q, which cannot be applied; make it with git diff BASE HEAD, or with git log -p --first-parent", strings.SplitN(line, " ", 3)[2])
		case otherDiff().MatchString(line + "\n" + next):
			return nil, fmt.Errorf("part of the patch, from %.40q on, is no unified diff; make it again with git diff or diff -u", line)
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(next, "+++ "):
			file, _, _ = strings.Cut(next[len("+++ "):], "\t")
			afterHunk = false
		case strings.HasPrefix(line, "diff "):
			afterHunk, inGitFile = false, strings.HasPrefix(line, "diff --git ")
		case !inGitFile && (strings.HasPrefix(line, "Only in ") && strings.Contains(line, ": ") || text.HasAnyPrefix(line, "Binary files ", "Files ") && strings.HasSuffix(line, " differ")):
			untold = append(untold, text.Clip(line, 200))
		case !afterHunk || line == "" || text.HasAnyPrefix(line, " ", `\`):
		case text.HasAnyPrefix(line, "+", "-") && strings.Trim(line, "- ") != "" && !isMailBoundary(line):
			return nil, fmt.Errorf("the patch is malformed (a hunk of %.200q has more lines than its header counts); make it again with git diff or diff -u", file)
		default:
			afterHunk = false
		}
	}
	return untold, nil
}

// isMailBoundary knows the line after a patch that git format-patch attaches.
func isMailBoundary(line string) bool {
	return strings.HasPrefix(line, "------") && strings.HasSuffix(line, "--")
}

func lineCount(digits string) int {
	if count, err := strconv.Atoi(digits); err == nil {
		return count
	}
	return 1
}
