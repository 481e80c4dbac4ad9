package webapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/dossier/dossier/internal/base/text"
)

// longestPause is the most that a service may make a command wait at a time.
const longestPause = time.Minute

func (c *Client) retry(ctx context.Context, method string, attempt func() error) error {
	backoff := c.options.Backoff
	for n := 1; ; n++ {
		err := attempt()
		var failed *failure
		if !errors.As(err, &failed) || !failed.transient || n >= c.options.Attempts ||
			c.options.PostOnce && method == http.MethodPost && !failed.limited || c.options.Final != nil && c.options.Final(err) {
			return err
		}
		if failed.retryAfter > longestPause {
			return fmt.Errorf("%w (it asks for a pause of %s)", err, failed.retryAfter.Round(time.Second))
		}
		select {
		case <-time.After(max(failed.retryAfter, backoff+rand.N(backoff/4+1))):
		case <-ctx.Done():
			return ctx.Err()
		}
		backoff *= 2
	}
}

// retryAfter reads the header in both its forms, seconds or a date, or else the time at which GitHub's quota is renewed.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && isSpent(header) {
		return time.Until(time.Unix(reset, 0))
	}
	return 0
}

func isSpent(header http.Header) bool { return header.Get("X-RateLimit-Remaining") == "0" }

// watchdog ends an attempt that takes too long, and stands in for its body.
type watchdog struct {
	client      *Client
	parent, ctx context.Context
	cancel      context.CancelFunc
	timer       *time.Timer
	download    bool // every read earns more time
	body        io.ReadCloser
}

func (c *Client) watch(parent context.Context, download bool) *watchdog {
	ctx, cancel := context.WithCancel(parent)
	timer := time.AfterFunc(c.options.Timeout, cancel)
	return &watchdog{client: c, parent: parent, ctx: ctx, cancel: cancel, timer: timer, download: download}
}

func (w *watchdog) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	if w.download && n > 0 {
		w.timer.Reset(w.client.options.Timeout)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.describe(err)
	}
	return n, err
}

func (w *watchdog) Close() error {
	defer w.stop()
	return w.body.Close()
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel()
}

// describe words a failure of the connection. Only a dropped one is retried:
// a service that is down or stuck should not hold a command up four times over.
func (w *watchdog) describe(err error) error {
	c := w.client
	if wrapped := (*url.Error)(nil); errors.As(err, &wrapped) {
		err = wrapped.Err
	}
	switch {
	case w.parent.Err() != nil:
		return w.parent.Err()
	case w.ctx.Err() != nil:
		return c.Errorf("did not answer within %s; try again later", c.options.Timeout)
	case dropped(err):
		return &failure{text: c.Errorf("dropped the connection; try again").Error(), transient: true}
	}
	return c.Errorf("cannot be reached (%s); check the URL and that the service is running", c.clean(err.Error()))
}

// Winsock's numbers for an aborted and a reset connection, which syscall's portable names do not match.
const wsaAborted, wsaReset syscall.Errno = 10053, 10054

// dropped reports whether a connection or a stream ended before its reply did.
func dropped(err error) bool {
	causes := []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.ECONNABORTED, syscall.EPIPE, wsaAborted, wsaReset}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) ||
		// net/http exports none of these.
		text.HasAny(err.Error(), "stream error: stream ID", "GOAWAY", "client connection lost", "server closed idle connection")
}
