package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressIsWipedWithoutEscapeCodes(t *testing.T) {
	t.Setenv("TERM", "")
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		show := (&app{Streams: Streams{Err: &screen, ErrTerminal: true}}).progress("Indexing")
		for _, done := range []int{1, 50, 100} {
			show(done, 100)
			time.Sleep(time.Second)
		}
		const bar = "Indexing [############            ] 50/100"
		if want := "\r" + bar + "\r" + strings.Repeat(" ", len(bar)) + "\r"; screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	})
}

func TestAReaderThatLeavesIsNoFailure(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	_, err = fmt.Fprintln(writer, "more")
	if code := (&app{Streams: Streams{Err: io.Discard}}).exitCode(nil, err); err == nil || code != exitDone {
		t.Errorf("exit code %d for %v", code, err)
	}
}
