package webapi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// Where the common services put the parts of an error.
var (
	errorPaths   = []string{"error", "0.error", "errors.0", "choices.0.error"}
	messagePaths = []string{"@this", "message", "Message", "status.error", "detail", "detail.0.msg", "0.message"}
	codePaths    = []string{"code", "type", "status", "__type", "details.error_code", "details.#.reason", "details.#.violations.#.quotaId|@flatten"}
)

// passing matches the codes of failures that end by themselves.
var passing = regexp.MustCompile(`(?i)rate_?limit|throttl|resource_exhausted|overloaded|unavailable|timeout|(server|api|internal)_error`)

type failure struct {
	text       string
	status     int
	message    string
	codes      []string
	transient  bool
	limited    bool // by a rate, so the request was not carried out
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

// Codes returns the names that the service gave to the failure behind err, such as insufficient_quota.
func Codes(err error) []string {
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed.codes
	}
	return nil
}

// RateLimited reports whether err is a service's refusal of too many requests.
func RateLimited(err error) bool {
	failed, ok := errors.AsType[*failure](err)
	return ok && failed.limited
}

// MayPass reports whether err is a fault of the server or the connection, which another attempt may not meet.
func MayPass(err error) bool {
	failed, ok := errors.AsType[*failure](err)
	return ok && failed.transient && !failed.limited
}

// Errorf makes an error that begins with the service's name and address.
func (c *Client) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s at %s %w", c.service, c.URL(), fmt.Errorf(format, args...))
}

func (c *Client) statusError(response *http.Response) error {
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is enough without it
	return c.refusal(response, response.StatusCode, data)
}

// errorInSuccess finds the failure that a gateway reports after it has sent status 200.
func (c *Client) errorInSuccess(response *http.Response, data []byte) error {
	fault := errorIn(data)
	if !fault.Exists() {
		return nil
	}
	for _, path := range []string{"code", "status", "status_code"} {
		if code := int(fault.Get(path).Int()); code >= 400 && code < 600 {
			return c.refusal(response, code, data)
		}
	}
	return c.refusal(response, response.StatusCode, data)
}

func (c *Client) refusal(response *http.Response, code int, data []byte) error {
	fault := errorOrAll(data)
	delay, _ := time.ParseDuration(fault.Get("details.#.retryDelay|0").Str) // Google's, in place of the header
	failed := &failure{status: code, message: c.explain(data), codes: codesOf(fault), retryAfter: max(retryAfter(response.Header), delay)}
	// GitHub answers a rate limit with 403, and if it names no time wants a minute.
	failed.limited = code == http.StatusTooManyRequests ||
		code == http.StatusForbidden && (failed.retryAfter > 0 || isSpent(response.Header) || strings.Contains(failed.message, "rate limit"))
	if strings.Contains(failed.message, "secondary rate limit") && response.Header.Get("Retry-After") == "" {
		failed.retryAfter = max(failed.retryAfter, longestPause)
	}
	var remedy string
	switch {
	case failed.limited:
		remedy, failed.transient = "; try again later", true
	case code/100 == 3:
		remedy = "; configure the URL that it redirects to"
		if to, err := response.Location(); err == nil {
			failed.message = c.clean("see " + to.Scheme + "://" + to.Host + to.Path)
		}
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		remedy = "; check the key"
	case code == http.StatusNotFound:
		remedy = "; check the URL and the name asked for"
	case code == http.StatusRequestTimeout, code >= 500 && code != http.StatusNotImplemented,
		code/100 == 2 && slices.ContainsFunc(failed.codes, passing.MatchString):
		remedy, failed.transient = "; try again later", true
	}
	verb := fmt.Sprintf("answered %d", code)
	if code/100 == 2 {
		verb = "failed"
	}
	failed.text = c.Errorf("%s (%s)%s", verb, cmp.Or(failed.message, http.StatusText(code)), remedy).Error()
	return failed
}

// errorIn gives the error that a reply holds. Some services send an empty one with every success.
func errorIn(reply []byte) gjson.Result {
	for _, fault := range gjson.GetManyBytes(reply, errorPaths...) {
		if fault.IsArray() {
			fault = fault.Get("0")
		}
		if fault.Str != "" || fault.Get("message").Str != "" || fault.Get("code").Int() != 0 || codesOf(fault) != nil {
			return fault
		}
	}
	return gjson.Result{}
}

func errorOrAll(reply []byte) gjson.Result {
	if fault := errorIn(reply); fault.Exists() || !gjson.ValidBytes(reply) {
		return fault
	}
	return gjson.ParseBytes(reply)
}

func codesOf(fault gjson.Result) (codes []string) {
	for _, path := range codePaths {
		for _, code := range fault.Get(path).Array() {
			if code.Str != "" && !slices.Contains(codes, code.Str) {
				codes = append(codes, code.Str)
			}
		}
	}
	return codes
}

// explain finds the reason in a reply: its message, else its codes, else all of it.
func (c *Client) explain(reply []byte) string {
	body := strings.TrimSpace(string(reply))
	if strings.HasPrefix(body, "<") {
		return "a web page"
	}
	fault := errorOrAll(reply)
	for _, path := range messagePaths {
		if reason := fault.Get(path).Str; reason != "" {
			return c.clean(reason)
		}
	}
	return c.clean(cmp.Or(strings.Join(codesOf(fault), ", "), body))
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
