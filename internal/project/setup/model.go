package setup

import (
	"context"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/embed"
)

// PullModelRequest names an embeddings model to get.
type PullModelRequest struct {
	// Name is a Model2Vec model: OWNER/NAME[@REVISION] on Hugging Face, or a
	// folder. Empty means the recommended code model.
	Name string
	// Progress is called as the bytes of each file arrive.
	Progress func(done, total int64)
}

// PulledModel is the embeddings model that [PullModel] made the user's default.
type PulledModel struct {
	Schema     int    `json:"schema"`
	Name       string `json:"name"`
	ID         string `json:"id"` // differs whenever the vectors would
	Dimensions int    `json:"dimensions"`
	Dir        string `json:"dir"`
	// Overridden says that the user's settings choose another model, or none.
	Overridden bool `json:"overridden"`
}

// PullModel downloads and verifies a model, which search and similar code use
// from then on, in every repository. If it fails, the previous model stays.
func PullModel(ctx context.Context, request PullModelRequest) (*PulledModel, error) {
	model, err := embed.Pull(ctx, request.Name, func(_ string, done, total int64) {
		if request.Progress != nil {
			request.Progress(done, total)
		}
	})
	if err != nil {
		return nil, err
	}
	return &PulledModel{project.Schema, model.Name, model.ID, model.Dimensions, model.Dir, model.Overridden}, nil
}
