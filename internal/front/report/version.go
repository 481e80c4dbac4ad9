package report

import (
	"cmp"
	"runtime/debug"
)

// release is set by scripts/release.
var release string

// Version is the release, or else the module's version, which Go derives from the commit.
func Version() string {
	module := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(release, module, "(devel)")
}
