// Package check takes the knowledge folder, the rule files and the code that they speak of. It gives an error
// for what is surely wrong, such as a link to nothing, and at most a warning for what may be an example or
// someone else's name.
package check

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// The severities.
const (
	Error   = "error"
	Warning = "warning"
)

// The kinds of problem.
const (
	missingPath    = "missing_path"
	missingSymbol  = "missing_symbol"
	missingCommand = "missing_command"
	brokenLink     = "broken_link"
	emptyGlob      = "empty_glob"
	unlisted       = "not_in_navigation"
	oversize       = "oversize"
)

// document is a text to check.
type document struct {
	*knowledge.Document
	isKnowledge bool
	host        []string // the lines of the YAML file that holds it, if one does
}

type checker struct {
	*project.Checkout
	Report
	Head    string // empty before the first commit
	View    *index.View
	History *history.History
	Config  *config.Config
	Rules   *standards.Set
	Only    []string // files and folders; none means all

	code    *knowledge.Code
	past    *knowledge.Past
	pending []pendingProblem
	unknown []unknownName
	tasks   map[*runner]*tasks
}

// Run holds the knowledge folder and the rule files against the working tree.
func Run(ctx context.Context, checkout *project.Checkout, req Request) (*Report, error) {
	p, view, err := checkout.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	c := &checker{Checkout: checkout, View: view, code: knowledge.NewCode(view), Only: make([]string, len(req.Paths))}
	for i, name := range req.Paths {
		if c.Only[i], err = p.Locate(name); err != nil {
			return nil, err
		}
	}
	if c.Rules, err = p.Standards(ctx); err != nil {
		return nil, err
	}
	p.Notify(c.Rules.Warnings()...)
	if c.History, err = p.RecentHistory(ctx); err != nil {
		return nil, err
	}
	if c.History.Shallow {
		p.Notify(`the clone is shallow, so older renames and removals are not known; "git fetch --unshallow" brings them`)
	}
	c.Config, _ = p.Config() // both have been read by now
	c.Head, _ = p.Base(ctx)
	return c.run(ctx)
}

func (c *checker) run(ctx context.Context) (_ *Report, err error) {
	if c.past, err = knowledge.LoadPast(ctx, c.code, c.Git, c.History, c.Head); err != nil {
		return nil, err
	}
	pages, skipped := knowledge.Load(c.View.Snapshot(), c.Config.Knowledge, c.Config.Excludes, func(string) bool { return true })
	c.Skipped = append(skipped, c.Rules.Skipped()...)
	c.checkNavigation(pages)
	for _, page := range pages {
		c.checkDocument(document{Document: page, isKnowledge: true})
	}
	for _, rule := range c.Rules.Rules() {
		if !knowledge.IsFile(rule.Path, c.Config.Knowledge) && !classify.Fixture(rule.Path) {
			c.checkRule(rule)
		}
	}
	c.settlePaths(ctx)
	c.settleNames(ctx)
	slices.SortStableFunc(c.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Subject, b.Subject))
	})
	c.Problems = slices.CompactFunc(c.Problems, func(a, b Problem) bool { return a.Path == b.Path && a.Line == b.Line && a.Subject == b.Subject })
	slices.Sort(c.Checked)
	c.Checked = slices.Compact(c.Checked)
	for i, p := range c.Problems {
		c.Errors += convert.Bit(p.Severity == Error)
		c.Problems[i].Subject, c.Problems[i].Message = secrets.Mask(p.Path, p.Subject), secrets.Mask(p.Path, p.Message)
	}
	return &Report{project.Schema, convert.OrEmpty(c.Problems), c.Errors, len(c.Problems) - c.Errors, convert.OrEmpty(c.Checked), convert.OrEmpty(c.Skipped)}, ctx.Err()
}

func (c *checker) wanted(name string) bool {
	return len(c.Only) == 0 || slices.ContainsFunc(c.Only, func(only string) bool { return only == "." || only == name || strings.HasPrefix(name, only+"/") })
}

