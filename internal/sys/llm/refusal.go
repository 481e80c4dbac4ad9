package llm

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/sys/webapi"
)

// cause is why a service refused, as far as that decides what to do next.
type cause uint8

const (
	other cause = iota // the status decides
	promptTooLong
	noCredit
	dayIsSpent
)

// signs is read in order, against a refusal's codes and message. The status says
// little: 429 may be any of these, and Gemini words them all as OpenAI does an empty account.
var signs = []struct {
	pattern *regexp.Regexp
	cause   cause
}{
	// OpenAI's and Anthropic's codes, then the words of those that have none.
	{regexp.MustCompile(`(?i)insufficient[_ ](quota|credit|balance|funds)|billing_(error|hard_limit|not_active)|(spend|usage)_limit|` +
		`credit[_ ]balance|specified (workspace )?API usage limits|credits are depleted|spend(ing)? cap`), noCredit},
	// OpenAI's for one request that is over the limit for a minute.
	{regexp.MustCompile(`(?i)request[_ ]too[_ ]large`), promptTooLong},
	// Gemini's and Bedrock's. OpenAI's day is a sliding one, and it says how long to wait.
	{regexp.MustCompile(`PerDay|(?i:too many \w+ per day)`), dayIsSpent},
	// Rate limits. Bedrock's is "Too many tokens, please wait".
	{regexp.MustCompile(`(?i)per[ _]?min|rate[ _]?limit|resource_exhausted|throttl|please (wait|retry in)`), other},
	{regexp.MustCompile(`(?i)current quota`), noCredit},
	// OpenAI, Anthropic, llama.cpp, vLLM, LM Studio, Gemini and Bedrock.
	{regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|(prompt|input) (is )?too long|too many (input )?tokens|token count.*exceeds`), promptTooLong},
}

func causeIn(words string) cause {
	for _, sign := range signs {
		if sign.pattern.MatchString(words) {
			return sign.cause
		}
	}
	return other
}

func causeOf(err error) cause {
	code, reason := webapi.Status(err)
	switch code {
	case http.StatusRequestEntityTooLarge:
		return promptTooLong
	case http.StatusPaymentRequired:
		return noCredit
	}
	return causeIn(strings.Join(append(webapi.Codes(err), reason), "\n"))
}
