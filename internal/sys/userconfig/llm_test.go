package userconfig

import (
	"testing"
	"time"
)

func TestLayersOfModelSettings(t *testing.T) {
	const vendor = "llm:\n  provider: anthropic\n  api_key: sesame\n  model: m\n"
	const own = "llm:\n  url: https://a.example/v1\n  api_key: sesame\n  timeout: 90\n"
	for _, c := range []struct {
		file, variable string
		want           LLM
	}{
		{vendor, "DOSSIER_LLM_MODEL=n", LLM{Provider: "anthropic", APIKey: "sesame", Model: "n"}},
		{vendor, "DOSSIER_LLM_PROVIDER=openai", LLM{Provider: "openai", Model: "m"}},
		{vendor, "DOSSIER_LLM_URL=https://b.example", LLM{Provider: "anthropic", URL: "https://b.example", Model: "m"}},
		{own, "DOSSIER_LLM_URL=https://a.example/v1/", LLM{URL: "https://a.example/v1/", APIKey: "sesame", Timeout: 90 * time.Second}},
		{own, "DOSSIER_LLM_URL=https://b.example", LLM{URL: "https://b.example", Timeout: 90 * time.Second}},
		{"llm:\n  exec: claude -p\n", "DOSSIER_LLM_URL=https://b.example", LLM{URL: "https://b.example"}},
		{"llm:\n  exec: claude -p\n", "DOSSIER_LLM_TIMEOUT=2m", LLM{Exec: "claude -p", Timeout: 2 * time.Minute}},
	} {
		if got, err := load(t, c.file, c.variable); err != nil || got.LLM != c.want {
			t.Errorf("%q under %s gives %+v, %v", c.file, c.variable, got.LLM, err)
		}
	}
}
