// Package ingest takes sources: findings files in YAML, JSON or CSV, Markdown, TechnicalVeil digests, web pages and
// PDFs, each with an adapter in one file. It gives their claims, and a report of how each was read.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// MaxSize bounds one source, in bytes.
	MaxSize = 64 << 20
	// maxSummary and maxDetail bound what is kept of one claim, in bytes.
	maxSummary = 200
	maxDetail  = 8000
	// readers is how many sources are read at once; a fetch mostly waits.
	readers = 8
)

// Claim is one problem, as one source states it. Its secrets are masked.
type Claim struct {
	Summary, Detail string
	Source          string
	Line, Page      int
	// InPassing marks a claim from a document that a scan came across, and that is not named like a report.
	InPassing bool

	// The rest is what the source states, if it does.
	StatedID  string
	Category  string
	URL       string
	Priority  float64 // above 0, up to 1
	Affects   string  // a package and a range of its versions
	Paths     []string
	Evidence  []string
	NodeType  string
	Relations []Relation
}

// Relation is a stated link to another claim, which is named by an id or its summary.
type Relation struct{ Kind, Target string }

// Text is all that the claim says.
func (c *Claim) Text() string {
	if strings.HasPrefix(c.Detail, strings.TrimSuffix(c.Summary, "…")) {
		return c.Detail
	}
	return strings.TrimSpace(c.Summary + "\n" + c.Detail)
}

// Status is what became of a source.
type Status string

// The statuses.
const (
	StatusRead    Status = "read"
	StatusFailed  Status = "failed"
	StatusSkipped Status = "skipped"
)

// Report is the outcome for one source.
type Report struct {
	Source  string
	Adapter string
	Status  Status
	Note    string // the cause of a failure or skip, or what was left out
	Claims  []Claim
	// Partial means that a problem may be open although the source, as it was read, does not state it.
	Partial bool
}

// Options say where sources are and what may be reached.
type Options struct {
	Root  string // the repository; absolute
	Dir   string // what relative names are taken from; absolute
	Fetch bool   // fetch the public URLs that files hold
	// Confined treats named sources as the repository's own: no file outside
	// it, and no URL unless Fetch is set and the address is public.
	Confined bool
	// PassOver marks files that a scan leaves out. It may be nil.
	PassOver func(path string) bool
	Notify   func(message string)
}

// Source is a file or URL that is about to be read.
type Source struct {
	name string // as reports give it
	load func(context.Context) (content, error)
	// incidental marks a file that a scan came across outside a folder of
	// findings. It may well be about something else.
	incidental bool
	inFolder   bool
}

// content is a source's bytes, with the extension that says how to read them.
type content struct {
	data []byte
	ext  string
	// charset is the Content-Type that a server gave.
	charset string
}

// result is what an adapter made of a source.
type result struct {
	adapter string
	claims  []Claim
	links   []string // URLs that stand in place of a claim
	note    string
	partial bool
}

// skipError is a reason to pass a source over.
type skipError struct{ error }

// errNoFindings means that a file is well formed, but is about something else.
var errNoFindings = errors.New("holds no findings; it needs a list of entries with a title or summary, at the top or under the key findings")

// Read reads the sources in parallel and reports on each, in their order.
func Read(ctx context.Context, sources []Source, options Options) []Report {
	r := &reader{Options: options, pdf: &pdfEngine{notify: options.Notify}}
	defer r.pdf.close()
	reports, links := r.readAll(ctx, sources)
	linked, _ := r.readAll(ctx, links) // what a fetched page links to is never followed
	return append(reports, linked...)
}

type reader struct {
	Options
	pdf *pdfEngine
}

func (r *reader) readAll(ctx context.Context, sources []Source) (reports []Report, linked []Source) {
	all, links := make([]Report, len(sources)), make([][]string, len(sources))
	var group errgroup.Group
	group.SetLimit(readers)
	for i, source := range sources {
		group.Go(func() error {
			all[i], links[i] = r.read(ctx, source)
			return nil
		})
	}
	_ = group.Wait() // failures are in the reports
	seen := map[string]bool{}
	for _, source := range sources {
		seen[source.name] = true
	}
	for i, report := range all {
		if report.Status != "" {
			reports = append(reports, report)
		}
		for _, link := range links[i] {
			if source := r.urlSource(link, false); !seen[source.name] {
				seen[source.name], linked = true, append(linked, source)
			}
		}
	}
	return reports, linked
}

