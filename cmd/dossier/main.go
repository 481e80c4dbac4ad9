// Dossier gives an AI reviewer what a maintainer would know about a change.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/dossier/dossier/internal/front/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Run(ctx, os.Args[1:], cli.SystemStreams()))
}
