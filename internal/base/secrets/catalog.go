package secrets

import (
	"path"
	"slices"
	"strings"
)

// isCatalog reports whether a file's name says that it holds translations.
func isCatalog(file string) bool {
	const (
		extensions = " .po .pot .arb .xlf .xliff .ftl .strings .xcstrings .resx .lproj "
		homes      = " locale locales i18n l10n intl translation translations localization localizations "
		// These have other uses too, so a language must be named as well.
		bundles = " lang langs language languages messages message strings labels values texts bundle resources "
	)
	file = strings.ToLower(file)
	if among(path.Ext(file), extensions) || among(path.Ext(path.Dir(file)), extensions) {
		return true
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	parts := strings.FieldsFunc(stem, func(r rune) bool { return r == '/' || r == '.' || r == '_' || r == '-' })
	for i, part := range parts {
		if among(part, homes) || i > 0 && among(parts[i-1], bundles) && isLanguage(part) {
			return true
		}
	}
	base := path.Base(stem)
	language, region, _ := strings.Cut(strings.ReplaceAll(base, "_", "-"), "-")
	isDialect := len(language) == 3 && among(path.Base(path.Dir(file)), " lang langs ") && syntaxOf(file) != code
	return isDialect || isLanguage(language) && len(region) <= 2 || slices.Contains([]string{"messages", "strings", "labels"}, base)
}

func isLanguage(code string) bool {
	return len(code) == 2 && among(code, " af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl he hi hr hu hy id is it"+
		" ja ka kk ko lt lv mk mn ms nb nl nn no pl pt ro ru sk sl sq sr sv sw ta th tr uk ur uz vi zh ")
}
