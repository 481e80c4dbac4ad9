package ingest

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// FetchTimeout bounds one URL, from the first packet to the last.
	FetchTimeout = 30 * time.Second
	// MaxRedirects bounds the redirects of one URL.
	MaxRedirects = 5
)

// ShortcutAdapter reads a file that only names other sources.
const ShortcutAdapter = "url"

func isURL(s string) bool {
	scheme, rest, _ := strings.Cut(s, "://")
	return rest != "" && !strings.ContainsAny(s, " \n\t") && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// showURL drops what must not be stored: a password, a signature, or a scheme that could run something.
func showURL(raw string) string {
	parsed, err := url.Parse(raw)
	if err != nil || !isURL(raw) {
		return ""
	}
	parsed.User = nil
	for key := range parsed.Query() {
		if text.HasAny(strings.ToLower(key), "token", "key", "sig", "secret", "password", "auth", "credential") {
			parsed.RawQuery = ""
		}
	}
	return secrets.Mask("", parsed.String())
}

// readShortcut reads an internet shortcut, or a plain list of URLs.
func readShortcut(source string) (result, error) {
	found := result{adapter: ShortcutAdapter}
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if key, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(key), "url") {
			line = strings.TrimSpace(value)
		}
		if isURL(line) {
			found.links = append(found.links, line)
		}
	}
	if found.links == nil {
		return found, errors.New("holds no http or https address; put one on a line of its own, or after URL=")
	}
	return found, nil
}

// urlSource is a URL that the user typed, which may be anywhere, or else one that a file holds.
func (o Options) urlSource(raw string, typed bool) Source {
	target, err := url.Parse(raw)
	switch {
	case err != nil:
		return failing("a URL", errors.New("is malformed; check its host and port"))
	case !typed && !o.Fetch:
		return failing(showURL(raw), skipError{errors.New("was not fetched; allow that with --fetch, or name the URL on the command line")})
	}
	guard := addressGuard{}
	if typed {
		guard.trusted = target.Hostname()
	}
	return Source{name: showURL(raw), load: func(ctx context.Context) (content, error) { return fetch(ctx, target, guard) }}
}

func fetch(ctx context.Context, target *url.URL, guard addressGuard) (content, error) {
	client := &http.Client{
		Transport: guard,
		Timeout:   FetchTimeout,
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > MaxRedirects {
				return errRedirects
			}
			return nil
		},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return content{}, explainFetch(err)
	}
	request.Header.Set("User-Agent", "dossier")
	request.Header.Set("Accept", "text/html, text/markdown, application/pdf, */*;q=0.8")
	response, err := client.Do(request)
	if err != nil {
		return content{}, explainFetch(err)
	}
	defer response.Body.Close()
	if code := response.StatusCode; code/100 != 2 {
		return content{}, fmt.Errorf("answered %d %s; check the address, or save the page from a browser", code, http.StatusText(code))
	}
	c := content{ext: extOf(response.Request.URL.Path), charset: response.Header.Get("Content-Type")}
	if c.data, err = readBounded(response.Body); err != nil {
		return content{}, explainFetch(err)
	}
	media, _, _ := mime.ParseMediaType(c.charset) // without a type, the name and the bytes decide
	for _, ext := range []string{"html", "json", "yaml", "pdf", "markdown"} {
		if strings.Contains(media, ext) {
			c.ext = "." + ext
		}
	}
	return c.sniffed(), nil
}

var errRedirects = fmt.Errorf("redirects more than %d times; give the final address", MaxRedirects)

func explainFetch(err error) error {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return fmt.Errorf("took more than %v; try again, or save the page from a browser", FetchTimeout)
	}
	for _, known := range []error{errPrivate, errRedirects} {
		if errors.Is(err, known) {
			return known
		}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok { // its text repeats the URL, password and all
		return fmt.Errorf("could not be fetched (%w); check the address and the network", wrapped.Err)
	}
	return err
}

var errPrivate = errors.New("leads to a private address, which is fetched only when the command line names it")

// reserved is what the special-purpose registries list beyond what netip knows,
// and the ranges that tunnel to an IPv4 address.
var reserved = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
	"240.0.0.0/4", "168.63.129.16/32", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
}

// isPublic reports whether anyone on the internet could reach the address.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if netip.MustParsePrefix("64:ff9b::/96").Contains(address) { // NAT64
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || netip.MustParsePrefix("2000::/3").Contains(address)) &&
		!slices.ContainsFunc(reserved, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// addressGuard is a transport that reaches only public addresses and one
// trusted host. It sees each redirect as a request of its own.
type addressGuard struct{ trusted string }

func (g addressGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := http.ProxyFromEnvironment(request)
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{}
	switch host := request.URL.Hostname(); {
	case g.trusted != "" && strings.EqualFold(host, g.trusted):
	case proxy == nil:
		// Checked at the socket, so a name that resolves differently the second time gains nothing.
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			if at, err := netip.ParseAddrPort(address); err != nil || !isPublic(at.Addr()) {
				return errPrivate
			}
			return nil
		}
	default:
		addresses, err := net.DefaultResolver.LookupNetIP(request.Context(), "ip", host)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !isPublic(address) }) {
			return nil, errPrivate
		}
	}
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), DialContext: dialer.DialContext, DisableKeepAlives: true, ForceAttemptHTTP2: true}
	return transport.RoundTrip(request)
}
