package review

import (
	"context"
	"sync"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/config"
)

// Check verifies comments on the subject of req. The index and the rules are read only if a comment needs them.
func Check(ctx context.Context, project Project, req Request, subject verify.Subject, comments []verify.Comment) ([]verify.Verdict, error) {
	subject.Subject, subject.Files, subject.Rules = req.Subject, req.Files, req.Rules
	subject.View = sync.OnceValues(func() (*index.View, error) {
		cfg, err := config.Load(req.Rules)
		if err != nil {
			return nil, err
		}
		project.Index.Exclude = cfg.Excludes
		return index.Open(ctx, project.Cache, req.Files, project.Index)
	})
	subject.Standards = sync.OnceValues(func() (*standards.Set, error) {
		cfg, err := config.Load(req.Rules)
		if err != nil {
			return nil, err
		}
		return standards.Discover(ctx, req.Rules, cfg, project.Cache)
	})
	return verify.Check(ctx, subject, comments)
}
