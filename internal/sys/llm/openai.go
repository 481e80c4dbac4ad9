package llm

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/userconfig"
	"github.com/dossier/dossier/internal/sys/webapi"
)

var openAI = protocol{
	host: "api.openai.com", keyVariable: "OPENAI_API_KEY", path: "/chat/completions",
	options: func(key string) webapi.Options {
		return webapi.Options{Credentials: map[string]string{"Authorization": webapi.Bearer(key)}}
	},
	body: openAIBody,
	read: readOpenAI,
}

// openAIBody sets no temperature, which reasoning models refuse.
func openAIBody(settings userconfig.LLM, talk conversation) any {
	body := map[string]any{"messages": append([]message{{"system", talk.system}}, talk.messages...)}
	if settings.Model != "" {
		body["model"] = settings.Model
	}
	if settings.MaxTokens > 0 && talk.newLimit {
		body["max_completion_tokens"] = settings.MaxTokens
	} else if settings.MaxTokens > 0 {
		body["max_tokens"] = settings.MaxTokens
	}
	if talk.schema != nil {
		body["response_format"] = map[string]any{
			"type": "json_schema", "json_schema": map[string]any{"name": "answer", "strict": true, "schema": talk.schema},
		}
	}
	return body
}

func readOpenAI(body gjson.Result) (reply, error) {
	choice := body.Get("choices.0")
	finish := strings.ToLower(choice.Get("finish_reason").String())
	switch {
	case !choice.Get("message").Exists():
		return reply{}, errors.New("sent no chat completion; check the URL and the provider")
	case text.HasAny(finish, "error", "abort", "cancel", "insufficient"): // compatible servers add their own reasons
		return reply{}, errUnfinished
	case text.HasAny(finish, "content_filter", "safety", "recitation"), choice.Get("message.refusal").String() != "":
		return reply{}, errDeclined
	}
	return reply{
		text:   textOf(choice.Get("message.content")),
		input:  int(body.Get("usage.prompt_tokens").Int()),
		output: int(body.Get("usage.completion_tokens").Int()),
		cutOff: text.HasAny(finish, "length", "max_tokens"),
	}, nil
}
