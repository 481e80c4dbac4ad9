package admitted

import (
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// mayBeCopied is wider than what the index leaves out: a flaw in another project's code is not this one's to mend.
func mayBeCopied(file string) bool {
	_, below, inDeps := strings.Cut("/"+file, "/deps/")
	return classify.Vendored(file) || inDeps && classify.Vendored("deps/"+below) || text.HasAny("/"+file, "/gtest/", "/gmock/", "/googletest/")
}

var (
	// bringsCopy knows the subject of a commit that takes over another project's code. Before a colon, "sync" is a module.
	bringsCopy = text.Pattern(`(?i)(?:^|: )(?:(?:re-?)?synch?(?:ed|roni[sz]ed?)? .*(?:\b(?:upstream|fork|sources?)\b|\d\.\d)|(?:re-?)?vendor(?:ed)? |` +
		`(?:pull|import|updat|merg|cop[yi])\w* .*\b(?:from upstream|vendored|latest (?:\w+ )?from)\b)`)
	saysCopy = text.Pattern(`(?im)^\W*(?:this (?:file|module|package|code) (?:is|was|has been) )?(?:a )?(?:vendored|copied|copy|synced|mirrored)(?: verbatim)? (?:from|of) (?:upstream|\S*(?:https?://|\.(?:com|org)/))`)
)

// syncs tells of each commit whether it brought a copy up to date.
func (p Project) syncs() map[string]bool {
	syncs := make(map[string]bool, len(p.Messages))
	for _, m := range p.Messages {
		syncs[m.Commit] = bringsCopy().MatchString(subjectOf(m.Text))
	}
	return syncs
}

// isSynced knows a file that follows another project: its head says so, or a good part of its commits do.
func (p Project) isSynced(file, content string) bool {
	const head, leastSyncs, oneIn = 12, 2, 5
	syncs, read := 0, 0
	for _, e := range p.History.Edits(file) {
		brings, known := p.synced[e.Commit]
		syncs, read = syncs+convert.Bit(brings), read+convert.Bit(known)
	}
	lines := strings.SplitN(content, "\n", head+1)
	return syncs >= leastSyncs && oneIn*syncs >= read || saysCopy().MatchString(strings.Join(lines[:min(len(lines), head)], "\n"))
}
