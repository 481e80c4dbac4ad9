// Package llmtest takes a test's replies, and gives a model on a loopback port that serves them. It speaks
// OpenAI's and Anthropic's protocols, and fails as their documents say they do.
package llmtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Key is the only key that the server accepts.
const Key = "llmtest-key-5f0c2a"

// Call is a request that the server received.
type Call struct {
	Body   string // as sent
	Prompt string // the text of its messages
}

// Reply is the server's answer to one call.
type Reply struct {
	Text        string // what the model says; with a Status, the error's message
	Status      int    // an HTTP failure
	Body        string // JSON to send as it is, in place of Text
	CutOff      bool   // the model reached its limit
	Hang        bool   // no answer until the client gives up
	InputTokens int    // to report, in place of a count of the prompt
}

// Server is a running model.
type Server struct {
	URL   string
	mu    sync.Mutex
	calls []Call
}

// New serves replies in order, and the last one from then on.
func New(t testing.TB, replies ...Reply) *Server {
	return Func(t, func(Call) Reply {
		next := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return next
	})
}

// Func serves what answer returns. It is called by one goroutine at a time.
func Func(t testing.TB, answer func(Call) Reply) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := Call{Body: string(body), Prompt: gjson.GetBytes(body, "system").Str}
		for _, content := range gjson.GetBytes(body, "messages.#.content").Array() {
			call.Prompt += content.Str + "\n"
		}
		s.mu.Lock()
		s.calls = append(s.calls, call)
		reply := cmp.Or(refusal(r, call), answer(call))
		s.mu.Unlock()
		if reply.Hang {
			<-r.Context().Done()
			return
		}
		reply.InputTokens = cmp.Or(reply.InputTokens, len(call.Prompt)/2)
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		_ = json.NewEncoder(w).Encode(reply.body(r.URL.Path == "/v1/messages")) // the client may have left
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Settings point at the server, in OpenAI's protocol unless Provider is changed.
func (s *Server) Settings() userconfig.LLM {
	return userconfig.LLM{URL: s.URL, APIKey: Key, Model: "mock"}
}

// Calls lists the requests so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func refusal(r *http.Request, call Call) Reply {
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch r.URL.Path {
	case "/v1/chat/completions":
	case "/v1/messages":
		if key = r.Header.Get("X-Api-Key"); r.Header.Get("Anthropic-Version") == "" || gjson.Get(call.Body, "max_tokens").Int() == 0 {
			return Reply{Status: http.StatusBadRequest, Text: "anthropic-version and max_tokens are required"}
		}
	default:
		return Reply{Status: http.StatusNotFound, Text: "no such path"}
	}
	if key != Key {
		return Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + key}
	}
	return Reply{}
}

func (r Reply) body(anthropic bool) any {
	type object = map[string]any
	output := len(r.Text)/2 + 1
	switch {
	case r.Body != "":
		return json.RawMessage(r.Body)
	case r.Status != 0:
		return object{"type": "error", "error": object{"type": "api_error", "message": r.Text}}
	case anthropic:
		return object{
			"type": "message", "role": "assistant",
			"content":     []object{{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": r.Text}},
			"stop_reason": map[bool]string{false: "end_turn", true: "max_tokens"}[r.CutOff],
			"usage":       object{"input_tokens": r.InputTokens, "output_tokens": output},
		}
	}
	return object{
		"choices": []object{{
			"message":       object{"role": "assistant", "content": r.Text},
			"finish_reason": map[bool]string{false: "stop", true: "length"}[r.CutOff],
		}},
		"usage": object{"prompt_tokens": r.InputTokens, "completion_tokens": output},
	}
}
