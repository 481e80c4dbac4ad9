package findings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/text"
)

// Format is the version of a finding's file. Users commit these files, so:
//
//   - Every release reads every earlier format; testdata keeps one file of each.
//   - A release may add top-level keys without raising Format. Earlier releases
//     keep such keys when they rewrite the file.
//   - Any other change raises Format. An earlier release then leaves the file alone.
//
// 1: the first.
const Format = 1

// Folder holds the files, each named after its id.
const Folder = ".dossier/findings"

var knownKeys = []string{
	"format", "id", "status", "summary", "detail", "category", "source", "relevance_score", "score_parts",
	"evidence", "sources", "history",
}

type file struct {
	Format int `json:"format"`
	*Finding
}

// Path is where the finding with that id is kept.
func Path(id string) string { return Folder + "/" + id + ".json" }

// IDOf gives the id of the finding kept at a path, or "" for any other file.
func IDOf(name string) string {
	id := strings.TrimSuffix(path.Base(name), ".json")
	if Path(id) != name || !isID(id) {
		return ""
	}
	return id
}

func isID(s string) bool {
	digits, ok := strings.CutPrefix(s, idPrefix)
	return ok && len(digits) == idDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

// Decode reads the file at a finding's path, as Dossier wrote it or a person edited it.
func Decode(name string, raw []byte) (*Finding, error) {
	f, err := decode(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f.ID = IDOf(name)
	return f, nil
}

func decode(raw []byte) (*Finding, error) {
	content, _ := text.Decode(raw) // what is not text is not JSON either
	if strings.Contains("\n"+content, "\n<<<<<<< ") {
		return nil, errors.New("holds a merge conflict; resolve it")
	}
	data := []byte(content)
	if !json.Valid(data) {
		if standard, err := hujson.Standardize([]byte(content + "\n")); err == nil {
			data = standard
		}
	}
	stored := file{Finding: &Finding{Evidence: []Evidence{}, Sources: []Mention{}, History: []Event{}}}
	err := errors.Join(json.Unmarshal(data, &stored.unknown), json.Unmarshal(data, &stored))
	switch {
	case stored.Format > Format:
		return nil, fmt.Errorf("has format %d, from a later release; upgrade dossier", stored.Format)
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("is damaged (%s); mend it, or restore it from git", cause)
	}
	maps.DeleteFunc(stored.unknown, func(key string, _ json.RawMessage) bool { return slices.Contains(knownKeys, strings.ToLower(key)) })
	stored.Status, err = ParseStatus(string(stored.Status))
	return stored.Finding, err
}

func encode(f *Finding) ([]byte, error) {
	compact, err := text.JSON(file{Format, f}, "")
	if err != nil {
		return nil, err
	}
	if len(f.unknown) > 0 {
		more, err := text.JSON(f.unknown, "")
		if err != nil {
			return nil, err
		}
		compact = slices.Concat(bytes.TrimSuffix(compact, []byte("}\n")), []byte(","), more[1:]) // joins the two objects
	}
	var out bytes.Buffer
	err = json.Indent(&out, compact, "", "  ")
	return out.Bytes(), err
}
