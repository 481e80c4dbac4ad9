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

// Kinds says, for the common sorts of link, which side defines a name and which uses it.
// A name that none of them knows is still followed by its shape, but never raises an alert.
var Kinds = []*Kind{
	Route, mount, routeName, endpoint, routeHelper, template, block, Variable, viewValue, modelValue, translation, event, handler, environment,
	setting, serialised, Column, elementID, elementClass, styleClass, script, target, task, fileKind,
}

var routeName = &Kind{Noun: "route name", Certainty: Closed, patterns: []pattern{
	newPattern(Defines, isProgram, "Name( name(", `(?:\)\.Name|->name)\(‹Q›([\w.-]+)‹Q›`),
	newPattern(Defines, endingIn("urls.py"), "name=", `\bname=‹Q›([\w.-]+)‹Q›`),
	newPattern(Uses, isCode, "route url reverse", `(?:\{[{%]-?[^}]*?\b(?:route|url) |\b(?:route|to_route|reverse|reverse_lazy)\(|\broute\.Path\([\w.]+, )‹Q›(?:[\w-]+:)*([\w.-]+)‹Q›`),
}}

// endpoint is a function under a route's decorator, by whose name Flask and Starlette build the path.
var endpoint = &Kind{Noun: "endpoint", Certainty: Known, home: endingIn(".py"), read: routedFunctions, patterns: []pattern{
	newPattern(Defines, endingIn(".py"), "endpoint= as_view( add_url_rule(", `(?:\bendpoint=|as_view\(|add_url_rule\(‹Q›‹N›*‹Q›, *)‹Q›(\w+)‹Q›`),
	newPattern(Uses, isCode, "url_for(", `\burl_for\(\s*‹Q›(?:\w*\.)*(\w+)‹Q›`),
}}

// An event has two kinds, since either side may be the one that the other waits for.
var (
	sending   = `\.(?:emit|publish|trigger|broadcast|enqueue|send_task)\w*\(\s*‹Q›([\w:./-]+)‹Q›|new CustomEvent\(\s*‹Q›([\w:./-]+)‹Q›`
	sendHints = ".emit .publish .trigger .broadcast .enqueue .send_task CustomEvent"

	event = &Kind{Noun: "event", Certainty: Known, patterns: []pattern{
		newPattern(Defines, isCode, sendHints, sending),
		newPattern(Uses, isCode, ".on .subscribe .listen addEventListener", `\.(?:on|once|subscribe|listen|addEventListener)\(\s*‹Q›([\w:./-]+)‹Q›`),
	}}
	handler = &Kind{Noun: "handler", Certainty: Known, patterns: []pattern{
		newPattern(Defines, isCode, ".on .process .subscribe .handle .register task(", `(?i:socket|\bio|\bsio|queue|worker|bus|ipcMain)\w*\.(?:on|once|process|subscribe|handle|register)\(\s*‹Q›([\w:./-]+)‹Q›|task\(.*name=‹Q›([\w:./-]+)‹Q›`),
		newPattern(Uses, isCode, sendHints, sending),
		newPattern(Uses, isCode, ".add( .invoke(", `(?i:queue\w*\.add|ipcRenderer\.invoke)\(\s*‹Q›([\w:./-]+)‹Q›`),
	}}
)

var environment = &Kind{Noun: "environment variable", Rivals: mostDefiners, patterns: []pattern{
	newPattern(Defines, IsSetup, "", `^\s*(?:- |export |ENV |ARG |#)?‹Q›?([A-Z][A-Z0-9]*_[A-Z0-9_]+)‹Q›?\s*[:=]|^(?:ENV|ARG|\s*- name:) ([A-Z][A-Z0-9]*_[A-Z0-9_]+)`),
	newPattern(Uses, isProgram, "_", `(?:(?i:env|environ|EnvironmentVariable)\w*(?:\.get|\.fetch|::var)?[.(\[]|\$\{?)\s*‹Q›?([A-Z][A-Z0-9]*_[A-Z0-9_]+)`),
}, mentions: quotedIn(isProgram)}

