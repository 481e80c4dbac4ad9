package check

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// checkNavigation warns of each knowledge file that no navigation page leads to.
func (c *checker) checkNavigation(pages []*knowledge.Document) {
	listed, homes := map[string]bool{}, map[string]string{}
	for _, page := range pages {
		if !knowledge.IsNavigation(page.Path) {
			continue
		}
		folder := path.Dir(page.Path)
		if path.Base(page.Path) == "navigation.md" {
			homes[folder] = page.Path
		}
		for _, m := range page.Mentions {
			if !strings.HasSuffix(m.Path, ".md") {
				continue
			}
			// A drawn tree gives only names, which stand for files below the page.
			for _, name := range c.code.Find(m.Path, page.Path) {
				listed[name] = listed[name] || m.Setting != mention.InCode || strings.HasPrefix(name, folder+"/")
			}
			if m.Setting == mention.InCode {
				listed[folder+"//"+m.Path] = true
			}
		}
	}
	for _, page := range pages {
		home, drawn := "", false
		for folder := path.Dir(page.Path); folder != path.Dir(c.Config.Knowledge); folder = path.Dir(folder) {
			if drawn = drawn || listed[folder+"//"+path.Base(page.Path)]; home == "" {
				home = homes[folder]
			}
		}
		if listed[page.Path] || drawn || knowledge.IsNavigation(page.Path) || !c.wanted(page.Path) || strings.EqualFold(path.Base(page.Path), "README.md") {
			continue
		}
		if home == "" {
			home = "a navigation.md in " + c.Config.Knowledge
		}
		c.report(document{Document: page}, Problem{Severity: Warning, Kind: unlisted, Line: 1, Subject: page.Path, Message: "no navigation page leads to it; add it to " + home})
	}
}
