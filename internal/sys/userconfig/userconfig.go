// Package userconfig takes the user's own config.yaml and the environment, which overrides it. It gives the
// endpoints, keys and commands, which never come from a repository.
package userconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/base/text"
)

// ForgeToken is the variable that holds the token for posting to a pull request.
const ForgeToken = "DOSSIER_FORGE_TOKEN"

// Config is the user's settings.
type Config struct {
	Embeddings Embeddings
	Qdrant     Qdrant
	LLM        LLM
	// Warnings name the keys that were ignored. They are no errors, so that a
	// file written for a later release still opens.
	Warnings []string
}

// Embeddings chooses where vectors come from.
type Embeddings struct {
	URL        string // an OpenAI-compatible endpoint
	APIKey     string
	Model      string // the endpoint's model, or without one a local model; "off" for none
	Dimensions int    // asked of the endpoint, unless 0
}

// Qdrant names a server that shares vectors.
type Qdrant struct {
	URL    string
	APIKey string
}

// setting ties a key of the file and its variables, strongest first, to a field.
type setting struct {
	key       string
	field     any // *string, *int or *time.Duration
	variables []string
}

// settings lists a section's url before its api_key, which applyEnvironment relies on.
func (c *Config) settings() []setting {
	return []setting{
		{"embeddings.url", &c.Embeddings.URL, []string{"DOSSIER_EMBED_URL"}},
		{"embeddings.api_key", &c.Embeddings.APIKey, []string{"DOSSIER_EMBED_API_KEY"}},
		{"embeddings.model", &c.Embeddings.Model, []string{"DOSSIER_EMBED_MODEL"}},
		{"embeddings.dimensions", &c.Embeddings.Dimensions, []string{"DOSSIER_EMBED_DIMENSIONS"}},
		{"qdrant.url", &c.Qdrant.URL, []string{"DOSSIER_QDRANT_URL", "QDRANT_URL"}},
		{"qdrant.api_key", &c.Qdrant.APIKey, []string{"DOSSIER_QDRANT_API_KEY", "QDRANT_API_KEY"}},
		{"llm.url", &c.LLM.URL, []string{"DOSSIER_LLM_URL"}},
		{"llm.api_key", &c.LLM.APIKey, []string{"DOSSIER_LLM_API_KEY"}},
		{"llm.provider", &c.LLM.Provider, []string{"DOSSIER_LLM_PROVIDER"}},
		{"llm.model", &c.LLM.Model, []string{"DOSSIER_LLM_MODEL"}},
		{"llm.exec", &c.LLM.Exec, []string{"DOSSIER_LLM_EXEC"}},
		{"llm.max_tokens", &c.LLM.MaxTokens, []string{"DOSSIER_LLM_MAX_TOKENS"}},
		{"llm.timeout", &c.LLM.Timeout, []string{"DOSSIER_LLM_TIMEOUT"}},
	}
}

// Variables names the environment variables that give settings.
func Variables() (names []string) {
	for _, s := range new(Config).settings() {
		names = append(names, s.variables...)
	}
	return names
}

// Dir is the folder of the user's settings. It need not exist.
func Dir() (string, error) {
	// The standard library ignores the variable on macOS and Windows.
	base := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		base, _ = os.UserConfigDir()
	}
	if !filepath.IsAbs(base) { // a relative one would lie inside the checkout
		return "", errors.New("there is no folder for your settings; set HOME or XDG_CONFIG_HOME to an absolute path")
	}
	return filepath.Join(base, "dossier"), nil
}

// Load reads the settings. Having no file, or no home, is no error.
func Load() (Config, error) {
	var c Config
	if dir, err := Dir(); err == nil {
		if err := c.applyFile(filepath.Join(dir, "config.yaml")); err != nil {
			return Config{}, err
		}
	}
	inFile := c.LLM
	c.LLM = LLM{}
	if err := c.applyEnvironment(); err != nil {
		return Config{}, err
	}
	c.LLM = inFile.With(c.LLM)
	return c, nil
}

func (c *Config) applyFile(path string) error {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("your settings cannot be read: %w", err)
	}
	source, ok := text.Decode(raw)
	if !ok {
		return fmt.Errorf("%s is not text; save it as UTF-8", path)
	}
	documents, err := looseyaml.Parse(source)
	if fault := (*looseyaml.Error)(nil); errors.As(err, &fault) {
		return fmt.Errorf("%s:%d: %s", path, fault.Line, fault.Cause)
	}
	for _, document := range documents {
		if err := c.applySection(path, "", looseyaml.Pair{Line: 1, Value: document}); err != nil {
			return err
		}
	}
	return nil
}

