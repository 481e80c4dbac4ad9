package tokens

// shortPiece is the longest piece that is merged without allocating.
const shortPiece = 32

// count gives the number of tokens in one piece.
func (v *vocabulary) count(piece string) int {
	n := len(piece)
	if n == 1 || v.rank(piece) != noRank {
		return 1
	}
	if n > shortPiece {
		return v.merge(piece, make([]link, n), make(tournament, 2*n))
	}
	var parts [shortPiece]link
	var pairs [2 * shortPiece]uint64
	return v.merge(piece, parts[:n], pairs[:2*n])
}

// link holds the offsets of a part's neighbours. A part is known by its own offset.
type link struct{ prev, next int32 }

// merge starts from single bytes and joins the two neighbours that make the
// token of lowest rank, the leftmost first, until none make a token. It
// returns the number of parts left.
func (v *vocabulary) merge(piece string, parts []link, pairs tournament) int {
	n := int32(len(piece))
	withNext := func(at int32) uint32 {
		if next := parts[at].next; next < n {
			return v.rank(piece[at:parts[next].next])
		}
		return noRank
	}
	for at := n - 1; at >= 0; at-- {
		parts[at] = link{at - 1, at + 1}
		pairs[n+at] = entrant(withNext(at), at)
	}
	pairs.play()
	for left := len(piece); ; left-- {
		rank, at := pairs.winner()
		if rank == noRank {
			return left
		}
		absorbed := parts[at].next
		after := parts[absorbed].next
		parts[at].next = after
		if after < n {
			parts[after].prev = at
		}
		pairs.set(absorbed, noRank)
		if before := parts[at].prev; before >= 0 {
			pairs.set(before, withNext(before))
		}
		pairs.set(at, withNext(at))
	}
}

// tournament keeps the least of n ranks at logarithmic cost a change, where a
// scan would make a long piece quadratic. The entrants are its second half,
// and node i is the lesser of nodes 2i and 2i+1.
type tournament []uint64

func entrant(rank uint32, at int32) uint64 { return uint64(rank)<<32 | uint64(at) }

func (t tournament) winner() (rank uint32, at int32) { return uint32(t[1] >> 32), int32(t[1]) }

func (t tournament) play() {
	for i := len(t)/2 - 1; i > 0; i-- {
		t[i] = min(t[2*i], t[2*i+1])
	}
}

func (t tournament) set(at int32, rank uint32) {
	least := entrant(rank, at)
	for i := len(t)/2 + int(at); i > 0 && t[i] != least; i /= 2 {
		t[i] = least
		least = min(least, t[i^1])
	}
}
