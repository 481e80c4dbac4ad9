package index

import (
	"encoding/binary"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/skim"
)

// A summary is the record of what a skim found in one file. It is used where it lies. Numbers are little-endian:
//
//	flags (1 byte), lines (4), terms with repeats (4)
//	the length of each list (4 each), then the hashes of each (4 each), then each term's count (1 each)
type summary []byte

// header is the start of a summary, which every call needs of every file.
type header [9]byte

const (
	headerSize = len(header{})
	listsStart = headerSize + 4*int(skim.Lists)
)

const (
	flagGenerated = 1 << iota
	flagSkimmed   // its names are those of a skim alone, although its language is parsed
	flagBinary
	flagMinified
	flagTooLarge
)

var le = binary.LittleEndian

// unindexed is the summary of a file whose content rules it out.
func unindexed(flag byte) summary { return append(summary{flag}, make(summary, listsStart-1)...) }

// summarize makes the record of a text file. It has either facts, or signs that suffice, or no language.
func summarize(source string, syntax chunk.Syntax, signs *skim.Signs, parsed *facts.File) (s summary) {
	flags := byte(convert.Bit(classify.GeneratedText(source))*flagGenerated | convert.Bit(signs != nil)*flagSkimmed)
	skim.Read(source, syntax, signs, func(found *skim.File) {
		if parsed != nil {
			for i := range parsed.Definitions {
				found.Add(skim.Defined, parsed.Definitions[i].Name)
				found.Add(skim.Mentioned, parsed.Definitions[i].Name)
			}
			for i := range parsed.References {
				found.Add(skim.Mentioned, parsed.References[i].Name)
			}
		}
		numbers, size := []int{strings.Count(strings.TrimSuffix(source, "\n"), "\n") + 1, found.Length}, 0
		for list := range skim.Lists {
			hashes, _ := found.Hashes(list)
			numbers, size = append(numbers, len(hashes)), size+4*len(hashes)
		}
		_, counts := found.Hashes(skim.Terms)
		s = append(make(summary, 0, listsStart+size+len(counts)), flags)
		for _, number := range numbers {
			s = le.AppendUint32(s, uint32(number))
		}
		for list := range skim.Lists {
			hashes, _ := found.Hashes(list)
			for _, hash := range hashes {
				s = le.AppendUint32(s, hash)
			}
		}
		for _, count := range counts {
			s = append(s, byte(min(count, mostCount)))
		}
	})
	return s
}

// valid reports whether the record is as long as it says.
func (s summary) valid() bool {
	return len(s) >= listsStart && s.start(skim.Lists)+s.size(skim.Terms) == len(s)
}

func (s summary) size(list skim.List) int { return int(le.Uint32(s[headerSize+4*int(list):])) }

func (s summary) start(list skim.List) int {
	at := listsStart
	for before := range list {
		at += 4 * s.size(before)
	}
	return at
}

// list gives the hashes of a list and, for terms, their counts.
func (s summary) list(list skim.List) (hashes chunk.Hashes, counts []byte) {
	if list == skim.Terms {
		counts = s[s.start(skim.Lists):]
	}
	return chunk.Hashes(s[s.start(list):s.start(list+1)]), counts
}

func (h *header) has(flag byte) bool { return h[0]&flag != 0 }
func (h *header) lines() int         { return h.number(0) }
func (h *header) length() int        { return h.number(1) }

// number is bounded, so that a forged record cannot ask for much memory.
func (h *header) number(i int) int { return int(min(le.Uint32(h[1+4*i:]), MaxFileSize)) }
