package ingest

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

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