// report numbers a line of a YAML value by where the file has its subject.
func (c *checker) report(d document, p Problem) {
	if p.Path = d.Path; d.host != nil {
		p.Line = lineOf(d.host, p.Subject)
	}
	c.Problems = append(c.Problems, p)
}

// lineOf finds a text outside comments, or gives the first line.
func lineOf(lines []string, s string) int {
	return 1 + max(0, slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, s) && !strings.HasPrefix(strings.TrimSpace(line), "#")
	}))
}

func (c *checker) checkRule(rule standards.Rule) {
	if !c.wanted(rule.Path) {
		return
	}
	d := document{Document: knowledge.Read(rule.Path, rule.Text)}
	if rule.Inline {
		content, _ := c.View.Snapshot().Text(rule.Path) // it was just read
		d.host = text.Lines(content)
	}
	for _, pattern := range rule.Idle {
		p := Problem{Severity: Warning, Kind: emptyGlob, Line: lineOf(d.Lines, pattern), Subject: pattern, Message: pattern + " matches no file"}
		if len(rule.Idle) == rule.Globs && !isTemplate(rule.Path) {
			p.Severity, p.Message = Error, p.Message+", so the rule never applies"
		}
		// Beside others that match, a bare *.ext only looks ahead.
		if p.Severity == Error || strings.Contains(strings.TrimPrefix(pattern, "**/"), "/") {
			c.report(d, p)
		}
	}
	if size := utf8.RuneCountInString(rule.Text); rule.Limit > 0 && size > rule.Limit {
		c.report(d, Problem{Severity: Warning, Kind: oversize, Line: 1, Message: fmt.Sprintf("it has %d characters, and %s reads only %d; split it", size, rule.Tool, rule.Limit)})
	}
	c.checkDocument(d)
}

func (c *checker) checkDocument(d document) {
	if !c.wanted(d.Path) {
		return
	}
	c.Checked = append(c.Checked, d.Path)
	if d.isKnowledge && len(d.Lines) >= knowledge.MaxLines {
		c.report(d, Problem{Severity: Warning, Kind: oversize, Line: 1, Message: fmt.Sprintf("it has %d lines; split it to stay under %d", len(d.Lines), knowledge.MaxLines)})
	}
	c.checkCommands(d)
	for _, m := range d.Mentions {
		switch {
		case m.Name != "":
			c.checkName(d, m)
		case m.Setting != mention.InCode:
			c.checkPath(d, m)
		}
	}
}

// Request says which knowledge and rule files to check. The zero value means all.
type Request struct {
	Paths []string // files or folders
}

// Report is what knowledge and rule files say that the code does not bear out.
type Report struct {
	Schema   int             `json:"schema"`
	Problems []Problem       `json:"problems"` // by path and line
	Errors   int             `json:"errors"`
	Warnings int             `json:"warnings"`
	Checked  []string        `json:"checked"`
	Skipped  []snapshot.Skip `json:"skipped"`
}

// Problem is one thing to mend.
type Problem struct {
	Severity string `json:"severity"` // "error" or "warning"
	// Kind is missing_path, missing_symbol, missing_command, broken_link, empty_glob, not_in_navigation or oversize.
	Kind        string `json:"kind"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Subject     string `json:"subject"`     // the path, name or glob, as written
	Replacement string `json:"replacement"` // what it is called now, if that is known
	Message     string `json:"message"`
}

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
			home, drawn = cmp.Or(home, homes[folder]), drawn || listed[folder+"//"+path.Base(page.Path)]
		}
		if listed[page.Path] || drawn || knowledge.IsNavigation(page.Path) || !c.wanted(page.Path) || strings.EqualFold(path.Base(page.Path), "README.md") {
			continue
		}
		home = cmp.Or(home, "a navigation.md in "+c.Config.Knowledge)
		c.report(document{Document: page}, Problem{Severity: Warning, Kind: unlisted, Line: 1, Subject: page.Path, Message: "no navigation page leads to it; add it to " + home})
	}
}
