package index

import (
	"encoding/binary"
	"math/bits"
)

// A catalog's postings say which files hold a hash. They are cut into pages by
// the hash's first bits, so that a look-up reads one small record. A page is a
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
	// mostSlots is what a holder has room for.
	mostSlots = 1 << 24
	// postingsPerPage makes a page of a few kilobytes.
	postingsPerPage = 1024
	mostPageBits    = 20
	// pileBits cuts the postings into piles that can be sorted within the processor's cache.
	pileBits = 5
)

func (h holder) slot() int  { return int(h >> 8) }
func (h holder) count() int { return int(h & mostCount) }

// inverter gathers postings, in the order of their slots.
type inverter struct {
	piles [1 << pileBits][]posting
	size  int
}

func (in *inverter) add(hash uint32, slot, count int) {
	pile := &in.piles[hash>>(32-pileBits)]
	*pile = append(*pile, posting{hash, holder(slot<<8 | count)})
	in.size++
}

// write hands over each page, and returns how many of a hash's bits choose one.
func (in *inverter) write(put func(number uint32, p page)) (pageBits uint8) {
	pageBits = uint8(min(max(pileBits, bits.Len(uint(in.size/postingsPerPage))), mostPageBits))
	perPile := uint32(1) << (pageBits - pileBits)
	for i, pile := range in.piles {
		pile, in.piles[i] = sortByHash(pile), nil
		for number := uint32(i) * perPile; number < uint32(i+1)*perPile; number++ {
			n := 0
			for n < len(pile) && pile[n].hash>>(32-pageBits) == number {
				n++
			}
			put(number, encodePage(pile[:n]))
			pile = pile[n:]
		}
	}
	return pageBits
}

// sortByHash is a radix sort of one pile, which keeps the slots in order.
func sortByHash(pile []posting) []posting {
	const digitBits = 9
	const mask = 1<<digitBits - 1
	spare := make([]posting, len(pile))
	for shift := 0; shift < 32-pileBits; shift += digitBits {
		var next [mask + 2]int
		for _, p := range pile {
			next[p.hash>>shift&mask+1]++
		}
		for i := 1; i < len(next); i++ {
			next[i] += next[i-1]
		}
		for _, p := range pile {
			at := &next[p.hash>>shift&mask]
			spare[*at] = p
			*at++
		}
		pile, spare = spare, pile
	}
	return pile
}

func encodePage(sorted []posting) page {
	out := make(page, 1, 1+3*len(sorted))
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

// holders lists, by slot, the files with the hash. It is false if the page is damaged.
func (p page) holders(hash uint32, slots int) ([]holder, bool) {
	if len(p) == 0 {
		return nil, false
	}
	for p = p[1:]; len(p) > 4; {
		size, n := binary.Uvarint(p[4:])
		if n <= 0 || size > uint64(len(p)-4-n) {
			return nil, false
		}
		if binary.LittleEndian.Uint32(p) == hash {
			return decodeHolders(p[4+n:][:size], slots)
		}
		p = p[4+n+int(size):]
	}
	return nil, len(p) == 0
}

func decodeHolders(list []byte, slots int) ([]holder, bool) {
	holders := make([]holder, 0, len(list))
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