// applySection never quotes a value in an error, since it may be a key.
func (c *Config) applySection(path, prefix string, section looseyaml.Pair) error {
	if !section.Value.IsMap() {
		return fmt.Errorf(`%s:%d: expected indented "key: value" lines, such as "url: ..." under "embeddings:"`, path, section.Line)
	}
	settings := c.settings()
	for _, pair := range section.Value.Pairs() {
		key := prefix + strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(pair.Key))
		known := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
		switch {
		case pair.Value.IsEmpty():
		case slices.ContainsFunc(settings, func(s setting) bool { return strings.HasPrefix(s.key, key+".") }):
			if err := c.applySection(path, key+".", pair); err != nil {
				return err
			}
		case known < 0:
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s:%d: unknown key %.40q is ignored", path, pair.Line, key))
		case pair.Value.IsMap() || pair.Value.IsList():
			return fmt.Errorf("%s:%d: %s must be a single value", path, pair.Line, key)
		default:
			if err := settings[known].set(pair.Value.Text()); err != nil {
				return fmt.Errorf("%s:%d: %s %w", path, pair.Line, key, err)
			}
		}
	}
	return nil
}

func (c *Config) applyEnvironment() error {
	moved := map[string]bool{} // the keys that the file gave for another URL
	for _, s := range c.settings() {
		variable, value := s.fromEnvironment()
		if value == "" && !moved[s.key] {
			continue
		}
		if section, isURL := strings.CutSuffix(s.key, ".url"); isURL {
			inFile := *s.field.(*string)
			moved[section+".api_key"] = inFile != "" && strings.TrimRight(inFile, "/") != strings.TrimRight(value, "/")
		}
		if err := s.set(value); err != nil {
			return fmt.Errorf("%s %w", variable, err)
		}
	}
	return nil
}

func (s setting) fromEnvironment() (variable, value string) {
	for _, variable := range s.variables {
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" {
			return variable, value
		}
	}
	return "", ""
}

func (s setting) set(value string) error {
	value = strings.TrimSpace(value)
	switch field := s.field.(type) {
	case *string:
		*field = value
	case *int:
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 {
			return errors.New("must be a whole number, such as 256")
		}
		*field = n
	case *time.Duration:
		if _, err := strconv.Atoi(value); err == nil {
			value += "s"
		}
		d, err := time.ParseDuration(value)
		if err != nil || d < 0 {
			return errors.New("must be a time, such as 90s or 10m")
		}
		*field = d
	}
	return nil
}

// LLM chooses the language model: a command, or else an endpoint.
type LLM struct {
	Provider  string // the protocol, "openai" or "anthropic"; without a URL, that vendor's own service
	URL       string
	APIKey    string
	Model     string
	Exec      string        // a shell command that reads a prompt and writes a reply
	MaxTokens int           // of one reply; 0 is the default
	Timeout   time.Duration // of one request; 0 is the default
}

// With lays stronger settings over l. Naming an endpoint sets a weaker command
// aside, and a key never follows a move to another endpoint.
func (l LLM) With(stronger LLM) LLM {
	if stronger.URL != "" || stronger.Provider != "" {
		l.Exec = ""
	}
	switch {
	case differ(l.Provider, stronger.Provider), differ(l.URL, stronger.URL):
		l.Provider, l.URL, l.APIKey = "", "", ""
	case l.Provider != "" && l.URL == "" && stronger.URL != "": // the key is the vendor's
		l.APIKey = ""
	}
	return LLM{
		Provider:  cmp.Or(stronger.Provider, l.Provider),
		URL:       cmp.Or(stronger.URL, l.URL),
		APIKey:    cmp.Or(stronger.APIKey, l.APIKey),
		Model:     cmp.Or(stronger.Model, l.Model),
		Exec:      cmp.Or(stronger.Exec, l.Exec),
		MaxTokens: cmp.Or(stronger.MaxTokens, l.MaxTokens),
		Timeout:   cmp.Or(stronger.Timeout, l.Timeout),
	}
}

func differ(a, b string) bool {
	return a != "" && b != "" && !strings.EqualFold(strings.TrimRight(a, "/"), strings.TrimRight(b, "/"))
}
