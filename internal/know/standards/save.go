package standards

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
)

const ownSessions = ".dossier/sessions"

// SessionPath is where the reviewers of a branch look for the document on a given day.
func SessionPath(root, branch string, date time.Time) string {
	sessions := ownSessions
	if info, err := os.Stat(filepath.Join(root, ".ocr")); err == nil && info.IsDir() {
		sessions = ".ocr/sessions"
	}
	return path.Join(sessions, date.Format(time.DateOnly)+"-"+strings.ReplaceAll(branch, "/", "-"), "discovered-standards.md")
}

// Save writes the document at name, unless the file there was made from the same sources and may be reused.
func Save(root, name, document string, mayReuse bool) (reused bool, err error) {
	stamp := fmt.Sprintf("<!-- dossier standards, format 1, sources %.12x -->\n", sha256.Sum256([]byte(document)))
	if saved, err := safefile.Read(root, name); err == nil && mayReuse && strings.Contains(string(saved), stamp) {
		return true, nil
	}
	if strings.HasPrefix(name, ownSessions+"/") {
		if err := safefile.Create(root, ownSessions+"/.gitignore", []byte("*\n")); err != nil && !errors.Is(err, fs.ErrExist) {
			return false, err
		}
	}
	return false, safefile.Write(root, name, []byte(document+"\n"+stamp))
}
