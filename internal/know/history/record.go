package history

import (
	"encoding/binary"
	"hash/crc32"
)

// record is what is known of one commit, whichever base it is reached from.
type record struct {
	id      string
	parents []string
	time    int64
	flags   flags
	terms   string // of its subject, hashed, in four bytes each
	edits   []edit // none for a merge
	reached bool   // by this walk; not stored
}

type flags uint64

const (
	mined        flags = 1 << iota // edits are filled in
	routine                        // a bot's commit, or a release
	onlyPlumbing                   // it touches only manifests, lockfiles and changelogs
	guessed                        // renames were judged by name, as the clone lacked content
)

// edit is what a commit did to one file.
type edit struct {
	path  string
	from  string // the old path of a renamed file
	added bool   // or renamed
}

// cachedLog is the cached records.
type cachedLog struct {
	packs   string // the clone's packs when its guesses were made
	records []*record
}

// encode writes a table of the distinct strings, then numbers, then a checksum.
func (l cachedLog) encode() []byte {
	var body, lengths, table []byte
	places := map[string]int{}
	number := func(n int) { body = binary.AppendVarint(body, int64(n)) }
	word := func(s string) {
		place, ok := places[s]
		if !ok {
			place, places[s] = len(places), len(places)
			lengths, table = binary.AppendVarint(lengths, int64(len(s))), append(table, s...)
		}
		number(place)
	}
	word(l.packs)
	number(len(l.records))
	for _, r := range l.records {
		word(r.id)
		word(r.terms)
		body = binary.AppendVarint(binary.AppendVarint(body, r.time), int64(r.flags))
		number(len(r.parents))
		for _, parent := range r.parents {
			word(parent)
		}
		number(len(r.edits))
		for _, e := range r.edits {
			word(e.path)
			word(e.from)
			if e.added {
				number(1)
			} else {
				number(0)
			}
		}
	}
	out := append(binary.AppendVarint(nil, int64(len(table))), table...)
	out = append(binary.AppendVarint(out, int64(len(places))), lengths...)
	return addChecksum(append(out, body...))
}

// decodeCachedLog gives an empty log for anything that encode did not write.
func decodeCachedLog(value []byte) cachedLog {
	d := decoder{rest: checkChecksum(value)}
	size := d.count()
	table := string(d.rest[:size])
	d.rest = d.rest[size:]
	d.words = make([]string, d.count())
	for i := range d.words {
		length := d.below(len(table) + 1)
		d.words[i], table = table[:length], table[length:]
	}
	l := cachedLog{packs: d.word()}
	records := make([]record, d.count())
	l.records = make([]*record, len(records))
	var parents []string
	var edits []edit
	for i := range records {
		r := &records[i]
		r.id, r.terms, r.time, r.flags = d.word(), d.word(), d.number(), flags(d.number())
		r.parents = takeSlice(&parents, d.count())
		for j := range r.parents {
			r.parents[j] = d.word()
		}
		r.edits = takeSlice(&edits, d.count())
		for j := range r.edits {
			r.edits[j] = edit{path: d.word(), from: d.word(), added: d.number() == 1}
		}
		l.records[i] = r
	}
	if d.failed {
		return cachedLog{}
	}
	return l
}

// takeSlice cuts n items off a block, to save an allocation for each commit.
func takeSlice[T any](block *[]T, n int) []T {
	if len(*block) < n {
		*block = make([]T, max(n, 1024))
	}
	items := (*block)[:n:n]
	*block = (*block)[n:]
	return items
}

// decoder reads zeros once it has failed, so that its caller need check only at the end.
type decoder struct {
	rest   []byte
	words  []string
	failed bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if d.failed = d.failed || size <= 0; d.failed {
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) below(bound int) int {
	n := d.number()
	if d.failed = d.failed || n < 0 || n >= int64(bound); d.failed {
		return 0
	}
	return int(n)
}

// count reads how many items follow, each of at least a byte.
func (d *decoder) count() int {
	n := d.below(len(d.rest))
	if d.failed = d.failed || n > len(d.rest); d.failed {
		return 0
	}
	return n
}

func (d *decoder) word() string {
	if place := d.below(len(d.words)); !d.failed {
		return d.words[place]
	}
	return ""
}

func addChecksum(value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

// checkChecksum returns nil if the value is damaged.
func checkChecksum(value []byte) []byte {
	end := len(value) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(value[end:]) != crc32.ChecksumIEEE(value[:end]) {
		return nil
	}
	return value[:end]
}
