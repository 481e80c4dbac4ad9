package graph

func init() { dialects["jvm"] = jvmDialect }

// jvmDialect serves Java and Kotlin, which can call each other.
func jvmDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout { return newNominalLayout(g) },
		prelude:   "standard.kt",
		list:      "List",
		index:     []string{"get"}, each: []string{"iterator", "next"}, call: []string{"invoke"},
		typed: true, implicitThis: true, overloads: true, nominal: true, functional: true,
	}
}
