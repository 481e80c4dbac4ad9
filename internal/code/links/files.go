package links

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Medium is equal for files that are written in the same language, so that one tool sees both ends of a name.
func Medium(file string) string {
	medium := cmp.Or(classify.FormatOf(file).Language(), path.Ext(file), path.Base(file))
	if medium == "c-header" || medium == "cpp" {
		return "c"
	}
	return medium
}

// IsTemplate reports whether a file is a page, or a part of one, that a program fills in.
func IsTemplate(file string) bool {
	return text.HasAnySuffix(file, ".html", ".htm", ".erb", ".haml", ".slim", ".jbuilder", ".builder", ".rsb", ".twig", ".hbs", ".handlebars", ".ejs", ".njk",
		".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".gohtml", ".gotmpl", ".blade.php", ".cshtml", ".liquid", ".pug", ".mustache", ".ftl", ".jsp", ".heex")
}

// Fills reports whether a program could give a template its values, as far as the template's own language tells.
func Fills(program, template string) bool {
	for medium, suffixes := range hosts {
		if text.HasAnySuffix(template, suffixes...) {
			return Medium(program) == medium || IsTemplate(program)
		}
	}
	return true
}

var hosts = map[string][]string{
	"php": {".blade.php", ".twig"}, "ruby": {".erb", ".haml", ".slim"}, "go": {".gohtml", ".gotmpl"},
	"python": {".jinja", ".jinja2"}, "csharp": {".cshtml"}, "elixir": {".heex"},
}

func isProgram(file string) bool {
	return classify.FormatOf(file).Kind == classify.Program && !IsTemplate(file)
}

func isCode(file string) bool {
	return classify.FormatOf(file).Kind == classify.Program || IsTemplate(file)
}

func isMarkup(file string) bool {
	return IsTemplate(file) || text.HasAnySuffix(file, ".vue", ".svelte", ".astro", ".jsx", ".tsx", ".razor")
}

func isStyle(file string) bool {
	return text.HasAnySuffix(file, ".css", ".scss", ".sass", ".less", ".vue", ".svelte")
}

func isSettings(file string) bool {
	return classify.FormatOf(file).Kind == classify.Settings && !IsTranslation(file) && !classify.Manifest(file) && !classify.Lockfile(file) && !strings.HasPrefix(file, ".")
}

func isSettingsCode(file string) bool {
	return isProgram(file) && !strings.Contains(file, ".config.") && text.HasAny(file, "config", "/Config/", "settings", "options")
}

func isMakefile(file string) bool {
	return text.HasAnySuffix(strings.ToLower(file), "makefile", ".mk") || strings.HasPrefix(path.Base(file), "Makefile.")
}

// IsSetup reports whether a file sets things up or runs them: settings, CI's files, Dockerfiles, Makefiles, manifests and scripts.
func IsSetup(file string) bool {
	kind := classify.FormatOf(file).Kind
	return !IsTranslation(file) && (classify.Manifest(file) || kind == classify.Settings || kind == classify.Commands || classify.FormatOf(file).Name == "" && !IsTemplate(file) || Medium(file) == "shell")
}

// IsTranslation reports whether a file holds the texts of one locale.
func IsTranslation(file string) bool {
	return text.HasAnySuffix(file, ".json", ".yml", ".yaml", ".properties", ".php", ".toml", ".arb", ".xlf", ".po") && !IsTemplate(file) &&
		(strings.HasPrefix(path.Base(file), "messages") && strings.HasSuffix(file, ".properties") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
			return text.IsListed(folder, " locale locales _locales lang langs languages i18n l10n translations messages ")
		}))
}

// IsOtherLocale reports whether a file of translations is not the English one, which the others fall back on.
func IsOtherLocale(file string) bool {
	pieces := strings.FieldsFunc(path.Base(path.Dir(file))+"/"+classify.Stem(file), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return IsTranslation(file) && (!slices.Contains(pieces, "en") && path.Base(file) != "messages.properties" ||
		slices.ContainsFunc(pieces, func(piece string) bool { return len(piece) == 2 && piece == strings.ToUpper(piece) && piece != "US" }))
}

// Crosses reports whether a name that two files share could be there by more than chance.
func Crosses(name, from, to string) bool {
	// A style module's names are its own, and reach only the components beside it.
	if (strings.Contains(from, ".module.") && isStyle(from) || strings.Contains(to, ".module.") && isStyle(to)) && path.Dir(from) != path.Dir(to) {
		return false
	}
	// A plain word crosses between a page and its code, but in settings it is there by chance.
	return words.IsCompound(name) || !IsSetup(from) && !IsSetup(to)
}

// IsMigration also knows one file that holds all the migrations.
func IsMigration(file string) bool {
	return classify.Migration(file) || strings.Contains(strings.ToLower(file), "migration")
}

// IsSchema reports whether code is commonly generated from the file.
func IsSchema(file string) bool {
	return text.HasAnySuffix(file, ".proto", ".graphql", ".graphqls", ".gql", ".thrift", ".prisma", ".avsc") ||
		classify.FormatOf(file).Kind == classify.Settings && text.HasAny(strings.ToLower(path.Base(file)), "openapi", "swagger")
}

func endingIn(suffixes ...string) func(string) bool {
	return func(file string) bool { return text.HasAnySuffix(file, suffixes...) }
}
