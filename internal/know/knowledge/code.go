package knowledge

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
)

// Symbol is a definition, or with only a Path a file or folder.
type Symbol struct{ Path, Owner, Name string }

// String spells it as a line of code references does.
func (s Symbol) String() string {
	return mention.Mention{Path: s.Path, Name: strings.TrimPrefix(s.Owner+"."+s.Name, ".")}.String()
}

// Code says what mentions mean in one snapshot. It is not safe for concurrent use.
type Code struct {
	view    *index.View
	paths   *Paths
	defined map[string][]Symbol
}

// NewCode reads nothing until it is asked.
func NewCode(view *index.View) *Code { return &Code{view: view, defined: map[string][]Symbol{}} }

// Find lists the files and folders that a path, written in the document from, may mean.
func (c *Code) Find(written, from string) []string { return c.allPaths().Find(written, from) }

// Beside reports whether the path exists from the document's folder, or from one above it.
func (c *Code) Beside(written, from string) bool { return c.allPaths().beside(written, from) != "" }

func (c *Code) allPaths() *Paths {
	if c.paths == nil {
		c.paths = NewPaths()
		for _, file := range c.view.Snapshot().Files() {
			c.paths.Add(file.Path)
		}
	}
	return c.paths
}

// Defining lists the definitions of a mention's name, whatever file it gives.
func (c *Code) Defining(m Mention) []Symbol {
	qualifier, name := m.Parts()
	all, known := c.defined[name]
	if !known {
		for _, spelling := range []string{name, name + "?", name + "!"} {
			for _, file := range c.view.Defining(spelling) {
				all = append(all, slices.DeleteFunc(Definitions(file.Path, c.view.Facts(file.Path), name), func(s Symbol) bool { return s.Name != spelling })...)
			}
		}
		c.defined[name] = all
	}
	return slices.DeleteFunc(slices.Clone(all), func(s Symbol) bool { return !s.fits(qualifier) })
}

// Bare drops the ? or ! that ends a name in Ruby, and that prose cannot be trusted to keep apart from its own.
func Bare(name string) string { return strings.TrimRight(name, "?!") }

// Definitions lists a file's definitions of a name. The facts may be nil.
func Definitions(file string, parsed *facts.File, name string) []Symbol {
	var found []Symbol
	for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
		if d := &parsed.Definitions[i]; (d.Name == name || Bare(d.Name) == name) && d.Kind != facts.TestCase && !slices.Contains(found, Symbol{file, d.Owner, d.Name}) {
			found = append(found, Symbol{file, d.Owner, d.Name})
		}
	}
	return found
}

// fits allows a type, a module, or before a telling name a variable that holds a value of the type.
func (s Symbol) fits(qualifier string) bool {
	return qualifier == "" || strings.EqualFold(qualifier, s.Owner) || qualifier == classify.Stem(s.Path) || qualifier == path.Base(path.Dir(s.Path)) ||
		s.Owner != "" && unicode.IsLower(rune(qualifier[0])) && mention.Compound(s.Name)
}

// About lists the files, folders and definitions that mentions in the document
// from clearly mean, in their order. A name that could be many things means none.
func (c *Code) About(mentions []Mention, from string) []Symbol {
	var about []Symbol
	named := map[string]bool{}
	for _, m := range mentions {
		if m.Path == "" || m.Name != "" || m.Setting == mention.InCode && !strings.Contains(m.Path, "/") {
			continue
		}
		if found := c.Find(m.Path, from); len(found) == 1 && found[0] != from {
			named[found[0]] = true
			about = append(about, Symbol{Path: found[0]})
		}
	}
	for _, m := range mentions {
		if m.Name != "" {
			about = append(about, c.meant(m, named)...)
		}
	}
	return convert.Unique(about)
}

func (c *Code) meant(m Mention, named map[string]bool) []Symbol {
	all := c.Defining(m)
	if near := convert.Filter(all, func(s Symbol) bool { return s.Path == m.Path || m.Path == "" && named[s.Path] }); len(near) > 0 {
		return near
	}
	if product := convert.Filter(all, func(s Symbol) bool { return !classify.Test(s.Path) && !classify.Example(s.Path) }); len(product) > 0 {
		all = product
	} else if !mention.Compound(m.Name) || m.Setting == mention.InCode {
		return nil
	}
	// Two allows for a declaration and its body, or a type and its constructor.
	if mention.Compound(m.Name) && len(all) <= 2 || len(all) == 1 && m.Setting != mention.InCode && c.standsAlone(all[0]) {
		return all
	}
	return nil
}

// standsAlone reports whether a plain word that names only this symbol can be taken to mean it.
func (c *Code) standsAlone(s Symbol) bool {
	return slices.ContainsFunc(c.view.Facts(s.Path).Definitions, func(d facts.Definition) bool {
		return d.Name == s.Name && len(d.Name) > 3 && d.Kind != facts.Field && d.Kind != facts.Variable && d.Kind != facts.Module
	})
}

// Paths finds files and folders by the ends of their paths.
type Paths struct {
	all    map[string]bool
	byBase map[string][]string
}

// NewPaths gives an empty set.
func NewPaths() *Paths { return &Paths{map[string]bool{}, map[string][]string{}} }

// Add takes in a file and the folders above it.
func (p *Paths) Add(name string) {
	for ; name != "." && name != "/" && !p.all[name]; name = path.Dir(name) {
		p.all[name] = true
		p.byBase[path.Base(name)] = append(p.byBase[path.Base(name)], name)
	}
}

// Find tries the path from the document's folder and each above it, then as the end of any path.
func (p *Paths) Find(written, from string) []string {
	if name := p.beside(written, from); name != "" {
		return []string{name}
	}
	end := path.Clean("/" + strings.TrimPrefix(written, "@"))
	return convert.Filter(p.byBase[path.Base(end)], func(name string) bool { return strings.HasSuffix("/"+name, end) })
}

func (p *Paths) beside(written, from string) string {
	for folder := path.Dir(from); ; folder = path.Dir(folder) {
		if name := path.Join(".", folder, strings.TrimPrefix(written, "@")); p.all[name] {
			return name
		}
		if folder == "." || folder == "/" {
			return ""
		}
	}
}
