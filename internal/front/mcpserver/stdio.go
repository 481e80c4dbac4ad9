package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const (
	// longestMessage bounds a request, in bytes.
	longestMessage = 16 << 20
	// lastCalls is how long calls may still take once the input has ended, so that piped requests get answers.
	lastCalls = 1500 * time.Millisecond
)

// Stdio serves one client, until in ends or ctx does.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	requests, forward := io.Pipe()
	w := &wire{out: out, pending: map[string]bool{}, answered: make(chan struct{}, 1)}
	go func() { forward.CloseWithError(w.relay(ctx, in, forward)) }()
	stop := context.AfterFunc(ctx, func() { forward.Close() }) // which cancels the calls at work
	defer stop()
	err := s.protocol.Run(ctx, &mcp.IOTransport{Reader: requests, Writer: w, MaxLineLength: -1})
	if ctx.Err() != nil || errors.Is(err, io.EOF) || w.ended.Load() {
		return nil
	}
	return err
}

// wire stands between the streams and the SDK, which would end the session at the first bad line.
type wire struct {
	mu       sync.Mutex
	out      io.Writer
	pending  map[string]bool // the ids of requests without an answer
	ended    atomic.Bool     // the input has
	answered chan struct{}
}

// relay passes on each line that is a message, and answers any other with an error.
func (w *wire) relay(ctx context.Context, in io.Reader, forward io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestMessage)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		var err error
		switch {
		case len(line) == 0:
		case !json.Valid(line):
			err = w.refuse(jsonrpc.CodeParseError, "the line is not JSON; send one message a line")
		case !w.admit(line):
			err = w.refuse(jsonrpc.CodeInvalidRequest, "the line is no JSON-RPC 2.0 message")
		default:
			_, err = fmt.Fprintf(forward, "%s\n", line)
		}
		if err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("read a message of at most 16 MiB: %w", err)
	}
	w.drain(ctx)
	return nil
}

// admit checks a message, or a batch of them, and notes the requests.
func (w *wire) admit(line []byte) bool {
	batch := gjson.ParseBytes(line).Array()
	for _, element := range batch {
		if _, err := jsonrpc.DecodeMessage([]byte(element.Raw)); err != nil {
			return false
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, element := range batch {
		if method := element.Get("method"); method.Str == "notifications/cancelled" {
			delete(w.pending, element.Get("params.requestId").String())
		} else if id := element.Get("id"); id.Type != gjson.Null && method.Exists() {
			w.pending[id.String()] = true
		}
	}
	return len(batch) > 0
}

func (w *wire) refuse(code int, message string) error {
	_, err := fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}

// Write sends one whole message, or one batch.
func (w *wire) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, element := range gjson.ParseBytes(line).Array() {
		if !element.Get("method").Exists() {
			delete(w.pending, element.Get("id").String())
		}
	}
	select {
	case w.answered <- struct{}{}:
	default:
	}
	return w.out.Write(line)
}

func (*wire) Close() error { return nil }

// drain waits a moment for the answers that are still owed.
func (w *wire) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastCalls)
	defer cancel()
	w.ended.Store(true)
	for ctx.Err() == nil {
		w.mu.Lock()
		owed := len(w.pending)
		w.mu.Unlock()
		if owed == 0 {
			return
		}
		select {
		case <-w.answered:
		case <-ctx.Done():
		}
	}
}
