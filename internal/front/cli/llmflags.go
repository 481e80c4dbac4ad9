package cli

import (
	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
)

// addLLMFlags adds the flags that choose a model. There is none for the key, which other users could see.
func addLLMFlags(set *pflag.FlagSet, llm *dossier.LLM) {
	set.StringVar(&llm.Exec, "exec", "", "use a shell `COMMAND` as the model: the prompt is its input, such as 'claude -p'")
	set.StringVar(&llm.URL, "url", "", "use the OpenAI-compatible server at `URL`; its key is DOSSIER_LLM_API_KEY")
	set.StringVar(&llm.Provider, "provider", "", "use the protocol, and without --url the service, of `NAME`: anthropic or openai")
	set.StringVar(&llm.Model, "model", "", "the model's `NAME`")
	set.DurationVar(&llm.Timeout, "timeout", 0, "the longest `TIME` to wait for one reply (default 10m)")
}
