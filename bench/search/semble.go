package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/dossier/dossier/bench/internal/measure"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
)

//go:embed ask_semble.py
var sembleScript string

// askSemble gives semble a copy of the files that Dossier searches, and a home of its own.
func (l labels) askSemble(python string, view *index.View) (answers [][]search.Hit, err error) {
	scratch, err := os.MkdirTemp("", "dossier-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tree := filepath.Join(scratch, "tree")
	for _, file := range view.Files() {
		if !l.covers(file) {
			continue
		}
		content, err := view.Snapshot().Text(file.Path)
		name := filepath.Join(tree, file.Path)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			return nil, err
		}
	}
	args := []string{"-c", sembleScript, filepath.Join(tree, l.Root)}
	for _, q := range l.Queries {
		args = append(args, q.Text)
	}
	_, out, err := measure.Run("", []string{"HOME=" + scratch, "HF_HUB_DISABLE_TELEMETRY=1"}, python, args...)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &answers)
	for _, hits := range answers {
		for i := range hits {
			hits[i].Path = path.Join(l.Root, hits[i].Path)
		}
	}
	return answers, err
}
