package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/dossier/dossier/internal/base/text"
)

const (
	// MaxPages bounds what is read of one PDF.
	MaxPages = 2000
	// PDFTimeout bounds the time for one PDF.
	PDFTimeout = 5 * time.Minute
	// pdfMemoryPages bounds the engine's memory to 1 GiB.
	pdfMemoryPages = 1 << 14
)

// pdfEngine is PDFium in a WebAssembly sandbox without files or network. It starts with the first PDF.
type pdfEngine struct {
	notify func(string)
	once   sync.Once
	pool   pdfium.Pool
	err    error
}

func (e *pdfEngine) start(ctx context.Context) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfMemoryPages).WithCloseOnContextDone(true)
	// Compiled code is run, so it is never kept where a checkout could supply it.
	if home, err := os.UserCacheDir(); err == nil {
		dir := filepath.Join(home, "dossier", "pdf")
		if _, err := os.Stat(dir); err != nil && e.notify != nil {
			e.notify("preparing the PDF reader, which takes some seconds the first time")
		}
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			if e.init(ctx, config.WithCompilationCache(cache)); e.err == nil {
				return
			}
			_ = os.RemoveAll(dir) // it may be damaged, and is made again next time
		}
	}
	e.init(ctx, config)
}

func (e *pdfEngine) init(ctx context.Context, config wazero.RuntimeConfig) {
	e.pool, e.err = webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 2, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
}

func (e *pdfEngine) close() {
	if e.pool != nil {
		_ = e.pool.Close() // all that it gave has been read
	}
}

func (e *pdfEngine) read(ctx context.Context, data []byte) (result, error) {
	found := result{adapter: "pdf"}
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return found, errors.New("is not a PDF, and may be an error page saved under that name; download it again")
	}
	if e.once.Do(func() { e.start(ctx) }); e.err != nil {
		return found, fmt.Errorf("the PDF reader did not start (%w); convert the file to text", e.err)
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return found, fmt.Errorf("the PDF reader did not start (%w); convert the file to text", err)
	}
	defer instance.Close()
	timer := time.AfterFunc(PDFTimeout, func() { _ = instance.Kill() })
	pages, count, err := pdfPages(instance, data)
	if !timer.Stop() {
		return found, fmt.Errorf("took more than %v to read; split it, or convert it to text", PDFTimeout)
	} else if err != nil {
		return found, err
	}
	if found.claims, _ = split("", pdfBlocks(pages)); len(found.claims) == 0 {
		return found, errors.New("has no running text, so it is probably scanned; run OCR on it first")
	} else if blank := count - len(pages); blank > 0 {
		found.note = "left out " + text.Count(blank, "page") + fmt.Sprintf(" without text, or beyond the first %d", MaxPages)
	}
	return found, nil
}

// pdfPages gives the pages that have text, and the number of all.
func pdfPages(engine pdfium.Pdfium, data []byte) (pages [][]pdfLine, count int, err error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, 0, errors.New("is encrypted; save a copy without the password")
	}
	broken := errors.New("is a broken or incomplete PDF; download or export it again")
	if err != nil {
		return nil, 0, broken
	}
	counted, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || counted.PageCount == 0 {
		return nil, 0, broken
	}
	for i := range min(counted.PageCount, MaxPages) {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}
		loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
		if err != nil {
			return nil, 0, broken
		}
		lines, err := textPage{engine, loaded.TextPage, i + 1}.lines()
		if _, closeErr := engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}); err != nil || closeErr != nil {
			return nil, 0, broken
		}
		if len(lines) > 0 {
			pages = append(pages, lines)
		}
	}
	return pages, counted.PageCount, nil
}

// textPage is one page's characters, in the order that they are drawn.
type textPage struct {
	engine pdfium.Pdfium
	ref    references.FPDF_TEXTPAGE
	number int
}

// lines gathers words into runs that share a baseline and have no wide gap.
func (p textPage) lines() ([]pdfLine, error) {
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.ref})
	if err != nil {
		return nil, err
	}
	var lines []pdfLine
	var units []uint16
	for i := 0; i <= count.Count; i++ {
		r := ' '
		if i < count.Count {
			char, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.ref, Index: i})
			if err != nil {
				return nil, err
			}
			r = rune(char.Unicode)
		}
		// PDFium marks a hyphen at a line's end, and puts no break after it.
		end, hyphen := i, r == 2 || r == 0xfffe
		if hyphen {
			units, end = append(units, softHyphen), i+1
		} else if !unicode.IsSpace(r) && !unicode.IsControl(r) {
			if utf16.IsSurrogate(r) || r <= math.MaxUint16 {
				units = append(units, uint16(r))
			} else {
				units = append(units, unicode.ReplacementChar)
			}
			continue
		}
		if len(units) > 0 {
			word, err := p.word(string(utf16.Decode(units)), end-len(units), end-1)
			if err != nil {
				return nil, err
			}
			lines, units = appendWord(lines, word), units[:0]
		}
	}
	return lines, nil
}

// word measures the characters from first to last.
func (p textPage) word(spelling string, first, last int) (pdfLine, error) {
	origin, err1 := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.ref, Index: first})
	box, err2 := p.engine.FPDFText_GetCharBox(&requests.FPDFText_GetCharBox{TextPage: p.ref, Index: last})
	size, err3 := p.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: p.ref, Index: first})
	matrix, err4 := p.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.ref, Index: first})
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return pdfLine{}, err
	}
	word := pdfLine{
		text: spelling, page: p.number, left: origin.X, right: box.Right, baseline: origin.Y,
		size:   size.FontSize * math.Hypot(float64(matrix.Matrix.C), float64(matrix.Matrix.D)),
		turned: math.Abs(float64(matrix.Matrix.B)) > math.Abs(float64(matrix.Matrix.A)),
	}
	// A font without a name is taken as regular.
	if font, err := p.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: p.ref, Index: first}); err == nil {
		word.bold = text.HasAny(strings.ToLower(font.FontName), "bold", "-medi", "black", "heavy", "demi", "cmbx", "sfbx", "libertinetb", "biolinumtb")
	}
	return word, nil
}
