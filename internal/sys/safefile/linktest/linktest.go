// Package linktest takes a target and a path, and gives a test a symbolic link where the system can make one.
package linktest

import (
	"os"
	"runtime"
	"testing"
)

// Symlink makes path a link to target. Windows asks for a privilege, and Wine only pretends, so there it may skip the test.
func Symlink(t testing.TB, target, path string) {
	t.Helper()
	err := os.Symlink(target, path)
	if err == nil {
		_, err = os.Lstat(path)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("no symbolic links here:", err)
	} else if err != nil {
		t.Fatal(err)
	}
}
