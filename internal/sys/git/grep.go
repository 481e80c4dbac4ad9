package git

import (
	"context"
	"strconv"
	"strings"
)

// Match is a commit whose message fits a pattern.
type Match struct {
	Commit string
	Time   int64 // when it was committed, in Unix seconds
	Text   string
}

// Grep lists, oldest first, the commits that lead to tips and whose message
// fits an extended regular expression in any letter case.
func (r *Repo) Grep(ctx context.Context, tips []string, pattern string) ([]Match, error) {
	out, err := r.runWithInput(ctx, strings.Join(tips, "\n")+"\n", "rev-list", "--stdin", "--reverse", "--encoding=UTF-8",
		"--extended-regexp", "--regexp-ignore-case", "--grep="+pattern, "--format=%x00%H%x00%ct%x00%B%x00")
	var matches []Match
	for fields := splitNUL(out); len(fields) >= 4; fields = fields[4:] {
		seconds, _ := strconv.ParseInt(fields[2], 10, 64) // a malformed date counts as 1970
		matches = append(matches, Match{Commit: fields[1], Time: seconds, Text: fields[3]})
	}
	return matches, err
}
