package discover

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/dossier/dossier/internal/base/page"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/know/findings"
)

var (
	//go:embed page.html
	pageBody string
	//go:embed page.css
	pageStyle string
)

// The most entries that the page shows.
const (
	mostFindings = 500
	mostBelow    = 20
)

type pageData struct {
	*Result
	Findings []*findings.Finding
	Omitted  int
	Misses   []*findings.Finding
	Treemap  treemap
	Network  network
}

// WriteHTML writes one page that needs no other file and no script: the findings, a treemap
// of the hotspots and the coupling graph. The Discovery must come from a run.
func (d *Discovery) WriteHTML(out io.Writer) error {
	result := d.result
	if result == nil {
		return usage.Errorf("this Discovery does not come from Repo.Discover, so it has no page")
	}
	active := result.Active()
	v := pageData{Result: result, Findings: active[:min(len(active), mostFindings)], Misses: result.Below[:min(len(result.Below), mostBelow)]}
	v.Omitted = len(active) - len(v.Findings)
	about := map[string][]string{}
	for _, f := range v.Findings {
		for _, file := range f.Files() {
			about[file] = append(about[file], f.ID)
		}
	}
	v.Treemap, v.Network = newTreemap(result.Activity.Files, about), newNetwork(result.Activity.Pairs)
	date, _, _ := strings.Cut(result.Timestamp, "T")
	return page.Page{
		Title: "Findings in " + d.project, Subtitle: fmt.Sprintf("Problems with their evidence, as of %s. The gate is %g.", date, result.Threshold),
		Body: pageBody, Style: pageStyle, Data: v,
		Funcs: template.FuncMap{
			"px":     func(x float64) string { return fmt.Sprintf("%.1f", x) },
			"spaced": func(s string) string { return strings.ReplaceAll(s, "_", " ") },
			"isWeb":  func(url string) bool { return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") },
		},
	}.Write(out)
}

// A label's type is monospaced. With room for fewer than leastChars it is left out.
const charWidth, leastChars = 6.7, 5

// fit shortens a path to a width, from the left, since its end tells it apart.
func fit(path string, width float64) string {
	chars, room := []rune(path), int(width/charWidth)
	if len(chars) <= room {
		return path
	} else if room < leastChars {
		return ""
	}
	return "…" + string(chars[len(chars)-room+1:])
}

// fitName shortens a file's name from the right.
func fitName(name string, width float64) string {
	if short := []rune(fit(name, width)); len(short) > 0 && string(short) != name {
		return string([]rune(name)[:len(short)-1]) + "…"
	}
	return fit(name, width)
}
