package llm

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/sys/userconfig"
	"github.com/dossier/dossier/internal/sys/webapi"
)

// anthropicMaxTokens is the default bound on a reply, which the API requires.
const anthropicMaxTokens = 16000

var anthropic = protocol{
	host: "api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY", path: "/messages",
	options: func(key string) webapi.Options {
		return webapi.Options{
			Credentials: map[string]string{"X-Api-Key": key},
			Header:      map[string]string{"Anthropic-Version": "2023-06-01"},
		}
	},
	body: anthropicBody,
	read: readAnthropic,
}

func anthropicBody(settings userconfig.LLM, talk conversation) any {
	body := map[string]any{
		"model": settings.Model, "max_tokens": cmp.Or(settings.MaxTokens, anthropicMaxTokens),
		"system": talk.system, "messages": talk.messages,
	}
	if talk.schema != nil {
		body["output_config"] = map[string]any{"format": map[string]any{"type": "json_schema", "schema": talk.schema}}
	}
	return body
}

func readAnthropic(body gjson.Result) (reply, error) {
	stop, usage := body.Get("stop_reason").String(), body.Get("usage")
	switch {
	case !body.Get("content").IsArray():
		return reply{}, errors.New("sent no message; check the URL and the provider")
	case stop == "refusal":
		return reply{}, errDeclined
	case stop == "pause_turn", stop == "error":
		return reply{}, errUnfinished
	}
	return reply{
		text:   textOf(body.Get("content")),
		input:  int(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()),
		output: int(usage.Get("output_tokens").Int()),
		cutOff: stop == "max_tokens" || stop == "model_context_window_exceeded",
	}, nil
}
