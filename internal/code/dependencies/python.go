package dependencies

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/base/text"
)

// requirement is PEP 508: a name, extras, and then a range or an address, up to the markers and options.
var requirement = text.Pattern(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+)|\(?([<>=!~][^;#)\\]*?)\)?)?\s*(?:$|[;#\\]|\s--)`)

var eggName = text.Pattern(`^(?:-e\s+|--editable[ =])?(\w+\+\S+)#egg=([\w.-]+)`)

func (l *listing) addRequirement(line string) bool {
	line = strings.TrimSpace(line)
	if m := eggName().FindStringSubmatch(line); m != nil {
		l.add(m[2], m[1])
		return true
	}
	m := requirement().FindStringSubmatch(line)
	if m == nil || text.HasAnySuffix(m[1], ".whl", ".gz", ".zip") {
		return false
	}
	version := strings.Join(strings.Fields(m[3]), "")
	if !strings.Contains(version, ",") {
		version = strings.TrimLeft(version, "=")
	}
	l.add(m[1], cmp.Or(m[2], version, anyVersion))
	return true
}

// readRequirements takes a file with "# via" comments for a lockfile, as pip-compile and uv write them.
func readRequirements(content string, into *listing) error {
	var via []string
	for line := range strings.Lines(content) {
		if into.addRequirement(line) {
			via = append(via, "")
		}
		if _, comment, ok := strings.Cut(line, "#"); ok && len(via) > 0 && line[0] != '#' && (via[len(via)-1] != "" || strings.HasPrefix(comment, " via")) {
			via[len(via)-1] += comment
		}
	}
	for i, askers := range via {
		if askers != "" {
			into.locked, into.entries[i].role = true, unstated
			if text.HasAny(askers, " -r ", ".toml)", "(setup.") {
				into.entries[i].role = direct
			}
		}
	}
	return nil
}

func readPyproject(content string, into *listing) error {
	var file struct {
		Project struct {
			Name         string
			Dependencies []any
			Optional     map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any         `toml:"dependency-groups"`
		Build  struct{ Requires []any } `toml:"build-system"`
		Tool   struct {
			Uv struct {
				Dev []any `toml:"dev-dependencies"`
			}
			Pdm struct {
				Dev map[string][]any `toml:"dev-dependencies"`
			}
			Poetry struct {
				Dependencies table
				Dev          table `toml:"dev-dependencies"`
				Group        map[string]struct{ Dependencies table }
			}
		}
	}
	err := toml.Unmarshal([]byte(content), &file)
	into.own = file.Project.Name
	lines := slices.Concat(file.Project.Dependencies, file.Build.Requires, file.Tool.Uv.Dev)
	for _, groups := range []map[string][]any{file.Project.Optional, file.Groups, file.Tool.Pdm.Dev} {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			lines = append(lines, groups[name]...)
		}
	}
	for _, line := range lines {
		into.addRequirement(textOf(line)) // a table includes another group
	}
	poetry := file.Tool.Poetry
	delete(poetry.Dependencies, "python")
	into.addTable(poetry.Dependencies)
	into.addTable(poetry.Dev)
	for _, name := range slices.Sorted(maps.Keys(poetry.Group)) {
		into.addTable(poetry.Group[name].Dependencies)
	}
	return err
}

func readPipfile(content string, into *listing) error {
	var file struct {
		Packages table
		Dev      table `toml:"dev-packages"`
	}
	err := toml.Unmarshal([]byte(content), &file)
	into.addTable(file.Packages)
	into.addTable(file.Dev)
	return err
}

func readPipfileLock(content string, into *listing) error {
	root, err := parseObject(content)
	for category, packages := range root.ForEach {
		for name, p := range packages.ForEach {
			e := entry{name: name.Str, version: strings.TrimLeft(p.Get("version").Str, "="), role: unstated}
			if repository := p.Get("git").Str; repository != "" {
				e.version, e.origin = cmp.Or(e.version, fromGit), repository+p.Get("ref").Str
			}
			if category.Str != "_meta" && e.version != "" {
				into.entries = append(into.entries, e)
			}
		}
	}
	return err
}

func readPoetryLock(content string, into *listing) error {
	var lock struct {
		Package []struct {
			Name, Version, Revision string
			Source                  struct {
				Revision string `toml:"resolved_reference"`
			}
		}
	}
	err := toml.Unmarshal([]byte(content), &lock)
	for _, p := range lock.Package {
		into.entries = append(into.entries, entry{name: p.Name, version: p.Version, origin: p.Revision + p.Source.Revision, role: unstated})
	}
	return err
}

func readUvLock(content string, into *listing) error {
	type edge struct{ Name, Version string }
	var lock struct {
		Package []struct {
			Name, Version string
			Source        struct{ Editable, Virtual, Git, URL string }
			Dependencies  []edge
			Optional      map[string][]edge `toml:"optional-dependencies"`
			Dev           map[string][]edge `toml:"dev-dependencies"`
		}
	}
	err := toml.Unmarshal([]byte(content), &lock)
	asked := map[string]bool{}
	for _, p := range lock.Package {
		if p.Source.Editable+p.Source.Virtual == "" {
			into.entries = append(into.entries, entry{name: p.Name, version: p.Version, origin: p.Source.Git + p.Source.URL, role: unstated})
			continue
		}
		for _, edges := range slices.AppendSeq(slices.AppendSeq([][]edge{p.Dependencies}, maps.Values(p.Optional)), maps.Values(p.Dev)) {
			for _, to := range edges {
				asked[to.Name] = true
			}
		}
	}
	for i, e := range into.entries {
		if len(asked) > 0 {
			into.entries[i].role = directIf(asked[e.name])
		}
	}
	return err
}

// pythonModules has the common packages whose module cannot be told from their name.
var pythonModules = map[string]string{
	"attrs": "attr", "beautifulsoup4": "bs4", "djangorestframework": "rest_framework", "dnspython": "dns",
	"django-cors-headers": "corsheaders", "django-filter": "django_filters", "factory-boy": "factory",
	"gitpython": "git", "grpcio": "grpc", "ipython": "IPython", "mysqlclient": "MySQLdb", "opencv-python": "cv2",
	"opencv-python-headless": "cv2", "pillow": "PIL", "protobuf": "google.protobuf", "pycryptodome": "Crypto",
	"pymupdf": "fitz", "pyopenssl": "OpenSSL", "scikit-image": "skimage", "scikit-learn": "sklearn",
	"pyjwt": "jwt", "pyyaml": "yaml", "pyzmq": "zmq", "pyserial": "serial", "pynacl": "nacl",
}

func pythonImports(e entry) Imports {
	name := foldedName(e.name)
	bare := name
	for _, prefix := range []string{"types-", "python-", "django-"} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	for _, suffix := range []string{"-binary", "-python", "-py"} {
		bare = strings.TrimSuffix(bare, suffix)
	}
	modules := []string{cmp.Or(pythonModules[name], strings.ReplaceAll(bare, "-", "_")), e.name}
	// Any hyphen may be where a namespace package ends, as in llama_index.core.
	for joined := range strings.Count(name, "-") + 1 {
		modules = append(modules, strings.ReplaceAll(strings.Replace(name, "-", "_", joined), "-", "."))
	}
	return under(".", modules...)
}
