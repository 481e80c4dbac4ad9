package text

import "fmt"

// Size gives a document's size: "800 bytes", "4.2 KB".
func Size(bytes int64) string {
	if bytes < 1024 {
		return Count(int(bytes), "byte")
	}
	return fmt.Sprintf("%.1f KB", float64(bytes)/1024)
}
