package links

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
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
		newPattern(Uses, IsTemplate, "~{", `~\{([\w/-]+) *(?:::|\})`),
	},
	// Any string that ends as a template's file does names one, as does a bare path that a JVM controller returns.
	mentions: func(def End, file string, lines []string, i int) bool {
		return slices.ContainsFunc(quotedFile().FindAllStringSubmatch(lines[i], -1), func(groups []string) bool {
			isView := text.HasAnySuffix(file, ".java", ".kt") && (strings.Index(groups[1], "/") > 0 || strings.Contains(lines[i], "return "+groups[0]) && strings.Contains(file, "Controller"))
			return (isView || isCode(file) && IsTemplate(groups[1])) && namesTemplate(def, End{Name: groups[1], Path: file})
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

// modelValue is handed to a template under a name in a string. Which template is not known, so a plain word says too little.
var modelValue = &Kind{Noun: "variable", patterns: []pattern{
	newPattern(Defines, endingIn(".java", ".kt"), "addAttribute( addObject( ModelAttribute(", `(?:addAttribute|addObject|ModelAttribute)\("(\w+)"`),
	newPattern(Defines, endingIn(".php"), "=> with( share(", `'(\w+)' *=>|(?:with|share)\('(\w+)',`).splitBy(ifCompound),
	newPattern(Defines, endingIn(".php"), "compact(", `compact\((.*)`).splitBy(identifiers),
	newPattern(Defines, endingIn(".blade.php"), "$", `\$(\w+) *=[^=]|(?:\bas|=>) \$(\w+)\)`).splitBy(ifCompound),
	newPattern(Uses, endingIn(".blade.php"), "$", `\$(\w+)`).splitBy(ifCompound),
	newPattern(Uses, endingIn(".html", ".jsp", ".ftl"), "${", `\$\{!?(\w+)`).splitBy(ifCompound),
}}

func ifCompound(name string) []string { return convert.Filter([]string{name}, words.IsCompound) }

var quotedFile = text.Pattern(`["']([\w./-]+)["']`)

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

var quotedText = text.Pattern(`"[^"]*"|'[^']*'|\$\w+`)

func identifiers(code string) []string {
	return slices.DeleteFunc(slices.Collect(text.Identifiers(code)), func(id string) bool { return len(id) < 3 })
}

var binding = text.Pattern(`\{\{(.*?)\}\}|\s(?:[@:]|v-)[\w:.-]+="([^"]*)"`)

// Unbound lists where a Vue component's template takes a name that neither its script nor the template itself gives.
func (f *Finder) Unbound(file, name string) (uses []End) {
	if !strings.HasSuffix(file, ".vue") || f.view.File(file) == nil {
		return nil
	}
	inScript := false
	for i, line := range f.source.File(file).UnmaskedLines() {
		inScript = strings.HasPrefix(line, "<script") || inScript && !strings.HasPrefix(line, "</script")
		if !text.HasIdentifier(line, name) || isComment(line) {
			continue
		}
		if before, _, _ := strings.Cut(line, " in "); inScript || text.HasAny(before, "v-for", "v-slot", " #") && text.HasIdentifier(before, name) {
			return nil
		}
		if slices.ContainsFunc(binding().FindAllStringSubmatch(line, -1), func(groups []string) bool {
			expression := quotedText().ReplaceAllString(groups[1]+groups[2], "")
			return text.HasIdentifier(expression, name) && !text.HasAny(expression, "."+name, name+":")
		}) {
			uses = append(uses, End{Kind: Variable, Name: name, Path: file, Line: i + 1})
		}
	}
	return uses
}
