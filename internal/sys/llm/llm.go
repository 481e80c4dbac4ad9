// Package llm takes a prompt and a schema, and gives a language model's reply as JSON, from an OpenAI-compatible
// endpoint, Anthropic's Messages API or any command. Callers mask secrets in what they send, since only they know
// which text is code.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

const (
	// defaultTimeout allows for a reasoning model, or a local one on a laptop.
	defaultTimeout = 10 * time.Minute
	// maxReply bounds a reply, in bytes.
	maxReply = 16 << 20
	// smallestWindow is the least that a server cuts a prompt down to, in tokens.
	smallestWindow = 256
)

// Errors that callers can act on, matched with [errors.Is].
var (
	ErrNoModel = errors.New("no model is set up; pass --exec 'claude -p', or --url URL --model NAME for an " +
		"OpenAI-compatible server, or --provider anthropic|openai --model NAME (or set DOSSIER_LLM_EXEC, _URL, _PROVIDER, _MODEL)")
	ErrTooLong = errors.New("the prompt does not fit the model's context")
	ErrCutOff  = errors.New("the model's reply was cut off")
)

// Request is one question.
type Request struct {
	System string
	Prompt string
	// Schema is the JSON Schema of the object wanted. Services enforce it only if
	// every object lists all its properties as required and forbids others.
	Schema json.RawMessage
	// Enough, if set, lists keys of which any one makes a reply usable, whatever the schema requires.
	Enough []string
	// Then is how the conversation went on after the prompt.
	Then []Exchange
}

// Exchange is a model's reply, and what it is told next.
type Exchange struct{ Reply, Prompt string }

func (r Request) decode(answer string, out any) (fault error) {
	if r.Enough == nil {
		return Decode(answer, r.Schema, out)
	}
	for _, key := range r.Enough {
		err := Decode(answer, fmt.Appendf(nil, `{"required":[%q]}`, key), out)
		if fault = cmp.Or(fault, err); err == nil {
			return nil
		}
		if strings.Contains(answer, `"`+key+`"`) {
			break // a lesser key must not stand in for a broken answer
		}
	}
	return fault
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type conversation struct {
	system   string
	messages []message
	schema   json.RawMessage
	newLimit bool // see [endpoint]
}

type reply struct {
	text          string
	input, output int // tokens, or 0 when not reported
	cutOff        bool
}

type backend interface {
	name() string
	payload(conversation) []byte
	send(context.Context, conversation) (reply, error)
}

// Client talks to one model. It is safe for concurrent use.
type Client struct {
	backend backend
	mu      sync.Mutex
	usage   Usage
}

// New returns the client that settings describe, or [ErrNoModel]. It contacts nothing.
func New(settings userconfig.LLM) (*Client, error) {
	settings.Timeout = cmp.Or(settings.Timeout, defaultTimeout)
	switch {
	case settings.Exec != "":
		return &Client{backend: command{settings.Exec, settings.Timeout}}, nil
	case settings.URL != "" || settings.Provider != "":
		backend, err := newEndpoint(settings)
		if err != nil {
			return nil, err
		}
		return &Client{backend: backend}, nil
	case settings.Model != "":
		// A guess could send the code to a vendor that the user did not mean.
		return nil, fmt.Errorf("the model %q has no service; add --url URL, or --provider anthropic or openai", settings.Model)
	}
	return nil, ErrNoModel
}

// Transcript is the question as one text, as a command would receive it.
func (r Request) Transcript() string { return r.conversation().transcript() }

// Name says which model this is and where, without credentials.
func (c *Client) Name() string { return c.backend.name() }

// Payload is the bytes that [Client.JSON] would send first: a request's body, or a command's input.
func (c *Client) Payload(req Request) []byte { return c.backend.payload(req.conversation()) }

// Usage is the total so far, failed attempts included.
func (c *Client) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// JSON asks for an object and decodes it into out. It finds the object in
// prose and mends small faults. If that fails, a key that the schema requires
// is missing, or out's own UnmarshalJSON objects, the model is asked once more.
func (c *Client) JSON(ctx context.Context, req Request, out any) error {
	talk := req.conversation()
	answer, err := c.send(ctx, talk)
	if err != nil {
		return err
	}
	fault := req.decode(answer, out)
	if fault == nil {
		return nil
	}
	talk.messages = append(talk.messages,
		message{"assistant", cmp.Or(answer, "(nothing)")},
		message{"user", fmt.Sprintf("That reply cannot be used: %v. Send the whole answer again as one valid JSON object, and nothing else.", fault)})
	if answer, err = c.send(ctx, talk); err != nil {
		return err
	}
	if fault = req.decode(answer, out); fault != nil {
		return fmt.Errorf("%s twice gave a reply that cannot be used (%w; it began %q); try a stronger model", c.Name(), fault, errorExcerpt(answer))
	}
	return nil
}

func (r Request) conversation() conversation {
	system := r.System + "\n\nReply with one JSON object and nothing else. Its JSON Schema:\n" + string(r.Schema)
	messages := []message{{"user", r.Prompt}}
	for _, exchange := range r.Then {
		messages = append(messages, message{"assistant", exchange.Reply}, message{"user", exchange.Prompt})
	}
	return conversation{system: system, messages: messages, schema: r.Schema}
}

func (c *Client) send(ctx context.Context, talk conversation) (string, error) {
	answer, err := c.backend.send(ctx, talk)
	if err != nil {
		return "", err
	}
	sent := tokens.Count(talk.transcript())
	c.mu.Lock()
	c.usage.Requests++
	c.usage.InputTokens += cmp.Or(answer.input, sent)
	c.usage.OutputTokens += cmp.Or(answer.output, tokens.Count(answer.text))
	c.usage.Estimated = c.usage.Estimated || answer.input == 0
	c.mu.Unlock()
	switch {
	case wasCut(answer.input, sent):
		return "", fmt.Errorf("%w: %s read %d of about %d tokens; give the server a longer context", ErrTooLong, c.Name(), answer.input, sent)
	case answer.cutOff:
		return "", fmt.Errorf("%w: %s reached its limit; raise DOSSIER_LLM_MAX_TOKENS or the server's context", ErrCutOff, c.Name())
	}
	return answer.text, nil
}

// wasCut tells from a server's count of a prompt that it dropped a part, as Ollama does without a word. A model's
// tokenizer may count half as much again as ours, so a count of just the size of a window is a sign too.
func wasCut(read, sent int) bool {
	if read < smallestWindow {
		return false
	}
	excess := read - 1<<(bits.Len(uint(read))-1) // over a power of two
	fillsWindow := excess == 0 && read >= 2048 && read < 2*sent
	halfWindow := excess <= 4 || read%1024 == 0 // some versions keep half, and the first few tokens
	return read < sent*2/3 || fillsWindow || halfWindow && read < sent
}

// transcript is the conversation as one text.
func (c conversation) transcript() string {
	all := c.system
	for _, m := range c.messages {
		if m.Role == "assistant" {
			all += "\n\nYour reply was:"
		}
		all += "\n\n" + m.Content
	}
	return all + "\n"
}

// Usage is what a model was sent and what it wrote.
type Usage struct {
	Requests     int  `json:"requests"`
	InputTokens  int  `json:"input_tokens"`
	OutputTokens int  `json:"output_tokens"`
	Estimated    bool `json:"estimated"` // counted here in o200k_base tokens, since the model did not say
}

// errorExcerpt is the start of a stranger's text, fit for an error.
func errorExcerpt(s string) string {
	return text.Clip(text.OneLine(secrets.Mask("", strings.TrimSpace(text.Clip(s, 4096)))), 200)
}
