package java

import (
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Rules is how Java's names are looked up and its overloads chosen.
var Rules = &javalike.Rules{CallsOnlyMethods: true, Primitives: true, VarargsLast: true, AccessorUsers: accessorUsers}

// accessorUsers knows that Lombok writes accessors for fields, and that Kotlin sees a getter as a property.
func accessorUsers(member, owner resolve.Def) string {
	switch d := member.Get(); {
	case d.Kind == facts.Field && owner.Get().Is(facts.Open):
		return ".java"
	case d.Kind == facts.Method && len(d.Params) == 0 && strings.HasPrefix(d.Name, "get"):
		return ".kt"
	}
	return ""
}
