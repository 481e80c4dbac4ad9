package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/userconfig"
	"github.com/dossier/dossier/internal/sys/webapi"
)

// shortestKey is the length below which a key is a placeholder, such as
// "ollama", that may well be a word of a reply.
const shortestKey = 12

// protocol is what differs between the vendors' APIs.
type protocol struct {
	host, keyVariable string // of the vendor's own service
	path              string
	options           func(key string) webapi.Options
	body              func(userconfig.LLM, conversation) any
	read              func(gjson.Result) (reply, error)
}

var protocols = map[string]protocol{"openai": openAI, "anthropic": anthropic}

// Providers names the protocols.
func Providers() []string { return slices.Sorted(maps.Keys(protocols)) }

// endpoint is a model behind HTTP.
type endpoint struct {
	protocol
	settings userconfig.LLM
	client   *webapi.Client
	noSchema atomic.Bool // the service has refused one
	// newLimit says that the service wants max_completion_tokens. Ollama ignores that, and Gemini refuses both names at once.
	newLimit atomic.Bool
}

func newEndpoint(settings userconfig.LLM) (*endpoint, error) {
	address, err := url.Parse(settings.URL)
	if err != nil {
		return nil, errors.New("the model's URL is not valid; write it as http://HOST:PORT/PATH or https://HOST/PATH")
	}
	provider := strings.ToLower(settings.Provider)
	if provider == "" && address.Host == anthropic.host {
		provider = "anthropic"
	}
	p, known := protocols[cmp.Or(provider, "openai")]
	if !known {
		return nil, fmt.Errorf("unknown provider %q; use anthropic, or openai with --url for any compatible server", settings.Provider)
	}
	if settings.URL == "" {
		address = &url.URL{Scheme: "https", Host: p.host}
	}
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), p.path), "/v1")
	if address.Scheme == "https" && address.Host == p.host { // a vendor's key goes to the vendor alone
		settings.APIKey = cmp.Or(settings.APIKey, strings.TrimSpace(os.Getenv(p.keyVariable)))
		if settings.Model == "" {
			return nil, fmt.Errorf("%s needs a model's name; pass --model, or set DOSSIER_LLM_MODEL", p.host)
		}
	}
	options := p.options(settings.APIKey)
	options.Timeout, options.MaxReply = settings.Timeout, maxReply
	options.Final = func(err error) bool { return causeOf(err) != other }
	client, err := webapi.New("the model", address.String(), options)
	if err != nil {
		return nil, err
	}
	e := &endpoint{protocol: p, settings: settings, client: client}
	e.newLimit.Store(address.Host == openAI.host)
	return e, nil
}

func (e *endpoint) name() string {
	return cmp.Or(e.settings.Model, "the model") + " at " + e.client.URL()
}

func (e *endpoint) payload(talk conversation) []byte {
	talk.newLimit = e.newLimit.Load()
	body, _ := json.Marshal(e.body(e.settings, talk)) // strings and numbers always marshal
	return body
}

// lacksKey reports whether the request is bound to be refused, and so need not leave the machine.
func (e *endpoint) lacksKey() bool {
	return e.settings.APIKey == "" && strings.HasPrefix(e.client.URL(), "https://"+e.host+"/")
}

func (e *endpoint) send(ctx context.Context, talk conversation) (reply, error) {
	if e.lacksKey() {
		return reply{}, fmt.Errorf("%s needs a key; set %s", e.host, e.keyVariable)
	}
	if e.noSchema.Load() {
		talk.schema = nil
	}
	talk.newLimit = e.newLimit.Load()
	var raw json.RawMessage
	err := e.client.JSON(ctx, http.MethodPost, e.path, e.body(e.settings, talk), &raw)
	code, reason := webapi.Status(err)
	invalid := code == http.StatusBadRequest || code == http.StatusUnprocessableEntity
	switch cause := causeOf(err); {
	case cause == promptTooLong:
		return reply{}, fmt.Errorf("%w: %s answered %d (%s)", ErrTooLong, e.name(), code, reason)
	case cause == noCredit:
		return reply{}, e.client.Errorf("answered %d (%s); add credit to the account, or raise its limit", code, reason)
	case cause == dayIsSpent:
		return reply{}, e.client.Errorf("answered %d (%s); the quota for the day is spent, so raise it or try tomorrow", code, reason)
	case invalid && !talk.newLimit && strings.Contains(reason, "max_completion_tokens"):
		e.newLimit.Store(true)
		return e.send(ctx, talk)
	case invalid && talk.schema != nil:
		// Many models take no schema, and each service words that differently. The prompt has it too.
		e.noSchema.Store(true)
		return e.send(ctx, talk)
	case err != nil:
		return reply{}, err
	}
	answer, err := e.read(gjson.ParseBytes(raw))
	if err != nil {
		return reply{}, e.client.Errorf("%w", err)
	}
	if len(e.settings.APIKey) >= shortestKey {
		answer.text = e.client.Mask(answer.text)
	}
	return answer, nil
}

var (
	errDeclined   = errors.New("declined to answer; try another model")
	errUnfinished = errors.New("failed before its reply was finished; try again later")
)

// textOf joins the text of a content field, which is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	return strings.Join(convert.All(content.Get(`#(type=="text")#.text`).Array(), gjson.Result.String), "")
}
