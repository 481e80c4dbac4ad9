package webapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const key = "sesame-1234"

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func connect(t *testing.T, url string, options Options) *Client {
	t.Helper()
	options.Backoff = time.Millisecond
	options.Credentials = map[string]string{"Api-Key": key + "\n"}
	client, err := New("the service", url, options)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.ContainsAny(err.Error(), "\n\x1b") || len(err.Error()) > 500 {
		t.Errorf("got %v, want one line with %q", err, words)
	} else if strings.Contains(err.Error(), "sesame") {
		t.Errorf("%v holds a secret", err)
	}
}

func TestRequestCarriesBodyQueryAndCredentials(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%q", strings.Join([]string{r.URL.String(), string(body), r.Header.Get("Api-Key"), user, password}, " "))
	})
	client := connect(t, strings.Replace(server.URL, "//", "//me:pw@", 1)+"/v1/?version=2", Options{})
	var got string
	if err := client.JSON(t.Context(), http.MethodPost, "/x?wait=true", []int{1}, &got); err != nil {
		t.Fatal(err)
	}
	if want := "/v1/x?version=2&wait=true [1] " + key + " me pw"; got != want || client.URL() != server.URL+"/v1" {
		t.Errorf("got %q from %s, want %q", got, client.URL(), want)
	}
}

func TestWhatIsRetried(t *testing.T) {
	for status, want := range map[int]int32{429: 4, 500: 4, 503: 4, 529: 4, 400: 1, 401: 1, 404: 1, 501: 1} {
		var calls atomic.Int32
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			http.Error(w, `{"error": {"message": "no"}}`, status)
		})
		err := connect(t, server.URL, Options{}).JSON(t.Context(), http.MethodGet, "", nil, nil)
		if code, message := Status(err); code != status || message != "no" || calls.Load() != want {
			t.Errorf("%d: %d calls, want %d: %v", status, calls.Load(), want, err)
		}
	}
}

func TestRecoversFromABusyServerAndACutReply(t *testing.T) {
	var calls atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch calls.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "0.05")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "1")
		default:
			_, _ = io.Copy(w, r.Body)
		}
	})
	start, got := time.Now(), 0
	if err := connect(t, server.URL, Options{}).JSON(t.Context(), http.MethodPost, "", 7, &got); err != nil || got != 7 {
		t.Errorf("got %d, %v", got, err)
	}
	if time.Since(start) < 50*time.Millisecond {
		t.Error("Retry-After was not honoured")
	}
}

func TestAResetIsRetried(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, r.ProtoMajor)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	client, version := connect(t, server.URL, Options{}), 0
	client.http.Transport = server.Client().Transport
	if err := client.JSON(t.Context(), http.MethodPost, "", 1, &version); err != nil || version != 2 {
		t.Errorf("got HTTP/%d, %v", version, err)
	}
	if !dropped(fmt.Errorf("wsarecv: %w", wsaReset)) {
		t.Error("a reset on Windows is not retried")
	}
}

func TestLongPauses(t *testing.T) {
	ask := func(ctx context.Context, pause string) error {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", pause)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		return connect(t, server.URL, Options{}).JSON(ctx, http.MethodGet, "", nil, nil)
	}
	wantError(t, ask(t.Context(), "3600"), "a pause of 1h")
	wantError(t, ask(t.Context(), time.Now().Add(150*time.Minute).UTC().Format(http.TimeFormat)), "a pause of 2h")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := ask(ctx, "50"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsAreOneSafeLine(t *testing.T) {
	reply := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
	}
	ask := func(url string, options Options) error {
		url = strings.Replace(url, "//", "//me:sesame-password@", 1) + "?code=sesame-query"
		return connect(t, url, options).JSON(t.Context(), http.MethodGet, "", nil, new(int))
	}
	for want, handler := range map[string]http.HandlerFunc{
		"401 (bad [masked] [masked] [masked]); check the key": reply(401, `{"error": "bad `+key+`\nsesame-password sesame-query"}`),
		"400 ([31m x x":              reply(400, "\x1b[31m"+strings.Repeat("\nx", 5000)),
		"502 (a web page)":           reply(502, "<html>"),
		"expected JSON (a web page)": reply(200, "<html>"),
		"more than 20 bytes":         reply(200, strings.Repeat("1", 21)),
	} {
		wantError(t, ask(serve(t, handler).URL, Options{MaxReply: 20}), want)
	}
	stuck := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	wantError(t, ask(stuck.URL, Options{Timeout: 20 * time.Millisecond}), "did not answer within 20ms")
	stuck.Close()
	wantError(t, ask(stuck.URL, Options{}), "cannot be reached")

	for _, url := range []string{"localhost:80", "ftp://me:sesame@host", "http://me:sesame%zz@host", ""} {
		_, err := New("the service", url, Options{})
		wantError(t, err, "is not valid")
	}
	_, err := New("the service", stuck.URL, Options{Credentials: map[string]string{"Api-Key": "sesame\nmore"}})
	wantError(t, err, "line break")
}

func TestRedirects(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%q", r.Method+r.Header.Get("Api-Key")+r.Header.Get("Authorization")+r.Referer())
	}
	other := serve(t, echo)
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Origin", "home")
		if to := map[string]string{"/away": other.URL, "/moved": "/here", "/loop": "/loop"}[r.URL.Path]; to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		} else {
			echo(w, r)
		}
	})
	client, got := connect(t, home.URL, Options{}), ""
	if err := client.JSON(t.Context(), http.MethodPost, "/moved", 1, &got); err != nil || got != "POST"+key {
		t.Errorf("within the origin: %q, %v", got, err)
	}
	withPassword := connect(t, strings.Replace(home.URL, "//", "//me:pw@", 1), Options{})
	if err := withPassword.JSON(t.Context(), http.MethodGet, "/away", nil, &got); err != nil || got != "GET" {
		t.Errorf("to another origin: %q, %v", got, err)
	}
	if header, err := client.Head(t.Context(), "/away"); err != nil || header.Get("X-Origin") != "home" {
		t.Errorf("HEAD: %v, %v", header, err)
	}
	wantError(t, client.JSON(t.Context(), http.MethodPost, "/away", 1, nil), "see "+other.URL)
	wantError(t, client.JSON(t.Context(), http.MethodGet, "/loop", nil, nil), "too many redirects")
}

func TestADownloadThatStallsEnds(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "start")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	body, err := connect(t, server.URL, Options{Timeout: 200 * time.Millisecond}).Open(t.Context(), "")
	if err == nil {
		defer body.Close()
		_, err = io.ReadAll(body)
	}
	wantError(t, err, "did not answer within")
}
