package userconfig

import (
	"cmp"
	"strings"
	"time"
)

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
