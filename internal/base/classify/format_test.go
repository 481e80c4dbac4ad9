package classify

import (
	"strings"
	"testing"
)

func TestEachExtensionHasOneFormat(t *testing.T) {
	for _, format := range formats {
		for extension := range strings.FieldsSeq(format.common + " " + format.others) {
			if got := FormatOf("a.b/c" + strings.ToUpper(extension)); got.Name != format.Name {
				t.Errorf("%s is %q, want %q", extension, got.Name, format.Name)
			}
		}
	}
	if got := FormatOf("cart.go/Makefile"); got.Name != "" || got.Kind != Other {
		t.Errorf("a file without an extension is %+v", got)
	}
}

func TestHasCommonExtension(t *testing.T) {
	for word, want := range map[string]bool{"cart.py": true, "go.mod": true, "request.url": false, "c.JSON": false, "point.y": false, "cart": false} {
		if got := HasCommonExtension(word); got != want {
			t.Errorf("%s: got %t", word, got)
		}
	}
}
