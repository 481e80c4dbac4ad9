// Package record takes the events and results of a discover run. It writes them in the layout of the AI
// Architect pipeline, whose later stages can take over from it:
//
//	artifacts/stage-0-health-report.json      written once, and never changed
//	artifacts/stage-1-findings.json
//	artifacts/FINDING/stage_N/artifact.json   the stage context
//	sessions/SESSION.json                     written last, so a killed run can be joined again
//	audit/events.jsonl, brain-trace.jsonl     only appended to
//	experience/patterns.json
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Format is the version of what Dossier writes here.
const Format = 1

// Dir is a data folder: Name, below a Root whose own links are the user's.
type Dir struct{ Root, Name string }

func (d Dir) at(name string) string { return path.Join(d.Name, name) }

func (d Dir) read(name string) ([]byte, error) { return safefile.Read(d.Root, d.at(name)) }

// readJSON takes a file as any editor may have saved it. An absent one gives fs.ErrNotExist.
func (d Dir) readJSON(name string, value any) error {
	raw, err := d.read(name)
	if err != nil {
		return err
	}
	content, _ := text.Decode(raw) // what is not text is not JSON either
	if err := json.Unmarshal([]byte(content), value); err != nil {
		return fmt.Errorf("%s is damaged (%w); mend it or move it away", d.at(name), err)
	}
	return nil
}

func (d Dir) write(name string, value any) error {
	data, err := text.JSON(value, "  ")
	if err != nil {
		return err
	}
	safefile.Sweep(d.Root, path.Dir(d.at(name)))
	return safefile.Write(d.Root, d.at(name), data)
}

// create is write for a file that stays as it is if it exists.
func (d Dir) create(name string, data []byte) error {
	if err := safefile.Create(d.Root, d.at(name), data); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (d Dir) appendLines(name string, values ...any) error {
	var lines []byte
	for _, value := range values {
		line, err := text.JSON(value, "")
		if err != nil {
			return err
		}
		lines = append(lines, line...)
	}
	return safefile.Append(d.Root, d.at(name), lines)
}

// Timestamp is a time as the pipeline writes it.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// object is a JSON object of another program's, whose keys may be in snake_case or camelCase.
type object map[string]any

// find gives the spelling that the object has for a key, or else the key.
func (o object) find(key string) string {
	if _, ok := o[key]; ok {
		return key
	}
	for spelling := range o {
		if strings.EqualFold(spelling, strings.ReplaceAll(key, "_", "")) {
			return spelling
		}
	}
	return key
}

func (o object) text(key string) string {
	if value := o[o.find(key)]; value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

func (o object) set(key string, value any) {
	o[o.find(key)], o[key] = value, value
}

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
