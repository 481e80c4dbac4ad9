// Package webapi takes a request for a JSON service, and gives the decoded reply or an error of one safe line. It
// retries what is worth retrying, bounds time and size, and keeps credentials with the host that they were given
// for.
package webapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Options adjusts a Client. The zero value is usable.
type Options struct {
	// Credentials are headers such as Authorization. Empty ones are not sent.
	Credentials map[string]string
	// Header holds the headers that are no secret.
	Header map[string]string
	// Timeout bounds one attempt of JSON, or one silence during Open. Default one minute.
	Timeout time.Duration
	// Attempts is how often a request is sent at most. Default 4.
	Attempts int
	// Backoff is the first pause between attempts, and doubles. Default half a second.
	Backoff time.Duration
	// MaxReply bounds a JSON reply, in bytes. Default 64 MiB.
	MaxReply int64
	// Final recognises a reply that would be retried but cannot improve.
	Final func(error) bool
	// PostOnce repeats a POST only after a rate limit, since any other failure may come after its effect.
	PostOnce bool
	// EscapedPaths says that the caller escapes its paths, so that a segment can hold a slash.
	EscapedPaths bool
}

// Client talks to one service. It is safe for concurrent use.
type Client struct {
	service string
	base    url.URL
	secrets []string
	options Options
	http    http.Client
}

// New returns a client for the service at baseURL. Errors call it by the name
// given, such as "the embeddings endpoint". A user and password in the URL are
// sent as basic authentication, and its query goes with every request.
func New(service, baseURL string, options Options) (*Client, error) {
	base, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		// The parser's own error would repeat the URL with its password.
		return nil, fmt.Errorf("the URL of %s is not valid; write it as http://HOST:PORT/PATH or https://HOST/PATH", service)
	}
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	options.Attempts = cmp.Or(options.Attempts, 4)
	options.Backoff = cmp.Or(options.Backoff, 500*time.Millisecond)
	options.MaxReply = cmp.Or(options.MaxReply, 64<<20)

	credentials := map[string]string{}
	var secrets []string
	if base.User != nil {
		password, _ := base.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(base.User.Username() + ":" + password))
		credentials["Authorization"] = "Basic " + basic
		secrets = append(secrets, basic, cmp.Or(password, base.User.Username()))
		base.User = nil
	}
	for name, value := range options.Credentials {
		if value = strings.TrimSpace(value); value == "" {
			continue
		}
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
			return nil, fmt.Errorf("the key for %s holds a line break or a character that is not ASCII; copy it again", service)
		}
		credentials[name] = value
		secrets = append(secrets, strings.TrimPrefix(value, "Bearer "))
	}
	for _, values := range base.Query() {
		secrets = append(secrets, values...)
	}
	options.Credentials = credentials
	base.Path, base.RawPath, base.Fragment = strings.TrimRight(base.Path, "/"), "", ""

	c := &Client{service: service, base: *base, secrets: secrets, options: options}
	c.http.CheckRedirect = c.checkRedirect
	return c, nil
}

// Bearer gives the Authorization value for a key, or "" when there is no key.
func Bearer(key string) string {
	if key = strings.TrimSpace(key); key == "" {
		return ""
	}
	return "Bearer " + key
}

// URL is the base URL without its user, password and query: fit to show.
func (c *Client) URL() string { return c.base.Scheme + "://" + c.base.Host + c.base.Path }

// JSON sends request, unless nil, to path below the base URL, and decodes the
// answer into reply, unless nil. The path may have a query.
func (c *Client) JSON(ctx context.Context, method, path string, request, reply any) error {
	var body []byte
	if request != nil {
		var err error
		if body, err = json.Marshal(request); err != nil {
			return err
		}
	}
	var data []byte
	err := c.retry(ctx, method, func() error {
		response, err := c.send(ctx, method, path, body, false)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if data, err = io.ReadAll(io.LimitReader(response.Body, c.options.MaxReply+1)); err != nil {
			return err
		}
		return c.errorInSuccess(response, data)
	})
	switch {
	case err != nil:
		return err
	case int64(len(data)) > c.options.MaxReply:
		return c.Errorf("sent a reply of more than %d bytes; check the URL", c.options.MaxReply)
	case reply != nil && json.Unmarshal(data, reply) != nil:
		return c.Errorf("did not send the expected JSON (%s); check the URL", c.explain(data))
	}
	return nil
}

// Open starts a download, which may take any time while bytes keep coming.
// The caller bounds and closes it.
func (c *Client) Open(ctx context.Context, path string) (body io.ReadCloser, err error) {
	err = c.retry(ctx, http.MethodGet, func() error {
		response, err := c.send(ctx, http.MethodGet, path, nil, true) //nolint:bodyclose // the caller's job
		if err == nil {
			body = response.Body
		}
		return err
	})
	return body, err
}

// Head returns the headers that the service itself gives for path, even when
// it redirects to another host.
func (c *Client) Head(ctx context.Context, path string) (header http.Header, err error) {
	err = c.retry(ctx, http.MethodHead, func() error {
		response, err := c.send(ctx, http.MethodHead, path, nil, false)
		if err != nil {
			return err
		}
		header = response.Header
		return response.Body.Close()
	})
	return header, err
}

// send makes one attempt. Any status but success is an error.
func (c *Client) send(ctx context.Context, method, path string, body []byte, download bool) (*http.Response, error) {
	target := c.base
	path, query, _ := strings.Cut(path, "?")
	if unescaped, err := url.PathUnescape(path); c.options.EscapedPaths && err == nil {
		target.RawPath, path = target.EscapedPath()+path, unescaped
	}
	target.Path += path
	target.RawQuery = strings.Trim(target.RawQuery+"&"+query, "&")

	watch := c.watch(ctx, download)
	request, err := http.NewRequestWithContext(watch.ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		watch.stop()
		return nil, c.Errorf("cannot be asked for %q", path)
	}
	request.Header.Set("User-Agent", "dossier")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, headers := range []map[string]string{c.options.Header, c.options.Credentials} {
		for name, value := range headers {
			request.Header.Set(name, value)
		}
	}
	response, err := c.http.Do(request)
	if err != nil {
		defer watch.stop()
		return nil, watch.describe(err)
	}
	watch.body, response.Body = response.Body, watch
	if class := response.StatusCode / 100; class == 2 || class == 3 && method == http.MethodHead {
		return response, nil
	}
	defer response.Body.Close()
	return nil, c.statusError(response)
}

// checkRedirect lets only a GET leave the service's origin, and without
// credentials: what is posted must reach no host that the user did not name.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	elsewhere := next.URL.Scheme != c.base.Scheme || !strings.EqualFold(next.URL.Host, c.base.Host)
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	if method := via[0].Method; next.Method != method || elsewhere && method != http.MethodGet {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	if elsewhere {
		for name := range c.options.Credentials {
			next.Header.Del(name)
		}
	}
	return nil
}
