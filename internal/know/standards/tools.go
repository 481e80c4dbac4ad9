package standards

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/sys/config"
)

// toolSettings is what tools' own settings files say about their rule files.
type toolSettings struct {
	claudeExcludes glob.List
	geminiNames    []string
	geminiIgnores  []string // negated globs
}

const (
	claudeSettings = ".claude/settings.json"
	geminiSettings = ".gemini/settings.json"
	geminiConfig   = ".gemini/config.yaml"
)

func isToolSettings(name string) bool {
	return slices.Contains([]string{claudeSettings, geminiSettings, geminiConfig}, name) ||
		slices.ContainsFunc(namers, func(n namer) bool { return slices.Contains(n.settings, name) })
}

func (s *Set) readToolSettings() toolSettings {
	var settings toolSettings
	excludes, err := glob.Compile(texts(s.readSettings(claudeSettings).Get("claudeMdExcludes")), glob.AtTop)
	if settings.claudeExcludes = excludes; err != nil {
		s.warn("%s: %v", claudeSettings, err)
	}
	gemini := s.readSettings(geminiSettings)
	settings.geminiNames = append(texts(gemini.Get("context").Get("fileName")), texts(gemini.Get("contextFileName"))...)
	for _, pattern := range texts(s.readSettings(geminiConfig).Get("ignore_patterns")) {
		settings.geminiIgnores = append(settings.geminiIgnores, "!"+pattern)
	}
	return settings
}

func texts(list looseyaml.Value) []string {
	var texts []string
	for _, item := range list.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

func isYAML(name string) bool { return classify.FormatOf(name).Name == "yaml" }

// readSettings reads another tool's YAML or JSON. A fault in it is that tool's to reject, so it only warns.
func (s *Set) readSettings(name string) looseyaml.Value {
	source, _, err := config.ReadText(s.snap, name)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.skip(name, "not read: "+err.Error())
		}
		return looseyaml.Value{}
	}
	if !isYAML(name) {
		// JSON that is written again has none of the tabs and escapes that YAML lacks.
		var value any
		standard, err := hujson.Standardize([]byte(source + "\n")) // a comment needs its line end
		if err != nil || json.Unmarshal(standard, &value) != nil {
			return looseyaml.Value{}
		}
		compact, _ := json.Marshal(value) // what was just decoded can be encoded
		source = string(compact)
	}
	documents, err := looseyaml.Parse(source)
	if err != nil {
		s.warn("%s:%v", name, err)
		s.skip(name, "not read: not valid YAML")
	}
	if len(documents) == 0 {
		return looseyaml.Value{}
	}
	return documents[0]
}

// addCodeRabbit adds each of the file's path instructions as a rule of its own.
func (s *Set) addCodeRabbit(file *entry) {
	before := len(s.entries)
	for _, item := range s.readSettings(file.name).Get("reviews").Get("path_instructions").Items() {
		patterns, instructions := item.Get("path"), item.Get("instructions").Text()
		if patterns.IsEmpty() || instructions == "" {
			continue
		}
		e := inlineEntry(file.name, priorityReference, strings.Join(texts(patterns), ", "), instructions)
		e.dialect = file.dialect
		s.setTrigger(e, trigger{Mode: byGlob, Globs: glob.Split(e.part)})
		s.entries = append(s.entries, e)
	}
	if len(s.entries) == before {
		file.off = "it has no path instructions"
		s.entries = append(s.entries, file)
	}
}
