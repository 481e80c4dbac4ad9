package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
)

// The modes of entries that are not plain files.
const (
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeSubmodule  = "160000"
)

// Entry is a file in a commit or in the index.
type Entry struct {
	Path string
	ID   string
	Mode string // in octal, as git prints it
}

// Tree lists the files of a commit, given by its id.
func (r *Repo) Tree(ctx context.Context, commit string) ([]Entry, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, fmt.Errorf("cannot list the files of %s (%w); in a partial clone, fetch them: git ls-tree -r %[1]s", Short(commit), err)
	}
	return parseTree(out), nil
}

func parseTree(out string) []Entry {
	return convert.All(splitNUL(out), func(record string) Entry {
		head, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(head, " ")
		return Entry{Path: path, ID: head[strings.LastIndexByte(head, ' ')+1:], Mode: mode}
	})
}

// Stat is what the file system said of a file, cut to 32 bits as the index keeps it.
type Stat struct {
	Changed, Modified Timestamp
	Inode, Size       uint32
}

// Timestamp is a time as the index keeps it. Nanos is 0 where it is not known.
type Timestamp struct{ Seconds, Nanos uint32 }

// TimestampOf converts a time.
func TimestampOf(t time.Time) Timestamp {
	return Timestamp{uint32(t.Unix()), uint32(t.Nanosecond())}
}

// IndexEntry is one path of the index.
type IndexEntry struct {
	Entry
	Stat        Stat // of the working file when it was last seen to match; zero if that proves nothing
	Sparse      bool // it may be absent from the working tree
	Unmerged    bool // Entry is our side of a conflict, if there is one
	IntentToAdd bool // only its name is staged
}

const intentToAddFlag = 1 << 29

// Index lists git's index by path.
func (r *Repo) Index(ctx context.Context) ([]IndexEntry, error) {
	// Read first: if the index is rewritten meanwhile, too early a time only costs some hashing.
	var written Timestamp
	if info, err := os.Stat(r.indexFile); err == nil {
		written = TimestampOf(info.ModTime())
	}
	out, err := r.run(ctx, "ls-files", "-z", "-t", "--stage", "--debug")
	if err != nil {
		return nil, fmt.Errorf("%w; if git's index is damaged, delete it and run: git reset", err)
	}
	return parseIndex(out, written)
}

func parseIndex(out string, written Timestamp) ([]IndexEntry, error) {
	entries := make([]IndexEntry, 0, strings.Count(out, "\x00"))
	var fields []string // tag, mode, id, stage
	for out != "" {
		record, rest, _ := strings.Cut(out, "\x00")
		head, path, _ := strings.Cut(record, "\t")
		if fields = slices.AppendSeq(fields[:0], strings.SplitSeq(head, " ")); len(fields) != 4 {
			return nil, fmt.Errorf("git ls-files printed %q, which Dossier cannot read; please report it with your git version", head)
		}
		entry := IndexEntry{Entry: Entry{Path: path, ID: fields[2], Mode: fields[1]}, Sparse: fields[0] == "S", Unmerged: fields[3] != "0"}
		out = entry.readDetails(rest)
		// A file written in the index's own clock tick may have been edited again unseen.
		if entry.Unmerged || !entry.Stat.Modified.before(written) || !entry.Stat.Changed.before(written) {
			entry.Stat = Stat{}
		}
		if last := len(entries) - 1; last < 0 || entries[last].Path != path {
			entries = append(entries, entry)
		} else if fields[3] == "2" {
			entries[last] = entry
		}
	}
	return entries, nil
}

func (t Timestamp) before(u Timestamp) bool {
	return t.Seconds < u.Seconds || t.Seconds == u.Seconds && t.Nanos != 0 && t.Nanos < u.Nanos
}

// readDetails consumes the indented lines that --debug adds. What it cannot
// read stays zero, which matches no file and so makes the caller hash it.
func (e *IndexEntry) readDetails(out string) (rest string) {
	for strings.HasPrefix(out, "  ") {
		var line string
		line, out, _ = strings.Cut(out[2:], "\n")
		for field := range strings.SplitSeq(line, "\t") {
			switch name, value, _ := strings.Cut(field, ": "); name {
			case "ctime":
				e.Stat.Changed = parseTimestamp(value)
			case "mtime":
				e.Stat.Modified = parseTimestamp(value)
			case "ino":
				e.Stat.Inode = parseUint32(value, 10)
			case "size":
				e.Stat.Size = parseUint32(value, 10)
			case "flags":
				e.IntentToAdd = parseUint32(value, 16)&intentToAddFlag != 0
			}
		}
	}
	return out
}

func parseTimestamp(s string) Timestamp {
	seconds, nanos, _ := strings.Cut(s, ":")
	return Timestamp{parseUint32(seconds, 10), parseUint32(nanos, 10)}
}

func parseUint32(s string, base int) uint32 {
	n, _ := strconv.ParseUint(s, base, 32)
	return uint32(n)
}

// Untracked lists the files that are neither in the index nor ignored. A nested
// repository is listed as its folder, with a final slash.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return splitNUL(out), err
}

// Attributes gives, by path, those of the named attributes that are specified:
// each is "set", "unset" or its value.
func (r *Repo) Attributes(ctx context.Context, paths []string, names ...string) (map[string]map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.runWithInput(ctx, strings.Join(paths, "\x00")+"\x00", append([]string{"check-attr", "-z", "--stdin"}, names...)...)
	if err != nil {
		return nil, err
	}
	byPath := map[string]map[string]string{}
	for fields := splitNUL(out); len(fields) >= 3; fields = fields[3:] {
		path, name, value := fields[0], fields[1], fields[2]
		if value == "unspecified" {
			continue
		}
		if byPath[path] == nil {
			byPath[path] = map[string]string{}
		}
		byPath[path][name] = value
	}
	return byPath, nil
}

// Config holds git's settings by key. Sections and names are in lower case.
type Config map[string]string

// Config reads the settings in force.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	out, err := r.run(ctx, "config", "-z", "--list")
	config := Config{}
	for _, record := range splitNUL(out) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = value
	}
	return config, err
}

// Enabled reports whether key is set to anything but one of git's words for false.
func (c Config) Enabled(key string, otherwise bool) bool {
	value, ok := c[key]
	if !ok {
		return otherwise
	}
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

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
	return splitWithout(out, "./"), err
}

// Holding lists the text files of a commit, given by its id, that hold any of the words.
func (r *Repo) Holding(ctx context.Context, commit string, words []string) ([]string, error) {
	out, err := r.runWithInput(ctx, strings.Join(words, "\n")+"\n", "grep", "-l", "-z", "-I", "-w", "-F", "--no-textconv", "--no-color", "--no-recurse-submodules", "-f", "-", commit, "--")
	if answeredNo(err) {
		return nil, nil
	}
	return splitWithout(out, commit+":"), err
}

// splitWithout is splitNUL for fields that each start with a prefix, which it drops.
func splitWithout(out, prefix string) []string {
	return convert.All(splitNUL(out), func(field string) string { return strings.TrimPrefix(field, prefix) })
}
