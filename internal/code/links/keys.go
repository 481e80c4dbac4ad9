package links

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

var translation = &Kind{
	Noun: "translation", Certainty: Closed, matches: namesMessage, mentions: quotedIn(isCode),
	home: func(file string) bool { return IsTranslation(file) && !IsOtherLocale(file) }, read: messageKeys,
	patterns: []pattern{
		newPattern(Uses, isCode, "t( tc( l( _( trans lang plural Plural Print Message Localized keypath .instant {{ <%",
			`(?:(?:^|[^\w.]|(?i:i18n|this|root|global|translate|printer|locale)\.)(?:\$?tc?|ll?|__|trans|translate|lang|instant|[pP]lural|Printf?|NewLocalizedError)(?:\(\s*| )|keypath=)`+
				`(?:‹Q›([^"'\x60{}#$]+)‹Q›|:(\w+))\s*(?:$|[,)}%>|\w/-])`),
		newPattern(Uses, isMarkup, "| t", `'([\w.-]+)' *\| *trans`),
		newPattern(Uses, endingIn(".html"), "#{", `#\{([\w.-]+)[}(]`),
	},
}

// namesMessage lets a use say which file it means, and a view leave out its own path.
func namesMessage(def, use End) bool {
	name := use.Name
	if strings.HasPrefix(name, ".") {
		_, view, _ := strings.Cut(bareTemplate(use.Path), "views/")
		name = strings.ReplaceAll(strings.ReplaceAll(view, "/_", "/"), "/", ".") + name
	}
	stem := classify.Stem(def.Path)
	return name == def.Name || name == stem+"."+def.Name || name == stem+":"+def.Name
}

var keyLine = text.Pattern(`^[\s{,]*(?:- )?(?:"((?:[^"\\]|\\.)+)"|'([^']+)'|([\w.-]+))\s*(?::(?:\s|$|["{\[])|=)`)

// keyPaths reads the keys of JSON, YAML and their like by indentation, since each needs its line.
func keyPaths(lines []string) (ends []End) {
	type level struct {
		indent int
		name   string
	}
	var open []level
	textBelow := -1 // the indent of a key whose value is a block of text
	for i, line := range lines {
		indent := text.Indentation(line)
		if textBelow >= 0 && (indent > textBelow || indent == len(line)) {
			continue
		}
		textBelow = -1
		groups := keyLine().FindStringSubmatch(line[:min(len(line), longestLine)])
		if groups == nil {
			continue
		}
		name := cmp.Or(groups[1:]...)
		if open = slices.DeleteFunc(open, func(l level) bool { return l.indent >= indent }); len(open) > 0 {
			name = open[len(open)-1].name + "." + name
		}
		open, ends = append(open, level{indent, name}), append(ends, End{Role: Defines, Name: name, Line: i + 1})
		if text.HasAnySuffix(line, ": |", ": >", ": |-", ": >-") {
			textBelow = indent
		}
	}
	return ends
}

// jsonKeyPaths is for keys that share a line. It gives none if the text is not JSON.
func jsonKeyPaths(source string) (ends []End) {
	if !json.Valid([]byte(source)) {
		return nil
	}
	decoder, line, counted := json.NewDecoder(strings.NewReader(source)), 1, 0
	decoder.UseNumber()
	var value func(prefix string)
	value = func(prefix string) {
		opening, _ := decoder.Token() // valid, so without errors
		if _, nests := opening.(json.Delim); !nests {
			return
		}
		for decoder.More() {
			inner := prefix
			if opening == json.Delim('{') {
				token, _ := decoder.Token()
				key, _ := token.(string)
				offset := int(decoder.InputOffset())
				line, counted = line+strings.Count(source[counted:offset], "\n"), offset
				ends, inner = append(ends, End{Role: Defines, Name: prefix + key, Line: line}), prefix+key+"."
			}
			value(inner)
		}
		_, _ = decoder.Token()
	}
	value("")
	return ends
}

// messageKeys drops the language that a file's keys stand under, and the endings of plurals.
func messageKeys(file string, lines []string) []End {
	var ends []End
	if strings.HasSuffix(file, ".json") && slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, `":`) > 1 }) {
		ends = jsonKeyPaths(strings.Join(lines, "\n"))
	}
	if ends == nil {
		ends = keyPaths(lines)
	}
	for i, end := range ends {
		ends[i].Name = strings.TrimPrefix(end.Name, "en.")
		if text.HasAnySuffix(end.Name, "_one", "_other") {
			end.Name = ends[i].Name[:strings.LastIndexByte(ends[i].Name, '_')]
			ends = append(ends, end)
		}
	}
	return ends
}

func lastKeys(_ string, lines []string) []End {
	ends := keyPaths(lines)
	for i, end := range ends {
		ends[i].Name = strings.TrimPrefix(path.Ext("."+end.Name), ".")
	}
	return ends
}

func scriptKeys(_ string, lines []string) (scripts []End) {
	for _, end := range keyPaths(lines) {
		if section, name, ok := strings.Cut(end.Name, "."); ok && (section == "scripts" || section == "tasks") {
			end.Name = name
			scripts = append(scripts, end)
		}
	}
	return scripts
}
