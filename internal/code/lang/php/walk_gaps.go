package php

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Mend: blankHooks},
		{Mend: blankEnumConstants},
		{Pattern: regexp.MustCompile(`\b(?:public|protected|private) +((?:protected|private)\(set\))`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)(?:^|[{;(,])[ \t]*(?:(?:final|readonly|static) )*((?:public|protected|private)\(set\))`), Text: "public"},
		{Mend: blankNewBeforeMembers},
		{Pattern: regexp.MustCompile(`\|(>)`), Text: ""},
		{Pattern: regexp.MustCompile(`\bnew (readonly) class\b`), Text: ""},
		{Pattern: regexp.MustCompile(`(\(void\))`), Text: ""},
		{Pattern: regexp.MustCompile(`\b(c)lone\([^()\n]*,`), Text: "_"},
		{Pattern: regexp.MustCompile(`[(,]\s*(final) (?:public|protected|readonly)`), Text: ""},
	}
})

var (
	hooksStart   = regexp.MustCompile(`\$\w+(?:\s*=[^;{]*)?\s*(\{)(?:\s|//.*|/\*(?s:.*?)\*/|#\[.*\]|final\b|&)*[gs]et\s*[({=;]`)
	hookHead     = regexp.MustCompile(`^(?:#\[.*\]\s*)?(?:final\s+)?&?[gs]et\b\s*(?:\([^()$]*(\$\w+)\s*\))?\s*(?:=>)?`)
	enumStart    = regexp.MustCompile(`\benum \w+[^{;]*\{`)
	enumConstant = regexp.MustCompile(`(?m)(?:^|[{;])[ \t]*((?:(?:final|public|protected|private) )*const [^;]*;)`)
	newStart     = regexp.MustCompile(`\bnew [\w\\]+\(`)
)

func groupAt(source string, open int) string {
	return source[open : open+parse.GroupLength(source[open:], "//")]
}

// blankHooks leaves a property with hooks as a plain one. The walk reads them apart.
func blankHooks(code []byte) {
	source := string(code)
	for _, match := range hooksStart.FindAllStringSubmatchIndex(source, -1) {
		end, filler := match[2]+len(groupAt(source, match[2])), ";"
		if text.HasAnyPrefix(strings.TrimSpace(source[end:]), ",", ")") { // a constructor's parameter
			filler = ""
		}
		parse.Overwrite(code[match[2]:end], filler)
	}
}

// blankEnumConstants leaves them to the walk too.
func blankEnumConstants(code []byte) {
	source := string(code)
	for _, start := range enumStart.FindAllStringIndex(source, -1) {
		open := start[1] - 1
		for _, match := range enumConstant.FindAllStringSubmatchIndex(groupAt(source, open), -1) {
			parse.Overwrite(code[open+match[2]:open+match[3]], "")
		}
	}
}

// blankNewBeforeMembers makes new Cart()->total() start with a call, which the walk knows by the word that stood before it.
func blankNewBeforeMembers(code []byte) {
	source := string(code)
	for _, start := range newStart.FindAllStringIndex(source, -1) {
		if end := start[1] - 1 + len(groupAt(source, start[1]-1)); text.HasAnyPrefix(strings.TrimSpace(source[end:]), "->", "?->", "::", "[") {
			parse.Overwrite(code[start[0]:start[0]+len("new")], "")
		}
	}
}

// aside parses code that a gap hid, which starts at an offset inside or after a node.
func (w *walker) aside(n parse.Node, from int, code string) parse.Node {
	const tag = "<?php "
	line := n.Line() + strings.Count(w.Unmended[n.From():from], "\n")
	return w.Reparse(w.Unmended, tag+code, from-len(tag), line)
}

// hooks walks those that may follow a property's name or value, as one block. Its type is that of the setter's parameter.
func (w *walker) hooks(property parse.Node, t facts.ExprID, index int) {
	open := len(w.Unmended) - len(strings.TrimLeft(w.Unmended[property.To():], " \t\n"))
	if !strings.HasPrefix(w.Unmended[open:], "{") {
		return
	}
	written := groupAt(w.Unmended, open)
	code := []byte(written)
	w.InFunction(index, func() {
		w.DeclareUntyped("$value", t)
		for at := 1; at < len(written); at++ {
			if head := hookHead.FindStringSubmatch(written[at:]); head != nil && text.HasAnySuffix(strings.TrimRight(written[:at], " \t"), "{", "}", ";", "\n") {
				w.DeclareUntyped(head[1], t)
				parse.Overwrite(code[at:at+len(head[0])], "")
				at += len(head[0]) - 1
			} else if strings.ContainsRune("{([", rune(written[at])) {
				at += max(0, len(groupAt(written, at))-1)
			}
		}
		block := w.aside(property, open, string(code))
		block.Walk(w.value)
		d := w.Definition(index)
		d.Span.End = max(d.Span.End, block.EndLine())
		w.Facts.Partial = w.Facts.Partial || block.Broken()
	})
}

// enumConstants defines those of an enum.
func (w *walker) enumConstants(body parse.Node) {
	for _, match := range enumConstant.FindAllStringSubmatchIndex(w.Unmended[body.From():body.To()], -1) {
		if from, to := body.From()+match[2], body.From()+match[3]; w.Source[from] == ' ' {
			w.aside(body, from, w.Unmended[from:to]).Walk(w.value)
		}
	}
}
