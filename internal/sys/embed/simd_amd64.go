package embed

import "golang.org/x/sys/cpu"

func dot(a, b []byte) int32 {
	n := len(a) &^ 15
	if n == 0 || !cpu.X86.HasAVX2 {
		return dotPortable(a, b)
	}
	return dotAVX2(&a[0], &b[0], n) + dotPortable(a[n:], b[n:])
}

// dotAVX2 needs n to be a positive multiple of 16.
//
//go:noescape
func dotAVX2(a, b *byte, n int) int32

func addScaled(total, row []float32, factor float32) {
	n := 0
	if cpu.X86.HasAVX2 && len(row) >= 8 {
		n = len(row) &^ 7
		addScaledAVX2(&total[:n][0], &row[0], n, factor)
	}
	addScaledPortable(total[n:], row[n:], factor)
}

// addScaledAVX2 needs n to be a positive multiple of 8.
//
//go:noescape
func addScaledAVX2(total, row *float32, n int, factor float32)
