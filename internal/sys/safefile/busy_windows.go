package safefile

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/windows"
)

// patiently renames or removes a file. Windows refuses while another program has it open, which a virus
// scanner, an indexer or another Dossier does only for a moment.
func patiently(do func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := do()
		if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
		if wait > time.Second {
			return fmt.Errorf("it is read-only or open in another program (%w); close it there and try again", Cause(err))
		}
		time.Sleep(wait)
	}
}
