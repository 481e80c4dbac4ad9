package project

import (
	"time"

	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// LLM chooses a language model: a command, or else an endpoint. What is unset comes
// from the environment and then the user's own config, never from the repository.
type LLM struct {
	Provider  string // the protocol, "openai" or "anthropic"; without a URL, that vendor's own service
	URL       string
	APIKey    string
	Model     string
	Exec      string        // a shell command that reads a prompt and writes a reply
	MaxTokens int           // of one reply
	Timeout   time.Duration // of one request; ten minutes by default
}

// Model gives llm.ErrNoModel if no model is set up anywhere.
func Model(l LLM) (*llm.Client, error) {
	if l.Timeout < 0 || l.MaxTokens < 0 {
		return nil, usage.Errorf("the model's timeout and token limit cannot be negative")
	}
	settings, err := userconfig.Load()
	if err != nil {
		return nil, err
	}
	return llm.New(settings.LLM.With(userconfig.LLM(l)))
}
