package llm

import (
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/llm/llmtest"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

type answer struct{ Items []string }

var question = Request{
	System: "List.", Prompt: strings.Repeat("one <two> ", 2000),
	Schema: json.RawMessage(`{"type":"object","properties":{"items":{"type":"array"}},"required":["items"]}`),
}

func ask(t *testing.T, settings userconfig.LLM) (*Client, []string, error) {
	t.Helper()
	client, err := New(settings)
	if err != nil {
		t.Fatal(err)
	}
	var got answer
	err = client.JSON(t.Context(), question, &got)
	return client, got.Items, err
}

func TestFaultsOfEndpoints(t *testing.T) {
	type replies = []llmtest.Reply
	good := llmtest.Reply{Text: `{"items": ["a"]}`}
	for name, c := range map[string]struct {
		replies replies
		calls   int
		is      error
		says    string
	}{
		"fine":           {replies: replies{good}, calls: 1},
		"rate limit":     {replies: replies{{Status: 429, Text: "slow down"}, good}, calls: 2},
		"overloaded":     {replies: replies{{Status: 529, Text: "Overloaded"}, good}, calls: 2},
		"takes no shape": {replies: replies{{Status: 400, Text: "json_schema is not supported"}, good}, calls: 2},
		"repaired":       {replies: replies{{Text: `{"items": ["b", 1]}`}, good}, calls: 2},
		"never JSON":     {replies: replies{{Text: "Looks good to me, " + llmtest.Key}}, calls: 2, says: "no JSON object"},
		"empty object":   {replies: replies{{Text: "{}"}}, calls: 2, says: `lacks "items"`},
		"bad request":    {replies: replies{{Status: 400, Text: "no such model"}}, calls: 2, says: "no such model"},
		"no credit":      {replies: replies{{Status: 429, Text: "You exceeded your current quota"}}, calls: 1, says: "add credit"},
		"timeout":        {replies: replies{{Hang: true}}, calls: 1, says: "did not answer within"},
		"cut off":        {replies: replies{{Text: good.Text, CutOff: true}}, calls: 1, is: ErrCutOff},
		"OpenAI full":    {replies: replies{{Status: 400, Text: "This model's maximum context length is 4097 tokens"}}, calls: 1, is: ErrTooLong},
		"Anthropic full": {replies: replies{{Status: 400, Text: "prompt is too long: 9 tokens > 8 maximum"}}, calls: 1, is: ErrTooLong},
		"llama.cpp full": {replies: replies{{Status: 500, Text: "Context size has been exceeded."}}, calls: 1, is: ErrTooLong},
		"half a window":  {replies: replies{{Text: good.Text, InputTokens: 514}}, calls: 1, is: ErrTooLong},
		"silently cut":   {replies: replies{{Text: good.Text, InputTokens: 2048}}, calls: 1, is: ErrTooLong},
	} {
		for provider := range protocols {
			t.Run(name+"/"+provider, func(t *testing.T) {
				t.Parallel()
				server := llmtest.New(t, c.replies...)
				settings := server.Settings()
				if settings.Provider = provider; c.replies[0].Hang {
					settings.Timeout = 500 * time.Millisecond
				}
				client, items, err := ask(t, settings)
				if c.is == nil && c.says == "" {
					if err != nil || !slices.Equal(items, []string{"a"}) || client.Usage().InputTokens == 0 || client.Usage().Estimated {
						t.Errorf("got %v, %v, %+v", items, err, client.Usage())
					}
				} else if err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) ||
					strings.Contains(err.Error(), llmtest.Key) || items != nil {
					t.Errorf("got %v, %v", items, err)
				}
				if calls := server.Calls(); len(calls) != c.calls || calls[0].Body != string(client.Payload(question)) {
					t.Errorf("%d calls, or the first is not the payload", len(calls))
				}
			})
		}
	}
}

func TestACutPromptShowsInItsCount(t *testing.T) {
	for counts, want := range map[[2]int]bool{
		{2048, 2539}: true, {2048, 1500}: true, {1026, 1400}: true, {6144, 7000}: true,
		{0, 900}: false, {2300, 2539}: false, {3769, 2539}: false, {1026, 900}: false,
	} {
		if wasCut(counts[0], counts[1]) != want {
			t.Errorf("%d read of %d sent: want %v", counts[0], counts[1], want)
		}
	}
}