var setting = &Kind{Noun: "setting", home: isSettings, read: lastKeys, patterns: []pattern{
	newPattern(Defines, isSettingsCode, "", `^\s*‹Q›([\w.-]+)‹Q›\s*(?::|=>)|^([A-Z][A-Z0-9_]+)(?:: .*)? = `),
	newPattern(Defines, isProgram, "lag add_argument option(", `(?:[fF]lags?(?:\(\))?\.[A-Z]\w*|add_argument|\.option)\((?:&[\w.]+, *)?‹Q›-{0,2}([\w-]+)`),
	newPattern(Uses, isCode, "etting onfig lag eature", `(?i:settings?|config|flags?|features?)\w*(?:\.(?:get|fetch|is_?[eE]nabled|enabled\??)\w*\(|\[|\()\s*(?::|‹Q›(?:\w+\.)*)([\w-]+)|\b[sS]ettings?\.(\w+)`),
}, mentions: quotedIn(isCode)}

// serialised is a name that one language writes out, as a key or as a constant, and another reads.
var serialised = &Kind{Noun: "serialised name", Rivals: 2, patterns: []pattern{
	newPattern(Defines, isProgram, `json:" Json Serial rename alias`, `(?:json:|(?:JsonProperty(?:Name)?|Serial(?:ized)?Name)\((?:value *= *)?|\b(?:rename|alias) *= *)"(\w+)`),
	newPattern(Defines, endingIn(".proto"), "=", `^\s*(?:repeated |optional )?[\w.<>, ]+ ([a-z]\w*) *= *\d`),
	newPattern(Defines, endingIn(".graphql", ".graphqls"), ":", `^\s+(\w+)(?:\(.*\))?: `),
	newPattern(Defines, isProgram, ": , =>", `‹Q›(\w+)‹Q›\s*(?::|=>|\] = )|^\s*([a-z]+[A-Z_]\w+)(?:: [^;]*)?,$`),
	newPattern(Defines, isProgram, `" '`, `^[\w\s]+[=:] *‹Q›([a-z]\w*(?:[.:]\w+)+)‹Q›[,;]?$`),
}, matches: sameShape, mentions: func(def End, file string, lines []string, i int) bool {
	if !isCode(file) || Medium(file) == Medium(def.Path) {
		return false
	}
	return text.HasAny(lines[i], `"`+def.Name+`"`, "'"+def.Name+"'") || spells(lines[i], def.Name, ".", IsSchema(def.Path)) ||
		IsTemplate(file) && words.IsCompound(def.Name) && strings.Contains(lines[i], "{{") && text.HasIdentifier(lines[i], def.Name)
}}

var (
	selecting   = `(?:querySelector(?:All)?|closest|matches|\$|jQuery|find|locator|on[A-Z]\w*)\(\s*‹Q›(‹N›+)‹Q›`
	selectHints = "querySelector closest( matches( $( jQuery( find( locator( onClick("
	classes     = `\b(?:class|className|class_name)‹Q›?\s*(?:=>|[=:])\s*\{?‹Q›(.+?)‹Q›(?:[\s>,)}/]|$)|classList\.(?:add|toggle)\(‹Q›([\w-]+)`
	selector    = `^([^{};@]*[^{};@:\s]|[^{};@]*:[\w-]+(?:\(.*\))?)\s*(?:\{|,\s*$)`

	elementID = &Kind{Noun: "element id", Certainty: Known, patterns: []pattern{
		newPattern(Defines, isCode, "id", `(?:^|[\s(,.:])id\s*(?:=>|[=:])\s*‹Q›([A-Za-z][\w-]*)‹Q›`),
		newPattern(Uses, isCode, "getElementById", `getElementById\(‹Q›([\w-]+)‹Q›\)`),
		newPattern(Uses, isCode, selectHints, selecting).splitBy(marked("#")),
		newPattern(Uses, isMarkup, "for= aria-", `\s(?:for|aria-controls|aria-labelledby|aria-describedby)="([\w-]+)"`),
	}}
	elementClass = &Kind{Noun: "class", patterns: []pattern{
		newPattern(Defines, isCode, "class", classes).splitBy(classNames),
		newPattern(Uses, isCode, selectHints, selecting).splitBy(marked(".")),
		newPattern(Uses, isStyle, ".", selector).splitBy(marked(".")),
	}}
	styleClass = &Kind{Noun: "style", patterns: []pattern{
		newPattern(Defines, isStyle, ".", selector).splitBy(marked(".")),
		newPattern(Uses, isCode, "class", classes).splitBy(classNames),
	}}
)

var script = &Kind{Noun: "script", Certainty: Known, home: endingIn("package.json", "composer.json", "deno.json"), read: scriptKeys, patterns: []pattern{
	newPattern(Uses, IsSetup, "npm yarn bun composer deno", `\b(?:npm|pnpm|yarn|bun|composer|deno)\b(?:",)?(?: -\S+(?: \S+)??)*? "?(?:(?:run|run-script|task)(?:",)? "?)?([a-z][\w:-]*)`),
	newPattern(Uses, IsSetup, "npm-run-all run-s run-p", `\b(?:npm-run-all|run-[sp])((?: +[\w:*-]+)+)`).splitBy(operands),
}}

