package git

import (
	"bytes"
	"context"
	"slices"
	"strings"
)

// Ignored lists those of the paths that git ignores, or would if they existed.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// This command refuses literal pathspecs; the ./ keeps a leading colon from being magic.
	cmd := r.command(ctx, "check-ignore", "--no-index", "-z", "--stdin")
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return arg == "--literal-pathspecs" })
	cmd.Stdin = strings.NewReader("./" + strings.Join(paths, "\x00./") + "\x00")
	out, err := output(ctx, cmd)
	if answeredNo(err) {
		return nil, nil
	}
	return splitNUL(string(bytes.ReplaceAll(append([]byte{0}, out...), []byte("\x00./"), []byte{0})[1:])), err
}

// Holding lists the text files of a commit, given by its id, that hold any of the words.
func (r *Repo) Holding(ctx context.Context, commit string, words []string) ([]string, error) {
	out, err := r.runWithInput(ctx, strings.Join(words, "\n")+"\n", "grep", "-l", "-z", "-I", "-w", "-F", "--no-textconv", "--no-color", "--no-recurse-submodules", "-f", "-", commit, "--")
	if answeredNo(err) {
		return nil, nil
	}
	names := splitNUL(out)
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, commit+":")
	}
	return names, err
}
