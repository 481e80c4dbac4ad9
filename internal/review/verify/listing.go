package verify

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// A listing's record is, for each file, the checksums of its path and of its blob id.
const (
	listingKey = "listing/1/"
	entrySize  = 8
)

// Listing is enough of a snapshot to tell later which files have changed.
type Listing struct {
	record  []byte
	unknown bool
}

// List makes the listing of a snapshot.
func List(files *snapshot.Snapshot) *Listing {
	record := make([]byte, 0, entrySize*len(files.Files()))
	for _, file := range files.Files() {
		record = binary.BigEndian.AppendUint32(record, checksum(file.Path))
		record = binary.BigEndian.AppendUint32(record, checksum(file.ID))
	}
	return &Listing{record: record}
}

// Remember keeps a snapshot's listing, since its id alone does not say what it held.
func Remember(store *cache.Cache, files *snapshot.Snapshot) {
	if key := listingKey + files.ID(); store.Get(key) == nil {
		store.Put(key, List(files).record)
	}
}

// Recall gives the listing of the snapshot with that id. If the cache lacks it,
// found is false and every file counts as changed.
func Recall(store *cache.Cache, id string) (listing *Listing, found bool) {
	record := store.Get(listingKey + id)
	return &Listing{record: record, unknown: record == nil}, record != nil
}

// Differs reports whether the file at path was edited, added or removed between the listing and now.
func (l *Listing) Differs(now *snapshot.Snapshot, path string) bool {
	if l.unknown {
		return true
	}
	file, exists := now.Lookup(path)
	existed, name, id := false, checksum(path), checksum(file.ID)
	for entry := l.record; len(entry) >= entrySize; entry = entry[entrySize:] {
		if binary.BigEndian.Uint32(entry) == name {
			if existed = true; exists && binary.BigEndian.Uint32(entry[4:]) == id {
				return false
			}
		}
	}
	return exists || existed
}

func checksum(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }
