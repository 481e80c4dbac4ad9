package ingest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var article = `<!doctype html><meta charset="windows-1252"><title>Field notes</title><nav><a href="/">Home</a> <a href="/shop">Buy our mugs</a></nav>
<article><h2>Retries make an outage worse</h2><p>` + strings.Repeat("Every client retries at once, and the caf\xe9 server never recovers. ", 8) + `</p>
<h2>Timeouts are far too generous</h2><p>` + strings.Repeat("A call to <code>fetchAll</code> may wait for ten minutes, holding a worker. ", 8) + `</p></article>
<footer>Buy our mugs today</footer>`

func site(t *testing.T) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1); r.URL.Path {
		case "/post":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, article)
		case "/data":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `[{"title": "Prices are rounded down"}]`)
		case "/to":
			http.Redirect(w, r, r.URL.Query().Get("url"), http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestNamedURLsAreFetched(t *testing.T) {
	url, _ := site(t)
	reports := Read(t.Context(), Named([]string{url + "/to?url=/post", url + "/data", url + "/gone", url + "/loop"}, Options{}), Options{})
	claims := reports[0].Claims
	if got := summaries(claims); got != "Retries make an outage worse | Timeouts are far too generous" {
		t.Fatalf("got %q", got)
	}
	if all := fmt.Sprint(claims); strings.Contains(all, "mugs") || !strings.Contains(all, "café") || !strings.Contains(all, "`fetchAll`") {
		t.Errorf("got %s", all)
	}
	if len(reports[1].Claims) != 1 || !strings.Contains(reports[2].Note, "404") || !strings.Contains(reports[3].Note, "redirects more than 5") {
		t.Errorf("got %+v", reports[1:])
	}
}

func TestURLsInFilesNeedLeaveAndAPublicAddress(t *testing.T) {
	url, requests := site(t)
	options := folderWith(t, map[string]string{"a.url": "[InternetShortcut]\r\nURL=" + url + "/post\r\n", "b.md": url + "/data\n"})
	for _, want := range []string{"--fetch", "private address"} {
		reports := Read(t.Context(), Named([]string{"a.url", "b.md"}, options), options)
		if len(reports) != 4 || !strings.Contains(reports[2].Note, want) || !strings.Contains(reports[3].Note, want) {
			t.Errorf("want %q, got %+v", want, reports)
		}
		options.Fetch = true
	}
	options.Confined = true
	if report := Read(t.Context(), Named([]string{url + "/post"}, options), options)[0]; !strings.Contains(report.Note, "private address") {
		t.Errorf("confined: got %+v", report)
	}
	if n := requests.Load(); n != 0 {
		t.Errorf("the server got %d requests", n)
	}
}

func TestTrustDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	url, _ := site(t)
	other, requests := site(t)
	report := Read(t.Context(), Named([]string{url + "/to?url=" + strings.Replace(other, "127.0.0.1", "localhost", 1) + "/post"}, Options{}), Options{})[0]
	if !strings.Contains(report.Note, "private address") || requests.Load() != 0 {
		t.Errorf("got %+v after %d requests", report, requests.Load())
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	url, _ := site(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if report := Read(ctx, Named([]string{url + "/silent"}, Options{}), Options{})[0]; !strings.Contains(report.Note, "took more than") {
		t.Errorf("got %+v", report)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestASourceIsBounded(t *testing.T) {
	if _, err := readBounded(endless{}); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestIsPublic(t *testing.T) {
	for want, list := range map[bool]string{
		true: "93.184.216.34 2606:2800:220:1::1 64:ff9b::5db8:d822 ::ffff:93.184.216.34",
		false: "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.10.10 100.64.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1",
	} {
		for address := range strings.FieldsSeq(list) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want %t", address, want)
			}
		}
	}
}
