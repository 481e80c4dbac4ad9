package mcpserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const (
	testToken = "a-token-for-these-tests"
	hello     = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
)

func serveHTTP(t *testing.T, server *Server, token string) string {
	web := httptest.NewServer(server.handler(token))
	t.Cleanup(web.Close)
	return web.URL
}

func TestListenAddress(t *testing.T) {
	for _, test := range []struct{ address, token, want string }{
		{"7410", "", "127.0.0.1:7410"},
		{":0", "", "127.0.0.1:0"},
		{"LocalHost:1", "", "127.0.0.1:1"},
		{"[::1]:1", "", "[::1]:1"},
		{"0.0.0.0:1", testToken, "0.0.0.0:1"},
		{"0.0.0.0:1", "", ""},
		{"[::]:1", "", ""},
		{"192.0.2.1:1", "", ""},
		{"localhost.example.com:1", "", ""},
		{"0.0.0.0:1", "short", ""},
		{"", "", ""},
		{"70000", "", ""},
		{"http://127.0.0.1:1", "", ""},
	} {
		if got, err := ListenAddress(test.address, test.token); got != test.want || (err == nil) != (test.want != "") {
			t.Errorf("%q with token %q: %q, %v", test.address, test.token, got, err)
		}
	}
}

func TestHTTPGuards(t *testing.T) {
	server := newServer(t, shop(t).Dir)
	open, closed := serveHTTP(t, server, ""), serveHTTP(t, server, testToken)
	for _, test := range []struct {
		method, url, header, value string
		want                       int
	}{
		{"POST", open + "/mcp", "Origin", open, 200},
		{"POST", open, "Origin", strings.Replace(open, "127.0.0.1", "localhost", 1), 200},
		{"POST", open + "/mcp", "Origin", "https://example.com", 403},
		{"GET", open + "/mcp", "Origin", "https://example.com", 403},
		{"POST", open + "/mcp", "Origin", "http://127.0.0.1:1", 403},
		{"POST", open + "/mcp", "Origin", "null", 403},
		{"POST", open + "/mcp", "Host", "example.com", 403},
		{"POST", open + "/sse", "Origin", open, 404},
		{"POST", closed + "/mcp", "Origin", closed, 401},
		{"POST", closed + "/mcp", "Authorization", "Bearer " + testToken[1:], 401},
		{"POST", closed + "/mcp", "Authorization", "bearer " + testToken, 200},
	} {
		request, err := http.NewRequestWithContext(t.Context(), test.method, test.url, strings.NewReader(hello))
		if err != nil {
			t.Fatal(err)
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, test.header: {test.value}}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != test.want {
			t.Errorf("%+v: got %d", test, response.StatusCode)
		}
	}
}

func TestStdioAnswersPipedRequestsAndSurvivesBadLines(t *testing.T) {
	in := "\ufeff" + hello + " \r\n\nnot json\n" + `{"id":7}` + "\n[]\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
		`[{"jsonrpc":"2.0","id":2,"method":"ping"}]` + "\n" + `{"jsonrpc":"2.0","id":"x","method":"tools/list"}`
	var out strings.Builder
	if err := newServer(t, shop(t).Dir).Stdio(t.Context(), strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"..#": "6", "..#.error.code": "[-32700,-32600,-32600]", "..#(id==1).result.protocolVersion": "2025-03-26",
		`..#(id=="x").result.tools.0.name`: "context",
	} {
		if got := gjson.Get(out.String(), query).String(); got != want {
			t.Errorf("%s is %s, want %s, in:\n%.2000s", query, got, want, &out)
		}
	}
}

func TestCallsCanBeCancelled(t *testing.T) {
	started, stopped := make(chan bool), make(chan bool)
	defer func(before []func(*Server) error) { tools = before }(tools)
	register(tool{name: "wait"}, func(ctx context.Context, _ *call, _ mapArguments) (reply, error) {
		started <- true
		<-ctx.Done()
		stopped <- true
		panic("which must not end the server")
	})
	server := newServer(t, shop(t).Dir)
	stdio := func() mcp.Transport {
		in, toServer := io.Pipe()
		fromServer, out := io.Pipe()
		go func() { out.CloseWithError(server.Stdio(t.Context(), in, out)) }()
		return &mcp.IOTransport{Reader: fromServer, Writer: toServer}
	}
	for _, version := range []string{firstStateless, "2025-06-18"} {
		for _, transport := range []mcp.Transport{stdio(), &mcp.StreamableClientTransport{Endpoint: serveHTTP(t, server, "")}} {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatal(err)
			}
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Errorf("%T agreed on %s, want %s", transport, got, version)
			}
			ctx, cancel := context.WithCancel(t.Context())
			go func() { <-started; cancel() }()
			if _, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "wait"}); err == nil {
				t.Errorf("%T, %s: a cancelled call succeeded", transport, version)
			}
			select {
			case <-stopped:
			case <-time.After(time.Minute):
				t.Fatalf("%T, %s: the call went on", transport, version)
			}
			client{session, t}.expect("map", nil, "def total")
			session.Close()
		}
	}
}
