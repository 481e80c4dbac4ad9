package index

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
)

// A summary record is what every call needs of every file. It is used where it
// lies. Numbers are little-endian:
//
//	flags (1 byte), lines (4), chunks (4), terms with repeats (4), mentioned names (4)
//	mentioned names and the shapes of compound ones, then defined names: sorted hashes (4 each)
type summary struct {
	header
	mentioned, defined chunk.Hashes
}

type header []byte

const headerSize = 17

const (
	flagGenerated = 1 << iota
	flagPartial
	flagBinary
	flagMinified
	flagTooLarge
)

// unindexed is the summary record of a file whose content rules it out.
func unindexed(flag byte) []byte { return append([]byte{flag}, make([]byte, headerSize-1)...) }

// summarize makes the record of a text file; facts is nil if its language is not parsed.
func summarize(source string, parsed *facts.File, table chunk.Table) []byte {
	flags := byte(convert.Bit(classify.GeneratedText(source))*flagGenerated | convert.Bit(parsed != nil && parsed.Partial)*flagPartial)
	var defined []uint32
	mentioned := make([]uint32, 0, len(source)/8)
	for name := range text.Identifiers(source) {
		mentioned = append(mentioned, hashName(name))
	}
	for name := range words.Compounds(source) {
		mentioned = append(mentioned, words.Shape(name))
	}
	if parsed != nil {
		// Names such as $el, #size and empty? are not plain identifiers.
		for i := range parsed.Definitions {
			defined = append(defined, hashName(parsed.Definitions[i].Name))
		}
		for i := range parsed.References {
			mentioned = append(mentioned, hashName(parsed.References[i].Name))
		}
	}
	defined, mentioned = sortedSet(defined), sortedSet(append(mentioned, defined...))

	record := append(make([]byte, 0, headerSize+4*(len(defined)+len(mentioned))), flags)
	lines := strings.Count(strings.TrimSuffix(source, "\n"), "\n") + 1
	for _, number := range []int{lines, table.Len(), table.FileLength(), len(mentioned)} {
		record = binary.LittleEndian.AppendUint32(record, uint32(number))
	}
	for _, hash := range append(mentioned, defined...) {
		record = binary.LittleEndian.AppendUint32(record, hash)
	}
	return record
}

// sortedSet drops repeats before it sorts, since most names repeat.
func sortedSet(hashes []uint32) []uint32 {
	var recent [1024]uint32
	distinct := hashes[:0]
	for _, hash := range hashes {
		if slot := &recent[hash%uint32(len(recent))]; *slot != hash || hash == 0 {
			*slot = hash
			distinct = append(distinct, hash)
		}
	}
	slices.Sort(distinct)
	return slices.Compact(distinct)
}

// hashName is 32-bit FNV-1a.
func hashName(name string) uint32 {
	hash := uint32(2166136261)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	return hash
}

// readSummary returns nil if the record is damaged.
func readSummary(record []byte) *summary {
	if len(record) < headerSize || header(record).vocabulary() > (len(record)-headerSize)/4 {
		return nil
	}
	end := headerSize + 4*header(record).vocabulary()
	return &summary{record[:headerSize], record[headerSize:end], record[end:]}
}

func (h header) has(flag byte) bool { return h[0]&flag != 0 }
func (h header) lines() int         { return h.number(0) }
func (h header) chunks() int        { return h.number(1) }
func (h header) length() int        { return h.number(2) }
func (h header) vocabulary() int    { return h.number(3) }

// number is bounded, so that a forged record cannot ask for much memory.
func (h header) number(i int) int {
	return int(min(binary.LittleEndian.Uint32(h[1+4*i:]), MaxFileSize))
}
