package index

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/dossier/dossier/internal/code/skim"
)

// A catalog's postings say which files hold a hash. They are cut into pages by
// the hash, so that a look-up reads one small record. A page is a
// zero byte and then, for each hash in order:
//
//	hash (4 bytes), size of the rest (varint)
//	for each file: slots since the last one << 1 | has a count (varint), count (1 byte)
type page []byte

// posting is a hash in the file at a slot.
type posting struct {
	hash uint32
	holder
}

// holder is a slot << 8 | a count.
type holder uint32

const (
	// mostCount is where a term's count in a file is cut. BM25 has long stopped caring.
	mostCount = 255
	// postingsPerPage makes a page of a few kilobytes.
	postingsPerPage = 2048
	mostPageBits    = 20
)

func (h holder) slot() int  { return int(h >> 8) }
func (h holder) count() int { return int(h & mostCount) }

// invert turns one list of the summaries, which are by slot, into pages. Their number is a power of two.
func invert(list skim.List, summaries []summary) []page {
	total := 0
	for _, s := range summaries {
		total += s.size(list)
	}
	pageBits := min(bits.Len(uint(total/postingsPerPage)), mostPageBits)
	next := make([]int32, 1<<pageBits+1)
	for _, s := range summaries {
		for hashes, _ := s.list(list); len(hashes) > 0; hashes = hashes[4:] {
			next[pageOf(hashes.At(0), pageBits)+1]++
		}
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	postings := make([]posting, total)
	for slot, s := range summaries {
		hashes, counts := s.list(list)
		for i := range hashes.Len() {
			p := posting{hashes.At(i), holder(slot<<8 | 1)}
			if counts != nil {
				p.holder = holder(slot<<8 | int(counts[i]))
			}
			at := &next[pageOf(p.hash, pageBits)]
			postings[*at] = p
			*at++
		}
	}
	pages, from := make([]page, 1<<pageBits), int32(0)
	var spare []posting
	var buffer page
	for number := range pages {
		unsorted := postings[from:next[number]]
		spare = slices.Grow(spare[:0], len(unsorted))[:len(unsorted)]
		buffer = appendPage(buffer[:0], sortByHash(unsorted, spare))
		pages[number], from = slices.Clone(buffer), next[number]
	}
	return pages
}

// pageOf spreads the hashes of names, whose own first bits are uneven.
func pageOf(hash uint32, pageBits int) int { return int(uint64(hash*0x9e3779b1) >> (32 - pageBits)) }

// sortByHash is a radix sort, which keeps the slots in order. It overwrites both lists, and gives one of them.
func sortByHash(postings, spare []posting) []posting {
	var next [4][256]int32
	for _, p := range postings {
		next[0][byte(p.hash)]++
		next[1][byte(p.hash>>8)]++
		next[2][byte(p.hash>>16)]++
		next[3][byte(p.hash>>24)]++
	}
	for digit := range next {
		places, sum := &next[digit], int32(0)
		for i, n := range places {
			places[i], sum = sum, sum+n
		}
		for _, p := range postings {
			at := &places[byte(p.hash>>(8*digit&31))]
			spare[*at] = p
			*at++
		}
		postings, spare = spare, postings
	}
	return postings
}

func appendPage(out page, sorted []posting) page {
	out = append(out, 0)
	var list []byte
	for len(sorted) > 0 {
		hash, previous := sorted[0].hash, 0
		for list = list[:0]; len(sorted) > 0 && sorted[0].hash == hash; sorted = sorted[1:] {
			step := uint64(sorted[0].slot()-previous) << 1
			if previous = sorted[0].slot(); sorted[0].count() == 1 {
				list = binary.AppendUvarint(list, step)
			} else {
				list = append(binary.AppendUvarint(list, step|1), byte(sorted[0].count()))
			}
		}
		out = append(binary.AppendUvarint(binary.LittleEndian.AppendUint32(out, hash), uint64(len(list))), list...)
	}
	return out
}

// appendHolders adds, by slot, the files with the hash. It is false if the page is damaged.
func (p page) appendHolders(holders []holder, hash uint32, slots int) ([]holder, bool) {
	if len(p) == 0 {
		return nil, false
	}
	for p = p[1:]; len(p) > 4; {
		size, n := binary.Uvarint(p[4:])
		if n <= 0 || size > uint64(len(p)-4-n) {
			return nil, false
		}
		if binary.LittleEndian.Uint32(p) == hash {
			return decodeHolders(holders, p[4+n:][:size], slots)
		}
		p = p[4+n+int(size):]
	}
	return holders, len(p) == 0
}

func decodeHolders(holders []holder, list []byte, slots int) ([]holder, bool) {
	holders = slices.Grow(holders, len(list))
	for slot := uint64(0); len(list) > 0; {
		value, n := uint64(list[0]), 1
		if value >= 0x80 {
			value, n = binary.Uvarint(list)
		}
		if slot += value >> 1; n <= 0 || slot >= uint64(slots) || n+int(value&1) > len(list) {
			return nil, false
		}
		count := byte(1)
		if value&1 != 0 {
			count, n = list[n], n+1
		}
		holders, list = append(holders, holder(slot)<<8|holder(count)), list[n:]
	}
	return holders, true
}
