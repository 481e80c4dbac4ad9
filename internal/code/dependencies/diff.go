package dependencies

import (
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
)

// Change is what happened to one package.
type Change struct {
	Name     string
	Step     Step
	From, To []string // versions or ranges, the lowest first. Never an address or a digest
	Indirect bool
	// Beyond has the versions at which an added package was there already, or a removed one stays, for the sake of others.
	Beyond []string
	Files  []string // that say so
	// Imports has those of the package under each of its names. It is empty for a copy that only other packages see.
	Imports []Imports

	key string
}

// A group is the entries of one package in one file.
type group struct{ direct, indirect []entry }

func (e *ecosystem) group(entries []entry) map[string]group {
	groups := make(map[string]group, len(entries))
	for _, each := range entries {
		key := e.key(each.name)
		g := groups[key]
		if each.role == direct {
			g.direct = append(g.direct, each)
		} else {
			g.indirect = append(g.indirect, each)
		}
		groups[key] = g
	}
	return groups
}

// diff compares two versions of a file.
func (e *ecosystem) diff(file string, before, after []entry) (changes []Change) {
	old, now := e.group(before), e.group(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		was, is := old[key], now[key]
		c, changed := difference(was.direct, is.direct)
		users := slices.Concat(is.direct, was.direct)
		switch {
		case changed && c.Step == Added:
			c.Beyond = versions(was.indirect)
		case changed && c.Step == Removed:
			c.Beyond = versions(is.indirect)
		case !changed:
			c, changed = difference(slices.Concat(was.direct, was.indirect), slices.Concat(is.direct, is.indirect))
			if len(c.To) > 0 && !slices.ContainsFunc(c.To, func(v string) bool { return !slices.Contains(c.From, v) }) && c.Step != Resourced {
				c.Step = Changed // a copy less
			}
			if c.Indirect = true; len(users) > 0 {
				users = nil
			} else {
				users = slices.Concat(is.indirect, was.indirect)
			}
		}
		if !changed || !plainName().MatchString(c.Name) {
			continue
		}
		c.key, c.Files = key, []string{file}
		for _, user := range convert.UniqueBy(users, func(each entry) string { return each.name }) {
			c.Imports = append(c.Imports, e.importsAmong(user, after))
		}
		changes = append(changes, c)
	}
	return changes
}

// importsAmong leaves a Go module's imports to a module that is nested in it.
func (e *ecosystem) importsAmong(user entry, all []entry) Imports {
	if e != golang {
		return e.imports(user)
	}
	nested := convert.Filter(all, func(other entry) bool { return strings.HasPrefix(other.name, user.name+"/") })
	return e.imports(user).except(convert.All(nested, e.imports))
}

func difference(before, after []entry) (c Change, changed bool) {
	same := func(a, b entry) bool { return a.version == b.version && a.origin == b.origin }
	lacking := func(from, in []entry) bool {
		return slices.ContainsFunc(from, func(a entry) bool { return !slices.ContainsFunc(in, func(b entry) bool { return same(a, b) }) })
	}
	if !lacking(before, after) && !lacking(after, before) {
		return Change{}, false
	}
	c = Change{From: versions(before), To: versions(after)}
	gone := convert.Filter(c.From, func(v string) bool { return !slices.Contains(c.To, v) })
	come := convert.Filter(c.To, func(v string) bool { return !slices.Contains(c.From, v) })
	if len(gone) > 0 && len(come) > 0 {
		c.From, c.To = gone, come
	}
	named := slices.Concat(after, before)
	c.Name = named[max(0, slices.IndexFunc(named, func(e entry) bool { return slices.Contains(come, shown(e.version)) }))].name
	switch {
	case len(before) == 0:
		c.Step = Added
	case len(after) == 0:
		c.Step = Removed
	case len(c.From) == 0 || len(c.To) == 0: // another file sets the version now, or did
		c.Step = Changed
	case len(gone)+len(come) > 0:
		c.Step = stepAmong(c.From, c.To)
	case slices.ContainsFunc(named, func(e entry) bool { return e.origin != "" || shown(e.version) != e.version }):
		c.Step = Resourced
	default:
		return Change{}, false
	}
	return c, true
}

func versions(entries []entry) []string {
	list := convert.Unique(convert.All(entries, func(e entry) string { return shown(e.version) }))
	list = convert.Filter(list, func(version string) bool { return version != "" })
	slices.SortFunc(list, compareVersions)
	return list
}
