// Package lang lists the languages, each of which has a folder here. A path goes in,
// and the parser for it comes out, with the rules by which its names are resolved.
package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang/c"
	"github.com/dossier/dossier/internal/code/lang/csharp"
	"github.com/dossier/dossier/internal/code/lang/golang"
	"github.com/dossier/dossier/internal/code/lang/java"
	"github.com/dossier/dossier/internal/code/lang/javascript"
	"github.com/dossier/dossier/internal/code/lang/kotlin"
	"github.com/dossier/dossier/internal/code/lang/php"
	"github.com/dossier/dossier/internal/code/lang/python"
	"github.com/dossier/dossier/internal/code/lang/ruby"
	"github.com/dossier/dossier/internal/code/lang/rust"
	"github.com/dossier/dossier/internal/code/lang/scala"
	"github.com/dossier/dossier/internal/code/lang/shell"
	"github.com/dossier/dossier/internal/code/lang/sql"
	"github.com/dossier/dossier/internal/code/lang/swift"
	"github.com/dossier/dossier/internal/code/lang/terraform"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// families groups the languages whose files can use each other's definitions.
var families = []struct {
	languages []*parse.Language
	dialect   func() *resolve.Dialect
}{
	{c.Languages, c.Dialect},
	{csharp.Languages, csharp.Dialect},
	{golang.Languages, golang.Dialect},
	{slices.Concat(java.Languages, kotlin.Languages, scala.Languages), kotlin.Dialect},
	{javascript.Languages, javascript.Dialect},
	{php.Languages, php.Dialect},
	{python.Languages, python.Dialect},
	{ruby.Languages, ruby.Dialect},
	{rust.Languages, rust.Dialect},
	{shell.Languages, shell.Dialect},
	{sql.Languages, sql.Dialect},
	{swift.Languages, swift.Dialect},
	{terraform.Languages, terraform.Dialect},
}

var byName = func() map[string]*parse.Language {
	languages := map[string]*parse.Language{}
	for _, family := range families {
		for _, language := range family.languages {
			languages[language.Name] = language
		}
	}
	return languages
}()

// Detect returns the language of the file at path, or nil if it is not parsed.
func Detect(file string) *parse.Language {
	language := OfFormat(classify.FormatOf(file))
	if language != nil && language.Except != "" && strings.HasSuffix(file, language.Except) {
		return nil
	}
	return language
}

// DetectIn is Detect for a file whose text is at hand, and which may be a script that names its language.
func DetectIn(file, source string) *parse.Language {
	if classify.MayBeScript(file) {
		file = classify.ScriptExtension(source)
	}
	return Detect(file)
}

// OfFormat returns the language of a format, or nil if it is not parsed.
func OfFormat(format *classify.Format) *parse.Language {
	return cmp.Or(byName[format.Name], byName[format.Base])
}

// Dialect returns the rules of a [parse.Language.Family], or nil.
func Dialect(name string) *resolve.Dialect {
	for _, family := range families {
		if family.languages[0].Family == name {
			return family.dialect()
		}
	}
	return nil
}

// ConventionsOf gives those of a file's language, which are empty if it is not known.
func ConventionsOf(file string) *parse.Conventions {
	if language := Detect(file); language != nil {
		return &language.Conventions
	}
	return &parse.Conventions{}
}

// SharePackage reports whether two files can use each other's definitions without an import.
func SharePackage(a, b string) bool {
	extension := ConventionsOf(a).PackageExtension
	return extension != "" && path.Ext(a) == extension && path.Ext(b) == extension && path.Dir(a) == path.Dir(b)
}

// folderFiles has those of all languages, without the underscores that they start with.
var folderFiles = func() (names []string) {
	for _, language := range byName {
		for _, name := range language.FolderFiles {
			names = append(names, strings.TrimLeft(name, "_"))
		}
	}
	return names
}()

// StandsForFolder reports whether a file's name, such as index, says no more than that of its folder.
// It holds in any format, since pages, styles and documents are named as the code beside them is.
func StandsForFolder(name string) bool {
	return slices.Contains(folderFiles, strings.TrimLeft(name, "_"))
}
