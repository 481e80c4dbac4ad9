package dependencies

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Tree is the files on one side of a change.
type Tree struct {
	Paths []string // sorted; only those for which [Lists] holds are needed
	// Text gives a decoded file. Its error completes a sentence about the file, as "is too large" does.
	Text func(path string) (string, error)
}

// mostManifests bounds the unchanged manifests that are read for one file, the nearest first.
const mostManifests = 300

// A side reads the files of one ecosystem in a tree, each once.
type side struct {
	Tree
	*ecosystem
	read   map[string]listing
	faults map[string]error
	near   map[string][]string // the manifests, by folder
}

func newSide(tree Tree, e *ecosystem) *side {
	tree.Paths = convert.Filter(tree.Paths, e.lists)
	return &side{tree, e, map[string]listing{}, map[string]error{}, map[string][]string{}}
}

func (e *ecosystem) lists(file string) bool {
	f := formatOf(file)
	return f != nil && f.ecosystem == e
}

func (s *side) has(file string) bool {
	_, found := slices.BinarySearch(s.Paths, file)
	return found
}

// listing is empty for a file that is absent or cannot be read.
func (s *side) listing(file string) listing {
	l, ok := s.read[file]
	if !ok && s.has(file) {
		content, err := s.Text(file)
		if err == nil {
			l, err = parse(file, content)
		}
		s.read[file], s.faults[file] = l, err
	}
	return l
}

// manifests lists those that bear on a file: its project's or, where versions are central, those above it too.
func (s *side) manifests(file string) []string {
	folder := scope(file)
	if found, ok := s.near[folder]; ok {
		return found
	}
	found := convert.Filter(s.Paths, func(other string) bool {
		return !formatOf(other).locked && (within(other, folder) || s.central && within(folder, scope(other)))
	})
	rank := func(other string) int {
		if within(folder, scope(other)) {
			return -len(path.Join("/", scope(other)))
		}
		return strings.Count(other, "/")
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	s.near[folder] = found[:min(len(found), mostManifests)]
	return s.near[folder]
}

// isDeclared reports whether a manifest stands behind a lockfile.
func (s *side) isDeclared(lockfile string) bool {
	return slices.ContainsFunc(s.manifests(lockfile), func(file string) bool { return !s.listing(file).locked })
}

// supplies reports whether a manifest near the listed one asks for a package on behalf of a source file.
func (s *side) supplies(listed, source, key string) bool {
	return slices.ContainsFunc(s.manifests(listed), func(file string) bool {
		return within(source, scope(file)) && !s.isApart(path.Dir(source), scope(file)) &&
			slices.ContainsFunc(s.listing(file).entries, func(e entry) bool { return e.role == direct && s.key(e.name) == key })
	})
}

// entries is a file's packages, with its properties filled in and every role settled.
func (s *side) entries(file string) []entry {
	l := s.listing(file)
	entries := slices.Clone(l.entries)
	if l.locked {
		s.settle(file, entries)
	}
	for i, e := range entries {
		if s.central {
			entries[i].name, entries[i].version = s.expand(file, e.name), s.expand(file, e.version)
		}
	}
	return entries
}

var reference = text.Pattern(`\$(?:\{([^}]+)\}|\(([\w.-]+)\)|([\w.]*\w))`)

func (s *side) expand(file, value string) string {
	const deepest, longest = 4, 200 // properties may refer to each other in a circle
	for depth := 0; depth < deepest && len(value) < longest && strings.Contains(value, "$"); depth++ {
		value = reference().ReplaceAllStringFunc(value, func(match string) string {
			name := strings.Trim(match, "${}()")
			if _, quoted, ok := strings.Cut(strings.ReplaceAll(name, "'", `"`), `"`); ok { // property("name")
				name, _, _ = strings.Cut(quoted, `"`)
			}
			for _, other := range append([]string{file}, s.manifests(file)...) {
				properties := s.listing(other).properties
				found := properties[name]
				if found == "" && s.ecosystem == gradle { // as in rootProject.ext.name
					found = properties[strings.TrimPrefix(path.Ext(name), ".")]
				}
				if found != "" && (other == file || within(file, scope(other))) {
					return found
				}
			}
			return match
		})
	}
	return value
}

// settle asks the manifests which of a lockfile's packages are direct, and what they are imported as.
func (s *side) settle(file string, entries []entry) {
	declared, told := map[string][]entry{}, false
	for _, manifest := range s.manifests(file) {
		if l := s.listing(manifest); !l.locked && !s.isApart(scope(manifest), scope(file)) {
			for _, e := range l.entries {
				declared[s.key(e.name)], told = append(declared[s.key(e.name)], e), true
			}
		}
	}
	asksFor := func(e entry) bool {
		return slices.ContainsFunc(declared[s.key(e.name)], func(d entry) bool { return slices.Contains(e.ranges, d.version) })
	}
	matched := map[string]bool{}
	for _, e := range entries {
		matched[e.name] = matched[e.name] || asksFor(e)
		told = told || e.role == direct
	}
	for i, e := range entries {
		wanted := declared[s.key(e.name)]
		if e.role == unstated { // where nothing tells them apart, none is put last
			entries[i].role = directIf(!told || len(wanted) > 0 && (!matched[e.name] || asksFor(e)))
		}
		for _, d := range wanted {
			entries[i].modules = slices.Concat(entries[i].modules, d.modules)
		}
	}
}

// isApart reports whether a folder lies in a project of its own below top, with its own versions.
func (s *side) isApart(folder, top string) bool {
	for ; !s.central && folder != top && folder != "."; folder = path.Dir(folder) {
		for _, f := range formats {
			if f.ecosystem == s.ecosystem && (f.locked || f.ecosystem == golang) && s.has(folder+"/"+f.names[0]) {
				return true
			}
		}
	}
	return false
}
