package resolve

import (
	"iter"
	"path"
)

// SharedFolders counts the folders that two paths start with alike.
func SharedFolders(x, y string) int {
	count := 0
	for i := 0; i < min(len(x), len(y)) && x[i] == y[i]; i++ {
		if x[i] == '/' {
			count++
		}
	}
	return count
}

// FoldersAbove gives the folders that hold a path, from the nearest to the root, ".".
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); yield(folder) && folder != "." && folder != "/"; {
			folder = path.Dir(folder)
		}
	}
}
