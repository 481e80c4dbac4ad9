// Package verify checks a reviewer's comments against the code, without a
// model. It finds each quote, corrects its line, and says what it cannot confirm.
package verify

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// The statuses, as JSON spells them.
const (
	OK            = "ok"
	Moved         = "moved"
	OutsideChange = "outside_change"
	NotFound      = "not_found"
	Duplicate     = "duplicate"
	Stale         = "stale"
	Unquoted      = "unquoted"
)

// Statuses lists the statuses, the best first.
var Statuses = []string{OK, Moved, OutsideChange, Unquoted, Duplicate, Stale, NotFound}

// IsSetAside reports whether a status keeps a comment from standing in the code.
func IsSetAside(status string) bool {
	return status == NotFound || status == Duplicate || status == Stale
}

// The sides of a diff.
const (
	Old = "old"
	New = "new"
)

// Comment is what a reviewer claims.
type Comment struct {
	ID            json.RawMessage // the reviewer's own, handed back
	Path          string
	Line, EndLine int
	Side          string // Old, New or unstated
	Quote         string
	Message       string
	Severity      string // one of Severities, or unstated
	Rule, Symbol  string
	Suggestion    string
	// Missing says that the comment is about what the change lacks, so it need not quote. It is nil if unstated.
	Missing *bool
	// FromTool marks a SARIF result: its rule is the tool's own, and it need not quote.
	FromTool bool

	oddSeverity string // a word for it that is not known
}

// Verdict is a comment as corrected, with secrets masked.
type Verdict struct {
	Comment
	Status        string
	ClaimedLine   int      // what the reviewer said, where that differs
	NearLine      int      // for the old side, the new side's line at the same place
	Note          string   // the reason for the status
	Flags         []string // what it cites that does not exist
	OnChange      bool     // it is about an edit, or about what the change lacks
	Replacement   string   // its lines with the suggestion applied, if that is sound
	BadSuggestion string   // otherwise why it is not

	wholeLines bool // the quote is all of its lines
}

// Subject is the code that was reviewed.
type Subject struct {
	impact.Subject
	Files *snapshot.Snapshot // as they stand
	Rules *snapshot.Snapshot
	Root  string // the checkout's folder, for comments that give full paths
	// Reviewed is the files as the reviewer saw them; nil if they are taken to be Files.
	Reviewed *Listing
	// Own is the file that holds the comments, if it is among Files. It proves nothing.
	Own string

	// These are called at most once, and only if a comment cites something.
	View      func() (*index.View, error)
	Standards func() (*standards.Set, error)
}

type checker struct {
	Subject
	readers map[string]*excerpt.Reader // by side
	changed map[string]*change.File    // by path
	gaps    map[string][]int           // by path
	sides   map[[2]string]*side        // by path and side
	corpora map[corpusKey]*corpus

	renamed         map[string]string // a changed file's path, by the one that it had
	changedByEnding byEnding
	endings         map[*snapshot.Snapshot]byEnding
}

// Check gives one verdict for each comment, in order.
func Check(ctx context.Context, subject Subject, comments []Comment) ([]Verdict, error) {
	c := &checker{
		Subject: subject, readers: map[string]*excerpt.Reader{New: excerpt.NewReader(subject.Files)},
		changed: map[string]*change.File{}, gaps: map[string][]int{}, sides: map[[2]string]*side{}, corpora: map[corpusKey]*corpus{},
		renamed: map[string]string{}, changedByEnding: byEnding{}, endings: map[*snapshot.Snapshot]byEnding{},
	}
	if subject.Change != nil {
		c.readers[Old] = excerpt.NewReader(subject.Change.Old)
		for i, file := range subject.Change.Files {
			c.changed[file.Path], c.renamed[file.OldPath] = &subject.Change.Files[i], file.Path
			c.changedByEnding.add(file.Path)
		}
	}
	verdicts := make([]Verdict, len(comments))
	confirmed := map[string]*remarks{} // by place
	for i, comment := range comments {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v := c.judge(comment)
		var err error
		if v.Flags, err = c.citations(v.Comment); err != nil {
			return nil, err
		}
		if comment.oddSeverity != "" {
			v.Flags = append(v.Flags, fmt.Sprintf("unknown_severity: %q is taken as %s", text.Clip(secrets.Mask("", comment.oddSeverity), 40), v.Severity))
		}
		v.BadSuggestion = c.suggest(ctx, &v)
		if v.Status != NotFound && v.Status != Stale {
			place := fmt.Sprint(v.Path, " ", v.Side, v.Line)
			if confirmed[place] == nil {
				confirmed[place] = newRemarks()
			}
			if first, repeats := confirmed[place].add(i, v.Message); repeats {
				v.Status, v.Note = Duplicate, fmt.Sprintf("repeats comment %d", first+1)
			}
		}
		c.mask(&v)
		verdicts[i] = v
	}
	return verdicts, nil
}

