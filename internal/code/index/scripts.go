package index

import (
	"cmp"
	"context"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/parse"
)

func scriptKey(file *File) string { return scriptRecord + version + "/" + file.entry.ID }

// detectScripts gives a language to the files that name it only in their first line.
// It comes before all else, since the keys of a file's records hold its language.
func (v *View) detectScripts(ctx context.Context, files []*File) {
	var candidates, unread []*File
	for _, file := range files {
		if file.Language == nil && classify.MayBeScript(file.Path) {
			candidates = append(candidates, file)
		}
	}
	for i, record := range v.cache.GetAll(convert.All(candidates, scriptKey)) {
		if len(record) == 0 {
			unread = append(unread, candidates[i])
		} else {
			candidates[i].readAs(string(record))
		}
	}
	v.Each(ctx, v.withoutMissing(unread), func(file *File) {
		if raw, err := v.snap.Read(*file.entry, MaxFileSize); err == nil {
			source, _ := text.Decode(raw)
			extension := cmp.Or(classify.ScriptExtension(source), ".")
			v.cache.Put(scriptKey(file), []byte(extension))
			file.readAs(extension)
		}
	})
}

func (f *File) readAs(name string) {
	f.Language, f.syntax = lang.Detect(name), chunk.SyntaxOf(name)
}

// Syntax is how the file writes comments and strings.
func (f *File) Syntax() chunk.Syntax { return f.syntax }

// Syntax is that of the file at a path, which need not be indexed.
func (v *View) Syntax(path string) chunk.Syntax {
	if file := v.File(path); file != nil {
		return file.Syntax()
	}
	return chunk.SyntaxOf(path)
}

// Language is that of the file at a path, or nil if it is not parsed. Unlike [lang.Detect], it knows scripts.
func (v *View) Language(path string) *parse.Language {
	if file := v.File(path); file != nil {
		return file.Language
	}
	return lang.Detect(path)
}