// operands leaves out a command's options, assignments and patterns.
func operands(arguments string) []string {
	return convert.Filter(strings.Fields(arguments), func(argument string) bool { return argument[0] != '-' && !strings.ContainsAny(argument, "=*") })
}

var target = &Kind{Noun: "target", Certainty: Known, patterns: []pattern{
	newPattern(Defines, isMakefile, ":", `^([A-Za-z][\w./ -]*):(?:[^=]|$)`).splitBy(strings.Fields),
	newPattern(Uses, IsSetup, "make MAKE", `(?:\bmake|\$\(MAKE\))((?: +[\w.=/-]+)+)`).splitBy(operands),
}}

// task is known by its last word, without its namespaces.
var task = &Kind{Noun: "task", Certainty: Known, patterns: []pattern{
	newPattern(Defines, endingIn(".rake", "Rakefile"), "task", `^\s*task[ (] *(?::|‹Q›)?(?:\w+:)*(\w+)`),
	newPattern(Uses, IsSetup, "rake rails", `\b(?:rake|rails) (?:\w+:)+(\w+)`),
}}

// fileKind is a file that a command, a setting or a string names by its path.
var fileKind = &Kind{
	Noun: "file", Certainty: Known, read: itself, needle: func(name string) string { return lastWord(classify.Stem(name)) },
	home:    func(file string) bool { return !IsTemplate(file) && !classify.Manifest(file) && path.Ext(file) != "" },
	matches: func(def, use End) bool { return strings.HasSuffix("/"+def.Name, "/"+use.Name) },
	mentions: func(def End, file string, lines []string, i int) bool {
		return IsSetup(file) && !strings.HasSuffix(file, "ignore") && slices.ContainsFunc(pathLike().FindAllString(lines[i], -1), func(written string) bool {
			written = strings.TrimLeft(written, "./")
			return written == def.Name || path.Join(path.Dir(file), written) == def.Name || strings.Count(written, "/") > 1 && strings.HasSuffix(def.Name, "/"+written)
		})
	},
}

var pathLike = text.Pattern(`[\w./@-]+\.\w+`)

// itself makes a file the definition of its own path.
func itself(file string, _ []string) []End { return []End{{Role: Defines, Name: file, Line: 1}} }

// marked gives the names in a selector that follow a mark.
func marked(mark string) func(string) []string {
	name := text.Pattern(`\` + mark + `([A-Za-z][\w-]*)(\$\{|#\{|\(|-$)?`)
	return func(selector string) (names []string) {
		for _, groups := range name().FindAllStringSubmatch(selector, -1) {
			if groups[2] == "" && !strings.HasSuffix(groups[1], "-") {
				names = append(names, groups[1])
			}
		}
		return names
	}
}

var interpolation = text.Pattern(`\{\{.*?\}\}|<%.*?%>|\{%.*?%\}|[$#]\{.*?\}`)

// classNames leaves out those that are put together at run time.
func classNames(attribute string) []string {
	return convert.Filter(strings.Fields(interpolation().ReplaceAllString(attribute, " ")), func(name string) bool { return lastWord(name) == name })
}

func sameShape(def, use End) bool { return words.Shape(def.Name) == words.Shape(use.Name) }

// quotedIn takes any string or symbol that is all of a compound name for a use of it.
func quotedIn(files func(string) bool) func(End, string, []string, int) bool {
	return func(def End, file string, lines []string, i int) bool {
		return files(file) && (words.IsCompound(def.Name) || strings.Contains(def.Name, ".")) &&
			(text.HasAny(lines[i], `"`+def.Name+`"`, "'"+def.Name+"'") || path.Ext(file) != ".py" && spells(strings.ReplaceAll(lines[i], "::", ""), def.Name, ":", false))
	}
}

// spells reports whether a line has a name just after one of some characters, in that spelling or in any of its shape.
func spells(line, name, after string, anyShape bool) bool {
	return slices.ContainsFunc(slices.Collect(text.Identifiers(line)), func(id string) bool {
		return (id == name || anyShape && words.Shape(id) == words.Shape(name)) &&
			strings.ContainsFunc(after, func(mark rune) bool { return strings.Contains(line, string(mark)+id) })
	})
}
