package skim

import "math/bits"

// set counts hashes, and lists them in the order met. A map would be most of a skim's time.
type set struct {
	hashes []uint32
	counts []int32
	places []int32 // open addressing; a place plus 1, or 0
	shift  int
}

// reset empties the set, with room for what a text of that size usually has.
func (s *set) reset(textBytes int) {
	s.hashes, s.counts = s.hashes[:0], s.counts[:0]
	s.resize(min(max(bits.Len(uint(textBytes/16)), 6), 13))
}

func (s *set) resize(sizeBits int) {
	s.places, s.shift = append(s.places[:0], make([]int32, 1<<sizeBits)...), 32-sizeBits
	for i, hash := range s.hashes {
		*s.find(hash) = int32(i + 1)
	}
}

func (s *set) find(hash uint32) *int32 {
	for at := int(hash * 0x9e3779b1 >> (s.shift & 31)); ; at = (at + 1) & (len(s.places) - 1) {
		if place := &s.places[at]; *place == 0 || s.hashes[*place-1] == hash {
			return place
		}
	}
}

func (s *set) add(hash uint32, count int32) (place int, isNew bool) {
	found := s.find(hash)
	if *found != 0 {
		s.counts[*found-1] += count
		return int(*found - 1), false
	}
	s.hashes, s.counts = append(s.hashes, hash), append(s.counts, count)
	if *found = int32(len(s.hashes)); 2*len(s.hashes) > len(s.places) {
		s.resize(33 - s.shift)
	}
	return len(s.hashes) - 1, true
}