func (c *checker) judge(comment Comment) Verdict {
	v := Verdict{Comment: comment, Status: NotFound}
	v.Side = cmp.Or(v.Side, New)
	if path, known := c.resolve(comment.Path); known {
		v.Path = path
		c.place(&v, comment.Side)
	} else {
		v.Note = cmp.Or(c.elsewhere(comment), "the project has no such file")
	}
	if comment.IsMissing() {
		c.placeMissing(&v)
	}
	if c.Reviewed != nil && comment.Path != "" && c.Reviewed.Differs(c.Files, v.Path) {
		note := "the file changed since it was reviewed"
		if c.Reviewed.unknown {
			note = "the project changed since it was reviewed, and that snapshot is not in the cache"
		}
		if v.Status == NotFound {
			v.Note = note + "; the quote is not there now"
		} else {
			v.Note = note + "; the quote is still there"
		}
		v.Status = Stale
	}
	return v
}

// place looks for a comment's quote in its file.
func (c *checker) place(v *Verdict, statedSide string) {
	sides := []*side{c.side(v.Path, New), c.side(v.Path, Old)}
	sides[0].named = c.spansOf(v.Symbol, v.Path)
	var found *match
	switch quoted := strings.TrimSpace(v.Quote) != ""; {
	case sides[0].file.Err != nil && sides[1].file.Err != nil:
		v.Note = fmt.Sprintf("the file cannot be read: %v", sides[0].file.Err)
	case quoted:
		if found = locate(sides, v.Quote, v.Line, statedSide); found == nil {
			v.Note = cmp.Or(c.elsewhere(v.Comment), "the file does not hold the quote")
		}
	case !v.FromTool:
		v.Note = "the comment quotes no code"
	case v.Line < 1 || v.Line > sides[0].file.All().End:
		v.Note = "the comment quotes no code, and the file has no such line"
	default:
		found = &match{side: sides[0], span: sides[0].file.Clamp(facts.Span{Start: v.Line, End: max(v.Line, v.EndLine)})}
		v.Note = "the comment quotes no code, so only its line was checked"
	}
	if found == nil {
		return
	}
	v.Status = OK
	if v.Line != found.span.Start || statedSide != "" && statedSide != found.side.name {
		v.Status, v.ClaimedLine = Moved, v.Line
		if found.rival != nil {
			v.Note = fmt.Sprintf("line %d of the change holds the quote too", found.rival.span.Start)
		}
	}
	if found.side.nearness(found.span) == outside {
		v.Status = OutsideChange
	}
	v.Side, v.Line, v.EndLine = found.side.name, found.span.Start, found.span.End
	v.wholeLines, v.OnChange = found.wholeLines, found.side.nearness(found.span) == edited || c.bordersRemoval(v.Path, found.span)
	if v.Side == Old {
		v.NearLine = newLineAt(c.changed[v.Path], v.Line)
	}
}

// spansOf finds the definitions in a file that a comment's symbol names.
func (c *checker) spansOf(symbol, path string) (spans facts.Spans) {
	names := slices.Collect(text.Identifiers(symbol))
	if len(names) == 0 {
		return nil
	}
	view, err := c.View()
	if err != nil || view.Facts(path) == nil {
		return nil // checking the citation reports the error
	}
	for _, i := range view.Facts(path).DefinitionsNamed(names[len(names)-1]) {
		if def := &view.Facts(path).Definitions[i]; len(names) == 1 || def.Owner == "" || def.Owner == names[len(names)-2] {
			spans = append(spans, def.Span)
		}
	}
	return facts.Merge(spans)
}

