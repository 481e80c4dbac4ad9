package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector puts off the first collection, since most of what a call allocates early stays, and
// then lets the heap grow by less than usual, which saves much memory for little time.
func tuneCollector() {
	const firstCollection, growthPercent = 30 << 20, 50
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(growthPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}
