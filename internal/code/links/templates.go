package links

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// template is a file that is rendered or included by its name.
var template = &Kind{
	Noun: "template", Certainty: Closed, matches: namesTemplate,
	home: IsTemplate, read: itself,
	needle: func(name string) string { return strings.TrimPrefix(lastWord(bareTemplate(name)), "_") },
	patterns: []pattern{
		newPattern(Uses, isCode, "ender partial nclude xtends emplate view( View( layout",
			`(?:\b[Rr]ender\w*|\bpartial!?|\blayout|[{@][{%]?-? *(?:include|extends)|\w*Template\w*|template_name|templateUrl|\b(?:Partial)?[vV]iew)`+
				`(?:\(| *=>|:| *=)? *(?:[\w.]+, *)?‹Q›([\w./-]+)‹Q›\s*(?:$|[^+.\s]|[a-z])`),
	},
	// Any string that ends as a template's file does names one.
	mentions: func(def End, file string, lines []string, i int) bool {
		return slices.ContainsFunc(quotedFile().FindAllStringSubmatch(lines[i], -1), func(groups []string) bool {
			return isCode(file) && IsTemplate(groups[1]) && namesTemplate(def, End{Name: groups[1], Path: file})
		})
	},
}

var block = &Kind{Noun: "template", Certainty: Closed, patterns: []pattern{
	newPattern(Defines, isCode, "define block", `\{\{-? *(?:define|block) "([\w/-]+)"`),
	newPattern(Uses, IsTemplate, "template", `\{\{-? *template "([\w/-]+)"`),
}}

// viewValue is an instance variable that a controller hands to the views in the folder of its name.
var viewValue = &Kind{Noun: "variable", patterns: []pattern{
	newPattern(Defines, endingIn(".rb", ".erb", ".haml", ".slim"), "@", `(@[a-z]\w*)(?:, *@\w+)* *(?:\|\|)?=[^=]`),
	newPattern(Uses, endingIn(".erb", ".haml", ".slim"), "@", `(?:^|[^\w@])(@[a-z]\w*)`),
}, matches: func(def, use End) bool {
	owner := strings.TrimSuffix(classify.Stem(def.Path), "_controller")
	return def.Name == use.Name && (def.Path == use.Path || owner == path.Base(path.Dir(use.Path)) || owner == "application")
}}

var quotedFile = compiled(`["']([\w./-]+\.\w+)["']`)

// bareTemplate is a path without its extensions.
func bareTemplate(name string) string {
	for IsTemplate(name) || text.HasAnySuffix(name, ".blade", ".js", ".json", ".text", ".api", ".xml", ".turbo_stream") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// namesTemplate knows that a partial's file has an underscore that its name lacks, and that one without a folder lies near its user.
func namesTemplate(def, use End) bool {
	folder, base := path.Split(bareTemplate(def.Name))
	name := bareTemplate(use.Name)
	if strings.HasSuffix(def.Name, ".blade.php") {
		name = strings.ReplaceAll(name, ".", "/")
	}
	if strings.HasPrefix(name, ".") {
		return path.Join(path.Dir(use.Path), name) == folder+base
	}
	bare, isPartial := strings.CutPrefix(base, "_")
	if name = "/" + strings.TrimPrefix(name, "/"); strings.HasSuffix("/"+folder+base, name) {
		return true
	}
	isNear := strings.Count(name, "/") > 1 || folder == path.Dir(use.Path)+"/" || strings.HasPrefix(path.Base(use.Path), path.Base(folder)+"_") || path.Base(folder) == "application"
	return isPartial && isNear && strings.HasSuffix("/"+folder+bare, name)
}

// Variable is a field, a function or a value that a template takes from a program. Any name in a program may be one.
var Variable = &Kind{Noun: "name", Certainty: Known, patterns: []pattern{
	newPattern(Defines, isProgram, "", `(.+)`).splitBy(identifiers),
	newPattern(Defines, IsTemplate, "for set let with as := # range dict",
		`\b(?:for|set|let|with|as|macro) \(?([\w, ]+)|\$(\w+) *:?=| #(\w+)|let-(\w+)|\bdict (.*)`).splitBy(identifiers),
	newPattern(Uses, IsTemplate, `{{ {% ]=" )=" *ng @if @for`, `\{\{(.*?)(?:\}\}|$)|\{%(.*?)%\}|(?:[\])]|\*ng\w+)="([^"]*)"|@(?:if|for|switch) (.*)`).splitBy(func(expression string) []string {
		return identifiers(quotedText().ReplaceAllString(expression, ""))
	}),
}}

var quotedText = compiled(`"[^"]*"|'[^']*'|\$\w+`)

func identifiers(code string) []string {
	return slices.DeleteFunc(slices.Collect(text.Identifiers(code)), func(id string) bool { return len(id) < 3 })
}
