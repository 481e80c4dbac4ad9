package mcpserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// TokenVariable is the environment variable that holds the bearer token.
	TokenVariable = "DOSSIER_MCP_TOKEN"
	shortestToken = 16
	// firstStateless is the first version of the protocol that has no sessions.
	firstStateless = "2026-07-28"
	sessionTimeout = 24 * time.Hour
)

// ListenAddress checks PORT or HOST:PORT, and completes it. With no host it is
// loopback, and any other host needs a token.
func ListenAddress(address, token string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%q is no address to listen on; give PORT or HOST:PORT", address)
	}
	if strings.EqualFold(host, "localhost") {
		host = "" // the name could resolve to anything
	}
	switch host = cmp.Or(host, "127.0.0.1"); {
	case token == "" && !isLoopback(host):
		return "", fmt.Errorf("%s would let other machines read the repository; set %s to a secret that clients must send", address, TokenVariable)
	case token != "" && len(token) < shortestToken:
		return "", fmt.Errorf("%s is easy to guess; give it at least %d characters", TokenVariable, shortestToken)
	}
	return net.JoinHostPort(host, port), nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// HTTP serves streamable HTTP at /mcp until ctx ends. A token, if given, is required of every request.
func (s *Server) HTTP(ctx context.Context, listener net.Listener, token string) error {
	server := &http.Server{Handler: s.handler(token), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	stop := context.AfterFunc(ctx, func() { server.Close() })
	defer stop()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *Server) handler(token string) http.Handler {
	protocol := func(*http.Request) *mcp.Server { return s.protocol }
	options := mcp.StreamableHTTPOptions{
		MaxRequestBodyBytes: longestMessage, SessionTimeout: sessionTimeout,
		// A page that rebinds its name to loopback has no token, and a proxy passes on its own Host.
		DisableLocalhostProtection: token != "",
	}
	// Without a session, an older client could neither cancel a call nor be asked a question.
	older := mcp.NewStreamableHTTPHandler(protocol, new(options))
	options.Stateless, options.PropagateRequestCancellation = true, true
	current := mcp.NewStreamableHTTPHandler(protocol, &options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !sameOrigin(r):
			http.Error(w, "requests from web pages are refused", http.StatusForbidden)
		case token != "" && !bears(r, token):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the server's "+TokenVariable+" as a bearer token", http.StatusUnauthorized)
		case r.URL.Path != "/" && strings.TrimSuffix(r.URL.Path, "/") != "/mcp":
			http.Error(w, "the server is at /mcp", http.StatusNotFound)
		case r.Header.Get("Mcp-Protocol-Version") >= firstStateless && r.Header.Get("Mcp-Session-Id") == "":
			current.ServeHTTP(w, r)
		default:
			older.ServeHTTP(w, r)
		}
	})
}

// sameOrigin covers every method, where net/http's own check lets GET pass.
func sameOrigin(r *http.Request) bool {
	header, sent := r.Header["Origin"]
	if !sent {
		return true
	}
	origin, err := url.Parse(header[0])
	if err != nil || origin.Host == "" {
		return false
	}
	own := url.URL{Host: r.Host}
	return strings.EqualFold(origin.Host, r.Host) || isLoopback(origin.Hostname()) && isLoopback(own.Hostname()) && origin.Port() == own.Port()
}

func bears(r *http.Request, token string) bool {
	scheme, sent, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Hashed, so that the time taken does not tell the length either.
	got, want := sha256.Sum256([]byte(sent)), sha256.Sum256([]byte(token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