// elsewhere names another changed file that holds the quote. The comment is not
// moved there, since its message may be about the file that it names.
func (c *checker) elsewhere(comment Comment) string {
	files, note := c.ChangedFiles(), ""
	eachReading([]*side{nil}, comment.Quote, "", func(sides []*side, reading wanted, _ string) *match {
		pieces := pieces(reading.text, reading.elided)
		if len(sides) == 0 || len(pieces) == 0 {
			return nil
		}
		for _, i := range c.mayHold(New, pieces) {
			if i >= len(files) {
				break
			}
			if path := files[i].Path; path != comment.Path && path != c.Own {
				if found := locate([]*side{c.side(path, New)}, comment.Quote, 0, ""); found != nil {
					// Another reading may yet be in an earlier file.
					files, note = files[:i], fmt.Sprintf("the quote is not in that file, but %s:%d has it", path, found.span.Start)
				}
			}
		}
		return nil
	})
	return note
}

// mask hides secrets, and spells out what would steer a terminal. A quote can be part of one, which only its file shows.
func (c *checker) mask(v *Verdict) {
	if v.Status != NotFound && v.Quote != "" {
		file, span := c.side(v.Path, v.Side).file, facts.Span{Start: v.Line, End: v.EndLine}
		if masked := strings.Join(file.Lines(span), "\n"); masked != strings.TrimSuffix(file.Unmasked(span), "\n") {
			v.Quote = masked
		}
	}
	v.Quote, v.Suggestion = secrets.Mask(v.Path, v.Quote), secrets.Mask(v.Path, v.Suggestion)
	if v.Replacement != secrets.Mask(v.Path, v.Replacement) || v.Replacement != text.Visible(v.Replacement) {
		v.Replacement, v.BadSuggestion = "", "it holds a secret or a hidden character"
	}
	v.Message, v.Rule = secrets.Mask("", v.Message), secrets.Mask("", v.Rule)
	for _, field := range []*string{&v.Quote, &v.Suggestion, &v.Message, &v.Rule, &v.Symbol} {
		*field = text.Visible(*field)
	}
}

// A listing's record is, for each file, the checksums of its path and of its blob id.
const (
	listingKey = "listing/1/"
	entrySize  = 8
)

// Listing is enough of a snapshot to tell later which files have changed.
type Listing struct {
	record  []byte
	unknown bool
	ids     map[uint32][]uint32 // the record by path, made when first needed
}

// List makes the listing of a snapshot.
func List(files *snapshot.Snapshot) *Listing {
	record := make([]byte, 0, entrySize*len(files.Files()))
	for _, file := range files.Files() {
		record = binary.BigEndian.AppendUint32(record, checksum(file.Path))
		record = binary.BigEndian.AppendUint32(record, checksum(file.ID))
	}
	return &Listing{record: record}
}

// Remember keeps a snapshot's listing, since its id alone does not say what it held.
func Remember(store *cache.Cache, files *snapshot.Snapshot) {
	if key := listingKey + files.ID(); store.Get(key) == nil {
		store.Put(key, List(files).record)
	}
}

// Recall gives the listing of the snapshot with that id. If the cache lacks it,
// found is false and every file counts as changed.
func Recall(store *cache.Cache, id string) (listing *Listing, found bool) {
	record := store.Get(listingKey + id)
	return &Listing{record: record, unknown: record == nil}, record != nil
}

// Differs reports whether the file at path was edited, added or removed between the listing and now.
func (l *Listing) Differs(now *snapshot.Snapshot, path string) bool {
	if l.unknown {
		return true
	}
	if l.ids == nil {
		l.ids = map[uint32][]uint32{}
		for entry := l.record; len(entry) >= entrySize; entry = entry[entrySize:] {
			name := binary.BigEndian.Uint32(entry)
			l.ids[name] = append(l.ids[name], binary.BigEndian.Uint32(entry[4:]))
		}
	}
	ids := l.ids[checksum(path)]
	if file, exists := now.Lookup(path); exists {
		return !slices.Contains(ids, checksum(file.ID))
	}
	return ids != nil
}

func checksum(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }
