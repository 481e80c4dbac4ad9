package parse

import "strings"

// Conventions is what a language's code says by its spelling, beyond the facts. Any field may be empty.
type Conventions struct {
	// FolderFiles are the names, without an extension, of files that stand for their folder.
	FolderFiles []string
	// PackageExtension is that of the files which share a package by sharing a folder.
	PackageExtension string

	SpecialAffix string // starts and ends the names that the language itself calls, and may provide
	NameEndings  string // the marks that a name may end in

	OverrideWord string // in lower case: says above or before a method's name that it replaces a base's
	SuperPrefix  string // comes before a method's name in a call of the base's version
	SuperWord    string // calls the base's version without naming it

	// WrongCallSigns show, on a call's line or the one above, that a test means it to be wrong.
	WrongCallSigns []string
}

// IsSpecial reports whether the language itself calls, and may provide, a name such as __enter__.
func (c *Conventions) IsSpecial(name string) bool {
	return c.SpecialAffix != "" && strings.HasPrefix(name, c.SpecialAffix) && strings.HasSuffix(name, c.SpecialAffix)
}
