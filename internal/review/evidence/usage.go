package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// mostFilesRead bounds the files in which all names together are looked for.
const mostFilesRead = 250

// offerUsage offers the other code that uses what the changed code writes, reads, starts to call or stops using.
func offerUsage(in *Input, out *Offers) {
	uses := slices.DeleteFunc(slices.Clone(in.Uses()), func(use *impact.Use) bool {
		def := in.New.Graph.Definition(use.Target)
		return use.File.Whole || !use.Proven || in.New.IsTestFile(use.File.Path) || !holdsState(def) && (!def.Kind.Callable() || use.How > impact.Stops)
	})
	promise := func(use *impact.Use) float64 {
		return use.Nearness * rarity(len(in.New.Mentioning(in.New.Graph.Definition(use.Target).Name)))
	}
	slices.SortStableFunc(uses, func(a, b *impact.Use) int { return cmp.Compare(promise(b), promise(a)) })
	finder := userFinder{Input: in, filesLeft: mostFilesRead}
	var getters []tie
	for _, use := range uses {
		def := in.New.Graph.Definition(use.Target)
		sites, users := finder.find(use.Target, use.File.Path)
		for _, accessor := range accessorsOf(in.New, use.Target) {
			more, moreUsers := finder.find(accessor, use.File.Path)
			sites, users = append(sites, more...), users+moreUsers
		}
		for _, s := range sites {
			t := tie{kind: pack.Usage, clue: AlsoUses, strength: use.Nearness * use.File.Weight * rarity(users), reason: "also reads " + def.Qualified()}
			written := slices.DeleteFunc(slices.Clone(s.Lines), func(line int) bool { return !in.New.Writes(s.Path, line, bareName(def)) })
			switch {
			case def.Kind.Callable():
				t.clue, t.reason = AlsoCalls, "also "+s.Verb()+" "+def.Qualified()
			case use.Reads && len(written) > 0:
				t.clue, t.reason, s.Lines = OtherEnd, "writes "+def.Qualified()+", which the changed code reads", written
			case use.Writes && len(written) < len(s.Lines):
				t.clue, t.reason = OtherEnd, "reads "+def.Qualified()+", which the changed code writes"
			case len(written) > 0:
				t.reason = "also writes " + def.Qualified()
			}
			if use.How == impact.Beside {
				t.clue, t.strength = UsesBeside, t.strength*float64(1+convert.Bit(t.clue == OtherEnd))
			}
			if s.Certainty != resolve.Resolved {
				t = t.byName()
			}
			if out.tie(t.at(s)); t.clue == OtherEnd && s.Unit != nil && isThin(s.Unit) {
				getters = append(getters, t.at(s))
			}
		}
	}
	offerPeersUsers(in, out, &finder)
	finder.followCallers(out, getters)
}

// accessorsOf lists the methods that one line declares to give others a private field.
func accessorsOf(side *impact.Side, field resolve.Symbol) (accessors []resolve.Symbol) {
	def := side.Graph.Definition(field)
	if !def.Is(facts.Assigned) {
		return nil
	}
	for i, other := range side.Facts(field.Path).Definitions {
		if other.Kind == facts.Method && other.Owner == def.Owner && other.Span.Len() == 1 && bareName(&other) == bareName(def) {
			accessors = append(accessors, resolve.Symbol{Path: field.Path, Index: i})
		}
	}
	return accessors
}

// bareName is a name without the signs that mark a field or a setter.
func bareName(def *facts.Definition) string {
	return strings.TrimFunc(def.Name, func(r rune) bool { return r < utf8.RuneSelf && !text.IsWordByte(byte(r)) })
}

func holdsState(def *facts.Definition) bool {
	return def.Kind == facts.Field || def.Kind == facts.Variable || def.Kind == facts.Constant || def.Kind == facts.Macro && len(def.Params) == 0 || def.Is(facts.Property)
}

// offerPeersUsers offers the code that uses the neighbours of a new member, and so may have to use it too.
func offerPeersUsers(in *Input, out *Offers, finder *userFinder) {
	const mostMembers = 8
	members := slices.DeleteFunc(in.NewMembers(), func(def *impact.Definition) bool { return !holdsState(def.Definition) })
	for _, def := range members[:min(len(members), mostMembers)] {
		for _, peer := range peersOf(in, def) {
			sites, users := finder.find(peer, def.File.Path)
			for _, s := range sites {
				reason := fmt.Sprintf("uses %s, beside which %s is new", in.New.Graph.Definition(peer).Qualified(), def.Name)
				out.tie(tie{kind: pack.Usage, clue: ListsPeers, strength: rarity(users) * rarity(len(members)), reason: reason}.at(s))
			}
		}
	}
}

// peersOf is the nearest few older definitions of the same kind, in the same type or run of lines.
func peersOf(in *Input, def *impact.Definition) (peers []resolve.Symbol) {
	const most, reach = 3, 6
	all := in.New.Facts(def.File.Path).Definitions
	for step := 1; step <= reach; step++ {
		for _, i := range []int{def.Symbol.Index - step, def.Symbol.Index + step} {
			if i >= 0 && i < len(all) && len(peers) < most && all[i].Kind == def.Kind && all[i].Parent == def.Parent && !in.Adds(def.File.Path, all[i].Line) &&
				(def.Parent >= 0 || max(all[i].Line-def.Line, def.Line-all[i].Line) <= 2*step) {
				peers = append(peers, resolve.Symbol{Path: def.File.Path, Index: i})
			}
		}
	}
	return peers
}
