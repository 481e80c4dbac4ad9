//go:build !windows

package safefile

// patiently has nothing to wait for where an open file can be replaced or removed.
func patiently(do func() error) error { return do() }
