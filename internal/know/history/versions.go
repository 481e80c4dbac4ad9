package history

import "slices"

// Version is a file as a commit left it.
type Version struct {
	Commit string
	Path   string // its name then
}

// Versions lists, newest first, the commits that touched the file with this path today.
func (h *History) Versions(path string) []Version {
	var versions []Version
	for _, at := range h.touches[path] {
		c := &h.commits[at]
		for i, present := range c.present {
			if present == path {
				versions = append(versions, Version{c.record.id, c.record.edits[i].path})
				break
			}
		}
	}
	return versions
}

// Names maps every path that the commits touched to what its file was last
// called. Whether that still exists is for the caller to see.
func (h *History) Names() map[string]string {
	names := map[string]string{}
	for i := range h.commits {
		for j, e := range h.commits[i].record.edits {
			for _, name := range [...]string{e.path, e.from} {
				if name != "" && names[name] == "" {
					names[name] = h.commits[i].present[j]
				}
			}
		}
	}
	return names
}

// Since is how many of a file's versions are newer than a commit.
func (h *History) Since(path, commit string) int {
	for at := range h.commits {
		if h.commits[at].record.id == commit {
			newer, _ := slices.BinarySearch(h.touches[path], at)
			return newer
		}
	}
	return 0 // a merge at the tip, which has no edits of its own
}
