// Package browsertest takes an HTML page, and opens it in headless Chromium. It gives a test what the browser made
// of it.
package browsertest

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Check fails the test unless the page shows in light and in dark, and holds
// no element that runs or loads anything. It returns the document as Chromium parsed it.
func Check(t *testing.T, html string) (dom string) {
	t.Helper()
	dir := t.TempDir()
	page, shot := filepath.Join(dir, "page.html"), filepath.Join(dir, "page.png")
	if err := os.WriteFile(page, []byte(html), 0o600); err != nil {
		t.Fatal(err)
	}
	for scheme, name := range []string{"dark", "light"} { // as Blink numbers them
		dom = open(t, page, "--dump-dom", "--screenshot="+shot, fmt.Sprintf("--blink-settings=preferredColorScheme=%d", scheme))
		light, dark := shades(t, shot)
		if light == 0 || dark == 0 || dark > light != (name == "dark") {
			t.Errorf("in %s, the page has %d light and %d dark pixels", name, light, dark)
		}
	}
	for _, element := range []string{"<script", "<img", "<iframe", "<link", "<form"} {
		if strings.Contains(dom, element) {
			t.Errorf("the page holds %s>", element)
		}
	}
	return dom
}

func open(t *testing.T, page string, flags ...string) string {
	t.Helper()
	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "chromium", append(flags, (&url.URL{Scheme: "file", Path: page}).String())...)
	command.Stderr = &stderr
	dom, err := command.Output()
	if err != nil {
		t.Fatalf("chromium: %v\n%s", err, &stderr)
	}
	return string(dom)
}

func shades(t *testing.T, screenshot string) (light, dark int) {
	t.Helper()
	raw, err := os.ReadFile(screenshot)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y > 127 {
				light++
			} else {
				dark++
			}
		}
	}
	return light, dark
}
