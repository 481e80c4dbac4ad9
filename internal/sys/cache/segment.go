package cache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"time"
)

// A segment is an immutable file, with little-endian numbers:
//
//	values  in the order of their keys
//	table   a row a value: key (16 bytes), offset (8), length (4), CRC-32C of the value (4)
//	footer  rows (4), CRC-32C of the table (4), magic (8)
const (
	keySize       = 16
	rowSize       = keySize + 16
	footerSize    = 16
	magic         = "dossier1"
	segmentSuffix = ".dossier-cache"
	tempSuffix    = ".dossier-draft"
)

var errDamaged = errors.New("damaged cache segment")

type key [keySize]byte

func compareKeys(a, b key) int { return bytes.Compare(a[:], b[:]) }

// hashKey keeps the first byte, so that values of one family lie together and
// can be read in one go.
func hashKey(name string) key {
	sum := sha256.Sum256([]byte(name))
	k := key(sum[:keySize])
	if name != "" {
		k[0] = name[0]
	}
	return k
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

type segment struct {
	path  string
	file  *os.File
	size  int64
	table []byte
}

// location says where a value lies.
type location struct {
	segment *segment
	offset  int64
	length  int64
	sum     uint32
}

func openSegment(path string) (*segment, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &segment{path: path, file: file}
	if err := s.readTable(); err != nil {
		file.Close()
		return nil, err
	}
	return s, nil
}

func (s *segment) readTable() error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	s.size = info.Size()
	var footer [footerSize]byte
	if _, err := s.file.ReadAt(footer[:], s.size-footerSize); err != nil || string(footer[8:]) != magic {
		return errDamaged
	}
	tableSize := int64(binary.LittleEndian.Uint32(footer[:])) * rowSize
	if tableSize > s.size-footerSize {
		return errDamaged
	}
	s.table = make([]byte, tableSize)
	if _, err := s.file.ReadAt(s.table, s.size-footerSize-tableSize); err != nil ||
		checksum(s.table) != binary.LittleEndian.Uint32(footer[4:]) {
		return errDamaged
	}
	for i := range s.rows() {
		if _, at := s.row(i); at.offset < 0 || at.offset > s.size-at.length {
			return errDamaged
		}
	}
	return nil
}

func (s *segment) rows() int { return len(s.table) / rowSize }

func (s *segment) row(i int) (key, location) {
	row := s.table[i*rowSize:]
	return key(row[:keySize]), location{
		segment: s,
		offset:  int64(binary.LittleEndian.Uint64(row[keySize:])),
		length:  int64(binary.LittleEndian.Uint32(row[keySize+8:])),
		sum:     binary.LittleEndian.Uint32(row[keySize+12:]),
	}
}

func (s *segment) find(k key) (location, bool) {
	i, ok := sort.Find(s.rows(), func(i int) int { return bytes.Compare(k[:], s.table[i*rowSize:][:keySize]) })
	if !ok {
		return location{}, false
	}
	_, at := s.row(i)
	return at, true
}

// read returns the value, or nil if it is damaged.
func (at location) read() (value []byte) {
	readTogether([]request{{at, &value}})
	return value
}

// writeSegment publishes the values under a name that sorts after older
// segments. It does not sync: checksums turn a torn write into misses.
func writeSegment(dir string, keys []key, value func(key) []byte) (*segment, error) {
	temp, err := os.CreateTemp(dir, "*"+tempSuffix)
	if err != nil {
		return nil, err
	}
	defer os.Remove(temp.Name())

	slices.SortFunc(keys, compareKeys)
	out := bufio.NewWriterSize(temp, 1<<20) // keeps its first error for Flush
	var table []byte
	var offset uint64
	for _, k := range keys {
		data := value(k)
		if data == nil {
			continue
		}
		_, _ = out.Write(data)
		table = append(table, k[:]...)
		table = binary.LittleEndian.AppendUint64(table, offset)
		table = binary.LittleEndian.AppendUint32(table, uint32(len(data)))
		table = binary.LittleEndian.AppendUint32(table, checksum(data))
		offset += uint64(len(data))
	}
	footer := binary.LittleEndian.AppendUint32(nil, uint32(len(table)/rowSize))
	footer = binary.LittleEndian.AppendUint32(footer, checksum(table))
	_, _ = out.Write(slices.Concat(table, footer, []byte(magic)))
	if err := errors.Join(out.Flush(), temp.Close()); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, fmt.Sprintf("%016x-%08x%s", time.Now().UnixNano(), checksum(table), segmentSuffix))
	return publish(temp.Name(), path)
}

// publish opens the temporary file first, since another process may merge and remove it as soon as it has its name.
func publish(temp, path string) (*segment, error) {
	s, err := openSegment(temp)
	if err != nil {
		return nil, err
	}
	if s.path = path; os.Rename(temp, path) == nil {
		return s, nil
	}
	s.file.Close() // Windows renames no open file
	if err := os.Rename(temp, path); err != nil {
		return nil, err
	}
	return openSegment(path)
}
