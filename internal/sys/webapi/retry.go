package webapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// longestPause is the most that a service may make a command wait at a time.
const longestPause = time.Minute

func (c *Client) retry(ctx context.Context, attempt func() error) error {
	backoff := c.options.Backoff
	for n := 1; ; n++ {
		err := attempt()
		var failed *failure
		if !errors.As(err, &failed) || !failed.transient || n >= c.options.Attempts ||
			c.options.Final != nil && c.options.Final(err) {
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

// retryAfter reads the header in both its forms: seconds, or a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}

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
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return &failure{text: c.Errorf("dropped the connection; try again").Error(), transient: true}
	}
	return c.Errorf("cannot be reached (%s); check the URL and that the service is running", c.clean(err.Error()))
}

type failure struct {
	text       string
	status     int
	message    string
	transient  bool
	retryAfter time.Duration
}

func (f *failure) Error() string { return f.text }

// Status returns the HTTP status behind err and the service's own words for
// it, or 0 when err is not a service's refusal.
func Status(err error) (code int, message string) {
	if failed := (*failure)(nil); errors.As(err, &failed) {
		return failed.status, failed.message
	}
	return 0, ""
}

// Errorf makes an error that begins with the service's name and address.
func (c *Client) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s at %s %w", c.service, c.URL(), fmt.Errorf(format, args...))
}

func (c *Client) statusError(response *http.Response) error {
	code := response.StatusCode
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is enough without it
	failed := &failure{status: code, message: c.explain(data), retryAfter: retryAfter(response.Header)}
	var remedy string
	switch {
	case code/100 == 3:
		remedy = "; configure the URL that it redirects to"
		if to, err := response.Location(); err == nil {
			failed.message = c.clean("see " + to.Scheme + "://" + to.Host + to.Path)
		}
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		remedy = "; check the key"
	case code == http.StatusNotFound:
		remedy = "; check the URL and the name asked for"
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code >= 500 && code != http.StatusNotImplemented:
		remedy, failed.transient = "; try again later", true
	}
	failed.text = c.Errorf("answered %d (%s)%s", code, cmp.Or(failed.message, http.StatusText(code)), remedy).Error()
	return failed
}

// explain finds the reason in a reply, wherever the common services put it.
func (c *Client) explain(reply []byte) string {
	body := strings.TrimSpace(string(reply))
	if strings.HasPrefix(body, "<") {
		return "a web page"
	}
	for _, path := range []string{"error.message", "error", "status.error", "message", "detail"} {
		if reason := gjson.Get(body, path); reason.Type == gjson.String {
			return c.clean(reason.Str)
		}
	}
	return c.clean(body)
}

// Mask hides the client's credentials in text that the service sent.
func (c *Client) Mask(text string) string {
	for _, secret := range c.secrets {
		if len(secret) >= 4 { // shorter ones are placeholders, and would shred the text
			text = strings.ReplaceAll(text, secret, "[masked]")
		}
	}
	return text
}

// clean makes a stranger's text one short line that holds none of our secrets.
func (c *Client) clean(text string) string {
	words := strings.FieldsFunc(c.Mask(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}
