package alerts

import (
	"fmt"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
)

// noteUnread says in which code a broken use would have gone unseen.
func (out *Found) noteUnread(in *Input) {
	if in.Old == nil || in.Part != nil {
		return
	}
	if names := convert.Unique(append(in.New.Graph.Crowded(), in.Old.Graph.Crowded()...)); len(names) > 0 {
		out.note(fmt.Sprintf("Of the files that hold %s, only the nearest %d were checked.", text.Some(names, 5), resolve.MostRead))
	}
	isMissingCode := func(skip index.Skip) bool { return skip.Reason == index.Missing && lang.Detect(skip.Path) != nil }
	if missing := convert.Count(in.New.Skipped(), isMissingCode); missing > 0 {
		out.note(fmt.Sprintf("Uses were not checked in %s that this clone lacks.", text.Count(missing, "source file")))
	}
}
