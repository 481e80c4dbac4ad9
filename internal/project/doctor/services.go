package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/embed"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/qdrant"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// serviceTimeout bounds the wait for embeddings and for Qdrant.
const serviceTimeout = 15 * time.Second

// services checks what the user has set up. All is optional, so nothing here blocks.
func (r *Report) services(ctx context.Context, req Request) []Check {
	settings, err := userconfig.Load()
	if err != nil {
		return []Check{Fault("settings", Warning, err, "mend the file or remove it")}
	}
	var checks []Check
	if len(settings.Warnings) > 0 {
		checks = append(checks, Check{"settings", Warning, strings.Join(settings.Warnings, "; "), "mend or remove those settings"})
	}
	vectors, modelID := embeddings(ctx)
	return append(checks, r.model(ctx, req), vectors, shared(ctx, settings.Qdrant, modelID))
}

func (r *Report) model(ctx context.Context, req Request) Check {
	client, err := project.Model(req.LLM)
	if req.NoModel || errors.Is(err, llm.ErrNoModel) {
		return Check{"model", Off, "none; only review needs one", "pass --exec 'claude -p', or --url URL --model NAME"}
	}
	if err == nil {
		err = client.JSON(ctx, llm.Request{
			Prompt: `This is a health check. Reply with {"ok": true}.`,
			Schema: json.RawMessage(`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
		}, &struct{}{})
	}
	if err != nil {
		return Fault("model", Warning, err, "check the command or endpoint")
	}
	r.Model = client
	return Check{Name: "model", Status: OK, Detail: client.Name() + " answers"}
}

func embeddings(ctx context.Context) (check Check, modelID string) {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	model, err := embed.Default(ctx)
	if model == nil && err == nil {
		return Check{"embeddings", Off, "none, so search goes by words alone", "run: dossier model pull"}, ""
	}
	var vectors []embed.Vector
	if err == nil {
		vectors, err = model.Embed(ctx, []string{"health check"})
	}
	if err != nil {
		return Fault("embeddings", Warning, err, "check the endpoint, or run: dossier model pull"), ""
	}
	return Check{Name: "embeddings", Status: OK, Detail: fmt.Sprintf("%s gives %d dimensions", model.ID(), vectors[0].Dim())}, model.ID()
}

func shared(ctx context.Context, settings userconfig.Qdrant, modelID string) Check {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	switch server, err := qdrant.Open(ctx, settings, "", modelID); {
	case err != nil:
		return Fault("qdrant", Warning, err, "start the server, or unset DOSSIER_QDRANT_URL")
	case server == nil:
		return Check{"qdrant", Off, "none, so vectors are not shared", "set DOSSIER_QDRANT_URL"}
	case modelID == "":
		return Check{"qdrant", Warning, "answers, but there are no embeddings to share", "run: dossier model pull"}
	}
	return Check{Name: "qdrant", Status: OK, Detail: "answers"}
}
