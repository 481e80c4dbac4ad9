// Package qdranttest gives tests a Qdrant server: one in process that knows the
// requests Dossier makes, or a real one when DOSSIER_TEST_QDRANT_URL is set.
package qdranttest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Server records what passes between a client and Qdrant.
type Server struct {
	// Settings lead to this server.
	Settings userconfig.Qdrant

	mu        sync.Mutex
	exchanges []Exchange
}

// Exchange is a request and its reply.
type Exchange struct {
	Method         string
	URL            url.URL
	Status         int
	Request, Reply []byte
}

// New starts a server that ends with the test. A real one keeps its points, so
// a test should use a repository ID of its own.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{Settings: userconfig.Qdrant{APIKey: "test-key"}}
	backend := newFake(s.Settings.APIKey)
	if address := os.Getenv("DOSSIER_TEST_QDRANT_URL"); address != "" {
		target, err := url.Parse(address)
		if err != nil {
			t.Fatal("DOSSIER_TEST_QDRANT_URL is not a URL")
		}
		s.Settings.APIKey = os.Getenv("DOSSIER_TEST_QDRANT_API_KEY")
		backend = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Accept-Encoding") // to record plain replies
		}}
	}
	front := httptest.NewServer(s.record(backend))
	t.Cleanup(front.Close)
	s.Settings.URL = front.URL
	return s
}

func (s *Server) record(backend http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // the backend refuses a partial one
		r.Body = io.NopCloser(bytes.NewReader(request))
		reply := httptest.NewRecorder()
		backend.ServeHTTP(reply, r)
		s.mu.Lock()
		s.exchanges = append(s.exchanges, Exchange{r.Method, *r.URL, reply.Code, request, reply.Body.Bytes()})
		s.mu.Unlock()
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	}
}

// Exchanges lists all that has passed so far.
func (s *Server) Exchanges() []Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.exchanges)
}

// Uploaded counts the points that clients have sent, repeats included.
func (s *Server) Uploaded() int {
	count := 0
	for _, exchange := range s.Exchanges() {
		var sent request
		if exchange.Method == http.MethodPut && strings.HasSuffix(exchange.URL.Path, "/points") && json.Unmarshal(exchange.Request, &sent) == nil {
			count += len(sent.Points)
		}
	}
	return count
}
