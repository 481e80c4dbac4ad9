package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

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
	// An agent that reads a stranger's change must not be able to post.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, userconfig.ForgeToken+"=") })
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
		if causeIn(reason) == promptTooLong {
			return reply{}, fmt.Errorf("%w: %s said %q", ErrTooLong, c.name(), errorExcerpt(reason))
		}
		return reply{}, fmt.Errorf("%s failed (%w: %s); check that it runs with a prompt on its input", c.name(), err, errorExcerpt(reason))
	}
	// Claude Code and Cursor wrap the reply under --output-format json.
	if wrapper := gjson.Parse(output); gjson.Valid(output) && wrapper.Get("type").Str == "result" {
		result := wrapper.Get("result").Str
		if wrapper.Get("is_error").Bool() {
			return reply{}, fmt.Errorf("%s failed (%s)", c.name(), errorExcerpt(cmp.Or(result, wrapper.Get("subtype").Str, "no message")))
		}
		output = cmp.Or(result, output)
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
