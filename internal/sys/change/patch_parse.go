package change

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

var (
	colourCode = text.Pattern("\x1b\\[[0-9;]*m")
	// paddedHeader is a line about a file, with the spaces that a copy from a terminal adds.
	paddedHeader = text.Pattern(`(?m)^((?:diff --git|index|(?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|similarity index|From) .*?|(?:---|\+\+\+) (?:[ab]/.*?|/dev/null))[ \t]+$`)
	// commitStart is the first line of a commit in the output of git format-patch or git show.
	commitStart = text.Pattern(`(?m)^(From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001|commit [0-9a-f]{40,64}( \(.*\))?)$`)
)

// parsedPatch is what a patch says.
type parsedPatch struct {
	edits    []edit
	messages []Message
	untold   []string // its lines that name a changed file without giving the edits
}

// parsePatch gives the edits their paths as files has them.
func parsePatch(raw []byte, at place, files *snapshot.Snapshot) (p parsedPatch, err error) {
	content, ok := text.Decode(raw)
	if !ok {
		return p, errors.New("the patch is not text; pass the output of git diff or diff -u")
	}
	if strings.TrimSpace(content) == "" {
		return p, nil
	}
	if strings.HasPrefix(content, "\x1b[") || strings.Contains(content, "\n\x1b[1mdiff ") {
		content = colourCode().ReplaceAllString(content, "")
	}
	content = paddedHeader().ReplaceAllString(content, "$1")
	for _, part := range splitCommits(strings.TrimSuffix(content, "\n") + "\n") {
		untold, err := checkWhole(part)
		if err != nil {
			return p, err
		}
		p.untold = append(p.untold, untold...)
		parsed, preamble, err := gitdiff.Parse(strings.NewReader(addPrefixes(part)))
		if err != nil {
			return p, fmt.Errorf("the patch is malformed (%.200s); make it again with git diff or diff -u", text.Squeeze(strings.TrimPrefix(err.Error(), "gitdiff: ")))
		}
		for _, file := range parsed {
			p.edits = append(p.edits, editOf(file))
		}
		if header, err := gitdiff.ParsePatchHeader(preamble); err == nil && header.Title != "" {
			p.messages = append(p.messages, Message{Commit: header.SHA, Text: header.Message()})
		}
	}
	if len(p.edits) == 0 {
		return p, errors.New("the patch holds no unified diff; pass the output of git diff, git format-patch or diff -u")
	}
	return p, locate(p.edits, at, files, strings.HasPrefix(content, "diff --git ") || strings.Contains(content, "\ndiff --git "))
}

// splitCommits returns the commits of a mailbox or a log, oldest first.
func splitCommits(content string) []string {
	var parts []string
	from := 0
	for _, match := range commitStart().FindAllStringIndex(content, -1) {
		if match[0] > 0 {
			parts, from = append(parts, content[from:match[0]]), match[0]
		}
	}
	parts = append(parts, content[from:])
	if strings.HasPrefix(content, "commit ") { // a log runs backwards
		slices.Reverse(parts)
	}
	return parts
}

// addPrefixes restores the a/ and b/ that diff.noprefix leaves out, and without
// which the parser would drop the first folder of every path.
func addPrefixes(content string) string {
	lines := strings.SplitAfter(content, "\n")
	bare := false
	for i, line := range lines {
		names, isHeader := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "diff --git ")
		switch half := len(names) / 2; {
		case isHeader && half > 0 && names[:half] == names[half+1:]:
			bare, lines[i] = true, "diff --git "+prefixed("a/", names[:half])+" "+prefixed("b/", names[:half])+"\n"
		case isHeader || strings.HasPrefix(line, "@@"):
			bare = false
		case strings.HasPrefix(line, "rename from ") || strings.HasPrefix(line, "copy from "):
			_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " from ")
			bare = i >= 2 && strings.HasPrefix(lines[i-2], "diff --git "+name+" ")
		case bare && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) && line[4:] != "/dev/null\n":
			lines[i] = line[:4] + prefixed("a/", line[4:])
		}
	}
	return strings.Join(lines, "")
}

func prefixed(prefix, name string) string {
	if rest, quoted := strings.CutPrefix(name, `"`); quoted {
		return `"` + prefix + rest
	}
	return prefix + name
}

func editOf(file *gitdiff.File) edit {
	octal := func(mode fs.FileMode) string {
		if mode == 0 {
			return ""
		}
		return strconv.FormatUint(uint64(mode), 8)
	}
	e := edit{
		from: file.OldName, to: file.NewName, copied: file.IsCopy, binary: file.IsBinary,
		oldID: file.OldOIDPrefix, newID: file.NewOIDPrefix,
		oldMode: octal(file.OldMode), newMode: cmp.Or(octal(file.NewMode), octal(file.OldMode)),
	}
	if file.IsNew {
		e.from = ""
	}
	if file.IsDelete {
		e.to = ""
	}
	for _, parsed := range file.TextFragments {
		f := fragment{old: span{start: int(parsed.OldPosition)}, new: span{start: int(parsed.NewPosition)}}
		for _, line := range parsed.Lines {
			// The file's own CR and byte order mark, which decoding takes from the file too.
			content := strings.TrimPrefix(line.Line, "\uFEFF")
			if rest, ok := strings.CutSuffix(content, "\r\n"); ok {
				content = rest + "\n"
			}
			if line.Op == gitdiff.OpContext {
				f.old.kept, f.new.kept = append(f.old.kept, len(f.old.lines)), append(f.new.kept, len(f.new.lines))
			}
			if line.Old() {
				f.old.lines = append(f.old.lines, content)
			}
			if line.New() {
				f.new.lines = append(f.new.lines, content)
			}
		}
		e.fragments = append(e.fragments, f)
	}
	return e
}

// locate rewrites the edits' paths to start at the root. As with patch -p, one
// reading holds for them all: that under which most name a file that exists.
func locate(edits []edit, at place, files *snapshot.Snapshot, fromGit bool) error {
	var names []*string
	for i := range edits {
		for _, name := range []*string{&edits[i].from, &edits[i].to} {
			if *name == "" {
				continue
			}
			inside := strings.TrimPrefix(filepath.ToSlash(*name), filepath.ToSlash(at.root)+"/")
			if !snapshot.SafePath(path.Clean(inside)) || slices.Contains(strings.Split(inside, "/"), "..") {
				return fmt.Errorf("the patch names %q, which is outside the project's files; make it from the project's root", *name)
			}
			*name = path.Clean(inside)
			names = append(names, name)
		}
	}
	strips := []int{0, 1, 2, 3}
	if fromGit {
		strips = strips[:1]
	} else if !slices.ContainsFunc(names, func(name *string) bool { return !strings.HasPrefix(*name, "a/") && !strings.HasPrefix(*name, "b/") }) {
		strips = []int{1, 0}
	}
	bestStrip, bestPrefix, most := strips[0], "", 0
	for _, strip := range strips {
		for _, prefix := range []string{"", at.prefix} {
			found := convert.Count(names, func(name *string) bool {
				_, exists := files.Lookup(relocate(*name, strip, prefix))
				return exists
			})
			if found > most {
				bestStrip, bestPrefix, most = strip, prefix, found
			}
		}
	}
	for _, name := range names {
		*name = relocate(*name, bestStrip, bestPrefix)
	}
	return nil
}

func relocate(name string, strip int, prefix string) string {
	parts := strings.SplitN(name, "/", strip+1)
	return path.Join(prefix, parts[len(parts)-1])
}
