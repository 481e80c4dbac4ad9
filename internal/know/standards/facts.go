package standards

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/glob"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Store is a disposable cache. Get returns nil for a key that it does not hold.
type Store interface {
	Get(key string) []byte
	Put(key string, value []byte)
}

const (
	// factsVersion changes whenever the same file would give other facts.
	factsVersion = "4"
	// leastWorthCaching is the number of files below which reading them is as quick.
	leastWorthCaching = 32
)

// facts is all that choosing needs from one file. It holds no text but paths and globs.
type facts struct {
	Trigger    trigger
	Imports    []string
	Topic      topic  // of its description
	Terms      []term // of its text, where relevance decides
	Empty      bool
	Doubtful   bool // its letters may be wrong
	Unreadable string
}

// factCache keeps the facts of all rule files in one record, so that thousands cost one look-up.
type factCache struct {
	store Store // nil if there is nothing to save
	key   string
	byKey map[string]*facts

	manyRules bool // relevance decides which of them are read
}

func (e *entry) factsKey() string {
	rank := e.dialect.rank()
	if e.importer != nil {
		rank += len(dialects) + 1
	}
	return e.file.ID + string(rune('0'+e.kind)) + strconv.Itoa(rank)
}

func openFacts(store Store, entries []*entry) *factCache {
	c := &factCache{byKey: map[string]*facts{}}
	c.manyRules = len(convert.Filter(entries, func(e *entry) bool { return e.kind == kindRule })) > mostRuleFiles
	if store == nil || len(entries) < leastWorthCaching {
		return c
	}
	sum := sha256.New()
	for _, e := range entries {
		sum.Write([]byte(e.factsKey() + "\x00"))
	}
	c.key = "standards/" + factsVersion + "/" + hex.EncodeToString(sum.Sum(nil))
	if gob.NewDecoder(bytes.NewReader(store.Get(c.key))).Decode(&c.byKey) != nil {
		c.store, c.byKey = store, map[string]*facts{}
	}
	return c
}

func (c *factCache) save() {
	var record bytes.Buffer
	if c.store != nil && gob.NewEncoder(&record).Encode(c.byKey) == nil {
		c.store.Put(c.key, record.Bytes())
	}
}

// describe gives the entry its facts, and the scope that they imply.
func (s *Set) describe(e *entry, cache *factCache) {
	if e.off != "" || e.inline != "" || e.priority == priorityConfig {
		return
	}
	key := e.factsKey()
	if e.facts = cache.byKey[key]; e.facts == nil {
		content, err := s.read(e.file.Path)
		if err == nil {
			e.facts = factsOf(e, content, cache.manyRules)
			e.facts.Doubtful = s.snap.Doubtful(e.file.Path)
		} else {
			e.facts = &facts{Unreadable: err.Error()}
		}
		// A blob that is missing today may be fetched tomorrow.
		if err != nil && !errors.Is(err, snapshot.ErrBinary) && !errors.Is(err, snapshot.ErrTooLarge) {
			cache.store = nil
		}
		cache.byKey[key] = e.facts
	}
	if e.facts.Doubtful {
		s.warn("%s is %s; save it as UTF-8", e.name, text.NotUnicode)
	}
	switch f := e.facts; {
	case f.Unreadable != "":
		e.off = "not read: " + f.Unreadable
		s.skip(e.name, "rule file "+e.off)
	case f.Empty:
		e.off = "it is empty"
	case f.Trigger.Mode == never:
		e.off = f.Trigger.Why
	case f.Trigger.Mode != always:
		s.setTrigger(e, f.Trigger)
	}
}

func (s *Set) setTrigger(e *entry, t trigger) {
	var err error
	e.scope.trigger = t
	if e.scope.globs, err = glob.Compile(t.Globs, e.dialect.bare); err != nil {
		s.warn("%s: %v", e.name, err)
	}
}

func factsOf(e *entry, content string, manyRules bool) *facts {
	p := parsePage(content, e.dialect.hidesComments)
	description := p.front.text("description")
	f := &facts{Empty: description == "" && markdown.IsBlank(p.text(span{p.body, len(p.lines)}))}
	if e.dialect.scope != nil && e.importer == nil {
		f.Trigger = e.dialect.scope(p.front)
	}
	if e.kind == kindRule {
		f.Imports, _ = p.imports(e.dialect.imports)
	}
	if f.Trigger.Mode == byTopic {
		f.Topic = topicOf(description)
	}
	if f.Trigger.Mode == byTopic || (manyRules || e.kind != kindRule) && e.kind != kindTasks {
		f.Terms = termsOf(content)
	}
	return f
}
