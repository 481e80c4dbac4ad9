package skim

import (
	"math/bits"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

// printTokens is the least that a print covers. Fewer are the same everywhere, and more seldom survive an edit.
const printTokens = 12

// The shapes of what a copy might rename.
const (
	nameShape = iota + 1<<8
	numberShape
	stringShape
)

// shape is the hash of a line's tokens, without comments, commas and semicolons.
type shape struct {
	hash   uint32
	tokens int32
}

func (s *shape) add(token uint32) {
	s.hash, s.tokens = (bits.RotateLeft32(s.hash, 7)^token)*0x9e3779b1, s.tokens+1
}

func (s *shape) addWord(first byte, hash uint32, isKeyword bool) {
	switch {
	case isKeyword:
		s.add(hash)
	case first-'0' < 10:
		s.add(numberShape)
	default:
		s.add(nameShape)
	}
}

// addPrints adds, for each line, the shortest run from it that is long enough.
func (f *File) addPrints() {
	for i := range f.lines {
		var run shape
		for tokens, j := int32(0), i; j < len(f.lines); j++ {
			if run.add(f.lines[j].hash); tokens+f.lines[j].tokens >= printTokens {
				f.lists[Prints].add(run.hash, 1)
				break
			}
			tokens += f.lines[j].tokens
		}
	}
}

// PrintsOf gives the prints of a piece of code, which any file with a copy of it has too.
func PrintsOf(code string, syntax chunk.Syntax) (prints []chunk.Term) {
	Read(code, syntax, nil, func(f *File) {
		prints = convert.All(f.lists[Prints].hashes, func(hash uint32) chunk.Term { return chunk.Term(hash) })
	})
	return prints
}
