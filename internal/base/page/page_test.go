package page

import (
	"strings"
	"testing"
)

func TestUsersTextStaysText(t *testing.T) {
	const markup = "<script>x()</script>\u202e"
	var out strings.Builder
	err := Page{
		Title: markup, Subtitle: markup, Style: ".own { top: 0 }",
		Body: `<p title="{{.}}">{{.}} {{spans (print "a ` + "`" + `" . "` + "` b `c" + `")}}</p>`, Data: markup,
	}.Write(&out)
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<script", "\u202e", "http://", "https://", "ZgotmplZ"} {
		if strings.Contains(out.String(), unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	for _, wanted := range []string{"a <code>&lt;script&gt;", "</code> b `c", ".own { top: 0 }", "prefers-color-scheme: dark"} {
		if !strings.Contains(out.String(), wanted) {
			t.Errorf("the page lacks %q", wanted)
		}
	}
}

func TestAFailedTemplateWritesNothing(t *testing.T) {
	var out strings.Builder
	if err := (Page{Body: "{{.Absent}}", Data: 1}).Write(&out); err == nil || out.Len() > 0 {
		t.Errorf("got the error %v and %d bytes", err, out.Len())
	}
}
