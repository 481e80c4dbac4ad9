// Package llm takes a prompt and a schema, and gives a language model's reply as JSON, from an OpenAI-compatible
// endpoint, Anthropic's Messages API or any command. Callers mask secrets in what they send, since only they know
// which text is code.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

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
	smallestWindow = 2000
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
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type conversation struct {
	system   string
	messages []message
	schema   json.RawMessage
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
	fault := Decode(answer, req.Schema, out)
	if fault == nil {
		return nil
	}
	talk.messages = append(talk.messages,
		message{"assistant", cmp.Or(answer, "(nothing)")},
		message{"user", fmt.Sprintf("That reply cannot be used: %v. Send the whole answer again as one valid JSON object, and nothing else.", fault)})
	if answer, err = c.send(ctx, talk); err != nil {
		return err
	}
	if fault = Decode(answer, req.Schema, out); fault != nil {
		return fmt.Errorf("%s twice gave a reply that cannot be used (%w; it began %q); try a stronger model", c.Name(), fault, errorExcerpt(answer))
	}
	return nil
}

func (r Request) conversation() conversation {
	system := r.System + "\n\nReply with one JSON object and nothing else. Its JSON Schema:\n" + string(r.Schema)
	return conversation{system, []message{{"user", r.Prompt}}, r.Schema}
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
	case answer.input >= smallestWindow && answer.input < sent*2/3: // Ollama drops the excess and says nothing
		return "", fmt.Errorf("%w: %s read %d of about %d tokens; give the server a longer context", ErrTooLong, c.Name(), answer.input, sent)
	case answer.cutOff:
		return "", fmt.Errorf("%w: %s reached its limit; raise DOSSIER_LLM_MAX_TOKENS or the server's context", ErrCutOff, c.Name())
	}
	return answer.text, nil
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

var secretVariable = regexp.MustCompile(`(?i)^[^=]*(KEY|TOKEN|SECRET|PASSWORD)=(.+)`)

// command is a model behind a shell command: the prompt goes in, the reply comes out.
type command struct {
	line    string
	timeout time.Duration
}

// name has only the program, since arguments and variables may hold a key.
func (c command) name() string {
	for word := range strings.FieldsSeq(c.line) {
		if !strings.Contains(word, "=") {
			return fmt.Sprintf("the command %q", word)
		}
	}
	return "the command"
}

func (command) payload(talk conversation) []byte { return []byte(talk.transcript()) }

func (c command) send(parent context.Context, talk conversation) (reply, error) {
	ctx, cancel := context.WithTimeout(parent, c.timeout)
	defer cancel()
	stdout, stderr := &limitedBuffer{full: cancel}, &limitedBuffer{full: cancel}
	cmd := shell(ctx, c.line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.payload(talk)), stdout, stderr
	cmd.WaitDelay = time.Second // a child left running may hold the pipes open
	err := cmd.Run()
	output, _ := text.Decode(stdout.data)
	output = hideKeys(output)
	switch {
	case parent.Err() != nil:
		return reply{}, parent.Err()
	case errors.Is(ctx.Err(), context.Canceled):
		return reply{}, fmt.Errorf("%s wrote more than %d bytes; it should print one reply", c.name(), maxReply)
	case ctx.Err() != nil:
		return reply{}, fmt.Errorf("%s did not answer within %s; raise DOSSIER_LLM_TIMEOUT", c.name(), c.timeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		reason := cmp.Or(lastLine(hideKeys(string(stderr.data))), lastLine(output), "no message")
		if tooLong.MatchString(reason) {
			return reply{}, fmt.Errorf("%w: %s said %q", ErrTooLong, c.name(), errorExcerpt(reason))
		}
		return reply{}, fmt.Errorf("%s failed (%w: %s); check that it runs with a prompt on its input", c.name(), err, errorExcerpt(reason))
	}
	// Claude Code and Cursor wrap the reply under --output-format json.
	if result := gjson.Get(output, "result"); gjson.Valid(output) && gjson.Get(output, "type").Str == "result" && result.Type == gjson.String {
		output = result.Str
	}
	return reply{text: output}, nil
}

// limitedBuffer keeps up to maxReply bytes, and calls full on any more.
type limitedBuffer struct {
	data []byte
	full func()
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > maxReply {
		b.full()
	} else {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}

// hideKeys masks the keys that a command inherits and may print.
func hideKeys(output string) string {
	for _, variable := range os.Environ() {
		if match := secretVariable.FindStringSubmatch(variable); match != nil && len(match[2]) >= shortestKey {
			output = strings.ReplaceAll(output, match[2], "[masked]")
		}
	}
	return output
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// errorExcerpt is the start of a stranger's text, fit for an error.
func errorExcerpt(s string) string {
	return text.Clip(text.OneLine(secrets.Mask("", strings.TrimSpace(text.Clip(s, 4096)))), 200)
}
