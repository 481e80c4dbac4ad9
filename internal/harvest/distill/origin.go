package distill

import (
	"path"
	"strings"
)

// An origin is where a summary lies.
type origin struct {
	folder string
	exists func(name string) bool // by path from the root
}

// resolve gives the path from the root that a link means, with any :LINE after it. Agents often link from the root,
// and summaries get moved, so the summary's folder is put in front only if the file is there.
func (o origin) resolve(written string) string {
	name, _, _ := strings.Cut(written, ":")
	if !path.IsAbs(name) && o.exists(path.Join(o.folder, name)) {
		return path.Join(o.folder, written)
	}
	return path.Clean("." + path.Join("/", written)) // without any leading ../
}
