package record

import (
	"encoding/json"
	"errors"
	"io/fs"
	"time"

	"github.com/dossier/dossier/internal/know/findings"
)

const patternsPath = "experience/patterns.json"

// Patterns is the experience that other programs have stored in the data folder.
type Patterns struct {
	Read []findings.Pattern

	dir Dir
	raw []any // each as it was written, understood or not
}

// Patterns leaves out Dossier's own, which are derived anew from the queue.
func (d Dir) Patterns(now time.Time) (*Patterns, error) {
	var entries []json.RawMessage
	if err := d.readJSON(patternsPath, &entries); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	stored := &Patterns{dir: d, raw: []any{}}
	for _, entry := range entries {
		p := findings.Pattern{Initial: 1, HalfLifeDays: findings.HalfLifeDays, Count: 1, LastSeenAt: now}
		if err := json.Unmarshal(entry, &p); p.Derived() {
			continue
		} else if err == nil {
			stored.Read = append(stored.Read, p)
		}
		stored.raw = append(stored.raw, entry)
	}
	return stored, nil
}

// Save stores Dossier's patterns after the others.
func (p *Patterns) Save(own []findings.Pattern) error {
	entries := p.raw
	for _, pattern := range own {
		entries = append(entries, struct {
			findings.Pattern
			Format int `json:"dossier_format"`
		}{pattern, Format})
	}
	return p.dir.write(patternsPath, entries)
}
