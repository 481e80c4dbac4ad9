package javalike

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// accessorNames lists the names of a property's accessors, or that of an accessor's property.
func accessorNames(name string) []string {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
			return []string{strings.ToLower(rest[:1]) + rest[1:]}
		}
	}
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return nil
	}
	capital := strings.ToUpper(name[:1]) + name[1:]
	return []string{"get" + capital, "set" + capital}
}

// usersOfAccessor is the extension of the files that can reach a member under another name, or "".
func (l *Layout) usersOfAccessor(d resolve.Def, name string) string {
	own, users := d.Get().Name, l.rules(d.File).AccessorUsers
	owner, ok := d.Parent()
	if !ok || users == nil || d.Get().Kind == facts.Field && len(name) <= len(own) ||
		!slices.Contains(accessorNames(own), name) && !slices.Contains(accessorNames(name), own) {
		return ""
	}
	return users(d, owner)
}

// OtherNames lists the short name of a type, the accessors of a field, or the property of a getter.
func (l *Layout) OtherNames(d resolve.Def) []resolve.SearchTerm {
	name := d.Get().Name
	if short := strings.TrimSuffix(name, l.rules(d.File).TypeSuffix); short != name && short != "" {
		return []resolve.SearchTerm{{Name: short, Word: short, Of: d}}
	}
	var terms []resolve.SearchTerm
	for _, other := range accessorNames(name) {
		if users := l.usersOfAccessor(d, other); users != "" {
			terms = append(terms, resolve.SearchTerm{Name: other, Word: other, Of: d, Suffix: users})
		}
	}
	return terms
}
