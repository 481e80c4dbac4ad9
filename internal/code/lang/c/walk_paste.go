package c

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// paste is a name that a macro makes with "##" from one of its arguments.
type paste struct {
	prefix, suffix string
	position       int
}

// maxPastes bounds the names that one macro is followed to.
const maxPastes = 4

// notePastes finds those in the macro's body at the cursor.
func (w *walker) notePastes(macro string, params []facts.Param) {
	for i := w.at; i < w.limit && len(w.pastes[macro]) < maxPastes; i++ {
		if w.text(i+1) != pasteMark {
			continue
		}
		paste, arguments := paste{}, 0
		for ; ; i += 2 {
			switch position := slices.IndexFunc(params, func(p facts.Param) bool { return p.Name == w.text(i) }); {
			case position >= 0:
				paste.position = position
				arguments++
			case arguments == 0:
				paste.prefix += w.text(i)
			default:
				paste.suffix += w.text(i)
			}
			if w.text(i+1) != pasteMark {
				break
			}
		}
		if arguments == 1 && !slices.Contains(w.pastes[macro], paste) {
			w.pastes[macro] = append(w.pastes[macro], paste)
		}
	}
}

// pasted records the names that a macro of this file makes from the arguments that follow its name.
func (w *walker) pasted(macro int) {
	if len(w.pastes) == 0 || w.inMacro || w.text(macro+1) != "(" {
		return
	}
	for _, paste := range w.pastes[w.text(macro)] {
		w.within(w.content(macro+1), func() {
			for range paste.position {
				w.at = w.seek(w.at, ",", ",") + 1
			}
			if name := paste.prefix + w.text(w.at) + paste.suffix; w.kind(w.at) == tokenName && parse.IsIdentifier(name) {
				w.MayUse(name, w.line(w.at))
			}
		})
	}
}