// read gives a report without a status for a file that was never meant as a source.
func (r *reader) read(ctx context.Context, source Source) (Report, []string) {
	found, err := r.adapt(ctx, source)
	report := Report{Source: source.name, Adapter: found.adapter, Status: StatusRead, Note: found.note}
	report.Partial = found.partial || found.adapter == veilAdapter || isURL(source.name) // a digest or a page moves on
	_, skipped := errors.AsType[skipError](err)
	switch {
	case errors.Is(err, errNoFindings) && source.incidental:
		return Report{}, nil
	case skipped, errors.Is(err, errNoFindings) && source.inFolder:
		report.Status, report.Note = StatusSkipped, err.Error()
	case err != nil:
		report.Status, report.Note = StatusFailed, err.Error()
	}
	for _, claim := range found.claims {
		claim.Source = source.name
		report.Claims = append(report.Claims, claim.cleaned())
	}
	return report, found.links
}

// adapt routes a source to its adapter.
func (r *reader) adapt(ctx context.Context, source Source) (found result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			found, err = result{}, fmt.Errorf("could not be parsed (%v); save it in another format", fault)
		}
	}()
	c, err := source.load(ctx)
	if err != nil {
		return result{}, err
	}
	doubtful := false
	switch kindOf(c.ext) {
	case pdfKind:
		found, err = r.pdf.read(ctx, c.data)
	case pageKind:
		found, err = readPage(c)
	default:
		found, err = readText(source, c)
		doubtful = text.Doubtful(c.data)
	}
	if source.incidental && found.adapter != veilAdapter && kindOf(c.ext) != dataKind {
		found.keepProblems(source.name)
	}
	if doubtful {
		found.note = strings.TrimPrefix(found.note+"; "+text.NotUnicode, "; ")
	}
	return found, err
}

func readText(source Source, c content) (result, error) {
	decoded, ok := text.Decode(c.data)
	decoded = text.Pasted(decoded)
	switch kind := kindOf(c.ext); {
	case !ok:
		return result{}, errors.New("is not text; give YAML, JSON, CSV, Markdown, HTML, PDF or a URL")
	case kind == dataKind, kind == unknownKind && isJiraXML(decoded):
		found, err := readData(decoded, c.ext, source.incidental)
		if err != nil && source.incidental && !strings.Contains(strings.ToLower(decoded+source.name), "finding") {
			err = errNoFindings
		}
		return found, err
	case kind == shortcutKind:
		return readShortcut(decoded)
	case source.incidental && isWorkSummary(source.name, decoded):
		return result{}, skipError{errors.New("is an account of finished work, which dossier harvest reads")}
	}
	return readMarkdown(decoded), nil
}

type kind int

const (
	unknownKind kind = iota // read as text if it is named
	proseKind
	dataKind
	pageKind
	pdfKind
	shortcutKind
)

func extOf(name string) string { return strings.ToLower(path.Ext(name)) }

// kinds are by the names of formats.
var kinds = map[string]kind{
	"markdown": proseKind, "mdx": proseKind, "txt": proseKind, "rst": proseKind,
	"yaml": dataKind, "json": dataKind, "jsonl": dataKind,
	"html": pageKind, "pdf": pdfKind, "shortcut": shortcutKind,
}

func isTable(ext string) bool { return ext == ".csv" || ext == ".tsv" }

func kindOf(ext string) kind {
	if isTable(ext) {
		return dataKind
	}
	return kinds[classify.FormatOf(ext).Name]
}

// cleaned masks and bounds a claim, since it goes into files that are committed.
func (c Claim) cleaned() Claim {
	mask := func(s string, limit int) string {
		return text.Clip(secrets.Mask("", strings.TrimSpace(text.Pasted(s))), limit)
	}
	c.Detail = mask(c.Detail, maxDetail)
	if c.Summary == "" {
		c.Summary = firstSentence(c.Detail)
	} else if c.Summary = mask(text.Squeeze(c.Summary), maxDetail); c.Detail == "" && len(c.Summary) > maxSummary {
		c.Detail = c.Summary
	}
	c.Summary = clipWords(c.Summary, maxSummary)
	if c.Detail == c.Summary {
		c.Detail = ""
	}
	c.URL, c.Category = showURL(c.URL), slug(c.Category)
	for i, evidence := range c.Evidence {
		c.Evidence[i] = mask(text.Squeeze(evidence), 2*maxSummary)
	}
	return c
}
