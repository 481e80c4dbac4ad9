//go:build !amd64

package embed

func dot(a, b []byte) int32 { return dotPortable(a, b) }

func addScaled(total, row []float32, factor float32) { addScaledPortable(total, row, factor) }
