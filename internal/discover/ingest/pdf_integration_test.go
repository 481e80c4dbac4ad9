//go:build integration

package ingest

import (
	"fmt"
	"strings"
	"testing"
)

// pdfOf writes a PDF of one page. Its engine takes seconds to compile, hence the build tag.
func pdfOf(drawing, trailer string) string {
	out, offsets := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /R 5 0 R /B 6 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(drawing), drawing),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>",
	} {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(out))
		out += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 7\n0000000000 65535 f \n%strailer\n<< /Size 7 /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", out, offsets, trailer, len(out))
}

func TestPDFs(t *testing.T) {
	var drawing string
	for i, line := range []string{
		"/B Carts lose their items overnight", "/B Tax is added twice over",
		"/R When a session ends, the cart is", "/R Both the cart and the invoice add",
		"/R emptied although nobody asked for", "/R it, so that every customer pays",
		"/R that, which costs sales every day.", "/R more than the price on the page.",
	} {
		drawing += fmt.Sprintf("BT %s 10 Tf %d %d Td (%s) Tj ET\n", line[:2], 50+i%2*260, 700-i/2*12, line[3:])
	}
	key := "<" + strings.Repeat("ab", 32) + ">"
	options := folderWith(t, map[string]string{
		"columns.pdf": pdfOf(drawing, ""),
		"cut.pdf":     pdfOf(drawing, "")[:60],
		"locked.pdf":  pdfOf(drawing, "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O "+key+" /U "+key+" >>"),
		"scan.pdf":    pdfOf("50 50 400 600 re f", ""),
	})
	reports := Read(t.Context(), Named([]string{"."}, options), options)
	claims := reports[0].Claims
	if summaries(claims) != "Carts lose their items overnight | Tax is added twice over" ||
		claims[1].Detail != "Both the cart and the invoice add it, so that every customer pays more than the price on the page." {
		t.Errorf("got %+v", reports[0])
	}
	for i, want := range []string{"broken", "encrypted", "scanned"} {
		if report := reports[i+1]; report.Status != StatusFailed || !strings.Contains(report.Note, want) {
			t.Errorf("want %q, got %+v", want, report)
		}
	}
}
