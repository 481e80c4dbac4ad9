package impact

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// How the change stands to a name that its code uses.
type How int

// The ways, from the most direct.
const (
	Starts How = iota // only added or named lines use it
	Stops             // only removed lines did
	Keeps             // the changed lines use it on both sides
	Beside            // an unchanged line of a changed function does
)

// A Use is all that one changed file does with one definition.
type Use struct {
	Target resolve.Symbol // on the new side
	File   *File
	How    How
	// Nearness is 1 for a changed line, and falls with the distance from one.
	Nearness                     float64
	Calls, Reads, Writes, Proven bool // Proven is false for a name match
}

// Uses lists what the changed code refers to, in the order of the files and their lines. Imports do not count.
func (im *Impact) Uses() []*Use {
	if im.uses == nil {
		im.uses = []*Use{}
		for _, file := range im.Files {
			im.uses = append(im.uses, im.usesOf(file)...)
		}
	}
	return im.uses
}

func (im *Impact) usesOf(file *File) (uses []*Use) {
	byTarget := map[resolve.Symbol]*Use{}
	add := func(side *Side, path string, span facts.Span, how How, nearness func(line int) float64) {
		for _, found := range side.Graph.Uses(path, span) {
			target, exists, r := found.Target, true, &side.Facts(path).References[found.Index]
			if side == im.Old {
				target, exists = im.SymbolNow(target)
			}
			if !exists || r.Use == facts.Imported || im.New.Graph.Definition(target).Kind == facts.Module {
				continue
			}
			use := byTarget[target]
			switch {
			case use == nil:
				use = &Use{Target: target, File: file, How: how}
				byTarget[target], uses = use, append(uses, use)
			case how == Beside && use.How != Beside:
				continue
			case how == Stops && use.How == Starts:
				use.How = Keeps
			}
			writes := !found.Call && side.Writes(path, found.Line, r.Name)
			use.Calls, use.Reads, use.Writes = use.Calls || found.Call, use.Reads || !found.Call && !writes, use.Writes || writes
			use.Nearness, use.Proven = max(use.Nearness, nearness(found.Line)), use.Proven || found.Certainty == resolve.Resolved
		}
	}
	changed := func(int) float64 { return 1 }
	for _, span := range file.Lines {
		add(im.New, file.Path, span, Starts, changed)
	}
	for _, span := range file.OldLines {
		add(im.Old, file.Change.OldPath, span, Stops, changed)
	}
	for _, def := range file.Definitions {
		if def.CodeChanged && def.Kind.Callable() && def.Old != nil && !im.New.IsTest(file.Path, def.Line) {
			const reach = 40 // lines
			around := facts.Merge(convert.All(def.Touched, func(line int) facts.Span { return def.Span.Around(line, reach) }))
			for _, span := range around {
				add(im.New, file.Path, span, Beside, def.nearness)
			}
		}
	}
	return uses
}

func (d *Definition) nearness(line int) float64 {
	const half = 6 // lines
	distance := slices.Min(convert.All(d.Touched, func(touched int) int { return max(touched-line, line-touched) }))
	return half / float64(half+distance)
}

// What stands around a name that is written, in any of the languages: an assignment to
// it or to an element of it, a step, a call that changes a collection, an address or a removal.
var (
	afterWritten = text.Pattern(`^(?:\[[^=]*\])*(?:\s*(?:, *[\w.]+)*\s*(?:[-+*/%|&^:]|<<|>>|\|\||&&|\?\?|&\^)?=(?:[^=~>]|$)|\+\+|--|: [^=]*=[^=]| << |` +
		`(?:\.|->)(?i:add|append|push|put|insert|set|store|clear|reset|remove|delete|pop|erase|extend|update|swap|take|replace|discard)\w*[!(])`)
	beforeWritten = text.Pattern(`(?:\+\+|--|[(, ]&(?:mut )?|\b(?:del|delete|out|ref) |(?i:delete|unset|free)\()[$@]?(?:\w+(?:\.|->))*$`)
)

// Writes reports whether a line changes what a name holds, going by the text around the name.
func (s *Side) Writes(path string, line int, name string) bool {
	code := s.Text(path, facts.At(line))
	for at := 0; name != ""; {
		i := strings.Index(code[at:], name)
		if i < 0 {
			break
		}
		before, after := code[:at+i], code[at+i+len(name):]
		if at += i + len(name); before != "" && text.IsWordByte(before[len(before)-1]) {
			continue
		}
		isKey := strings.HasPrefix(after, ": ") && (strings.TrimSpace(before) == "" || strings.ContainsAny(strings.TrimSpace(before)[len(strings.TrimSpace(before))-1:], "{,"))
		if isKey || afterWritten().MatchString(after) || beforeWritten().MatchString(before) && (after == "" || !text.IsWordByte(after[0]) && after[0] != '.' && after[0] != '-') {
			return true
		}
	}
	return false
}