func TestARefusedKeyIsNotShown(t *testing.T) {
	settings := llmtest.New(t, llmtest.Reply{}).Settings()
	settings.APIKey = "open-sesame"
	if _, _, err := ask(t, settings); err == nil || !strings.Contains(err.Error(), "check the key") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}

// Nothing is sent here: making a client contacts no host.
func TestAVendorsKeyGoesToTheVendorAlone(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for-openai")
	t.Setenv("ANTHROPIC_API_KEY", "")
	for settings, want := range map[userconfig.LLM]struct {
		url, key string
		lacksKey bool
	}{
		{Provider: "OpenAI"}:                            {"https://api.openai.com/v1", "for-openai", false},
		{URL: "https://api.anthropic.com/v1/messages"}:  {"https://api.anthropic.com/v1", "", true},
		{URL: "https://api.openai.com.example"}:         {"https://api.openai.com.example/v1", "", false},
		{URL: "http://a.example/api/chat/completions/"}: {"http://a.example/api", "", false},
	} {
		settings.Model = "m"
		e, err := newEndpoint(settings)
		if err != nil || e.client.URL() != want.url || e.settings.APIKey != want.key || e.lacksKey() != want.lacksKey {
			t.Errorf("%+v gives %+v, %v", settings, e, err)
		}
	}
	for settings, want := range map[userconfig.LLM]string{
		{}: "no model is set up", {Model: "m"}: "has no service", {Provider: "other"}: "unknown provider", {Provider: "openai"}: "--model", {URL: "localhost:80"}: "not valid",
	} {
		if _, err := New(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", settings, err)
		}
	}
}

func TestCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are written for sh")
	}
	t.Setenv("SOME_API_KEY", "open-sesame-please")
	for line, says := range map[string]string{
		`grep -q '<two>' && echo 'Sure: {"items": ["a"]}'`:                  "",
		`printf %s '{"type":"result","result":"{\"items\": [\"a\"]}"}'`:     "",
		`if grep -q 'cannot be used'; then echo '["a"]'; else echo Hm.; fi`: "",
		`cat`:                                  `lacks "items"`,
		`echo "bad $SOME_API_KEY" >&2; exit 4`: "exit status 4: bad [masked]",
		`echo '{"items": []}'; exit 1`:         "failed",
		`echo Prompt is too long; exit 1`:      "does not fit",
		`echo '{"type":"result","is_error":true,"result":"Logged out"}'`: "Logged out",
		`echo '{"items": [], "error": "no model"}'`:                      "no model",
		`yes`: "wrote more than",
	} {
		client, items, err := ask(t, userconfig.LLM{Exec: line})
		if says == "" && (err != nil || len(items) != 1 || !client.Usage().Estimated) || says != "" && (err == nil || !strings.Contains(err.Error(), says)) {
			t.Errorf("%s gives %v, %v", line, items, err)
		}
	}
	if _, _, err := ask(t, userconfig.LLM{Exec: "sleep 60 | cat", Timeout: 50 * time.Millisecond}); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got %v", err)
	}
}

var decodings = map[string][]string{
	"Here {you} go:\n```json\n{\"items\": [\"}\"]}\n```\nBye.":        {"}"},
	`<think>{"items": ["draft", "draft"]}</think>{"items": ["a"]}`:    {"a"},
	"{\n// mine\n\"items\": [\"a\n\tb\\d\",],}":                       {"a\n\tb\\d"},
	`With none I say {"items": []}, but {"items": ["a"]} {"x": "yy"}`: {"a"},
	"```\n[\"a\"]\n```": {"a"},
	`With none I say {"items": []}: {"items": ["a", `: nil,
	`Not {"items": []} but {items: ['a', 'b', 'c']}`:  nil,
	`{"items": null}`: nil,
	"":                nil,
}

func TestDecode(t *testing.T) {
	for reply, want := range decodings {
		var got answer
		if err := Decode(reply, question.Schema, &got); (err != nil) != (want == nil) || !slices.Equal(got.Items, want) {
			t.Errorf("%q gives %q, %v", reply, got.Items, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for reply := range decodings {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		var got map[string]any
		if err := Decode(reply, question.Schema, &got); err == nil && len(got) == 0 {
			t.Errorf("%q passes with nothing in it", reply)
		}
	})
}
