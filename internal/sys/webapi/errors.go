package webapi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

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
