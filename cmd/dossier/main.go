// Dossier gives an AI reviewer what a maintainer would know about a change.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/dossier/dossier/internal/front/cli"
)

func main() {
	// Most of what a call puts on the heap stays, so letting the heap double costs memory and saves little time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], cli.SystemStreams()))
}
