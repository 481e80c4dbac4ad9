package llm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

func TestRefusals(t *testing.T) {
	const retried, tooLong = "<nil>", "does not fit"
	gemini := func(quota, delay string) string {
		return fmt.Sprintf(`[{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "You exceeded your current quota",
			"details": [{"links": []}, {"violations": [{"quotaId": %q}]}, {"retryDelay": %q}]}}]`, quota, delay)
	}
	choice := func(fields string) string {
		return `{"choices": [{"message": {"content": "{\"items\": []}"}, ` + fields + `}]}`
	}
	for _, c := range []struct {
		status     int
		body, says string
	}{
		{429, `{"error": {"code": "project_spend_limit_exceeded"}}`, "(project_spend_limit_exceeded); add credit"},
		{429, `{"error": {"code": "rate_limit_exceeded", "message": "Request too large for m on tokens per min"}}`, tooLong},
		{400, `{"error": {"code": "context_length_exceeded", "message": "No."}}`, tooLong},
		{400, `{"error": {"type": "invalid_request_error", "message": "Your credit balance is too low"}}`, "add credit"},
		{429, `{"error": {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}}`, "add credit"},
		{429, gemini("InputTokensPerModelPerMinute", "0.1s"), retried},
		{429, gemini("InputTokensPerModelPerMinute", "300s"), "a pause of 5m"},
		{429, gemini("RequestsPerDayPerProject", "2s"), "for the day"},
		{429, `{"message": "Too many tokens, please wait before trying again."}`, retried},
		{429, `{"message": "Too many tokens per day, please wait before trying again."}`, "for the day"},
		{404, `[{"error": {"message": "Gone"}}]`, "404 (Gone)"},
		{200, `{"error": {"code": "503"}}`, retried},
		{200, `{"type": "error", "error": {"type": "overloaded_error"}}`, retried},
		{200, `{"error": {"code": 402, "message": "Empty"}}`, "add credit"},
		{200, `{"error": "runner stopped"}`, "failed (runner stopped)"},
		{200, choice(`"error": {"code": 500}`), retried},
		{200, choice(`"finish_reason": "error"`), "before its reply was finished"},
		{200, choice(`"finish_reason": "model_length"`), "cut off"},
	} {
		t.Run(c.body, func(t *testing.T) {
			t.Parallel()
			server := llmtest.New(t, llmtest.Reply{Status: c.status, Body: c.body}, llmtest.Reply{Text: `{"items": []}`})
			_, _, err := ask(t, server.Settings())
			if calls := len(server.Calls()); !strings.Contains(fmt.Sprint(err), c.says) || (calls == 2) != (c.says == retried) {
				t.Errorf("got %v after %d calls, want %s", err, calls, c.says)
			}
		})
	}
}

func TestTheLimitOnAReplyGoesByTheNameThatTheServiceTakes(t *testing.T) {
	server := llmtest.New(t, llmtest.Reply{Status: 400, Text: "Use 'max_completion_tokens' instead."}, llmtest.Reply{Text: `{"items": []}`})
	settings := server.Settings()
	settings.MaxTokens = 70
	_, _, err := ask(t, settings)
	calls := server.Calls()
	if err != nil || !strings.Contains(calls[0].Body, `"max_tokens":70`) || strings.Contains(calls[1].Body, `"max_tokens"`) ||
		!strings.Contains(calls[1].Body, `"max_completion_tokens":70`) || !strings.Contains(calls[1].Body, "json_schema") {
		t.Errorf("got %v after %d calls", err, len(calls))
	}
}
