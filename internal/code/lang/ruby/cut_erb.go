package ruby

import (
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/code/parse"
)

// strictLocal is a name in the comment by which a Rails partial declares its locals.
var strictLocal = regexp.MustCompile(`[(,]\s*([a-z_]\w*):`)

// cutERB finds the code in the tags of a template.
func cutERB(e *parse.Embedded) {
	for at := e.Past(0, "<%"); at < len(e.Source); at = e.Past(at, "<%") {
		end := e.Until(at, "%>")
		switch tag := e.Source[at:end]; {
		case e.Has(at, "%"):
			continue // stands for "<%" itself
		case e.Has(at, "# locals:"):
			for _, local := range strictLocal.FindAllStringSubmatch(tag, -1) {
				e.Replace(at, at, local[1]+" = $_\n") // a value that is not known
			}
		case !e.Has(at, "#"):
			code := strings.TrimLeft(tag, "=-")
			from := end - len(code)
			e.Wrap("", from, from+len(strings.TrimRight(code, "=-")), "\n")
		}
		at = end
	}
}
