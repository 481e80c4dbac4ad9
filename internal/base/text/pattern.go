package text

import (
	"regexp"
	"sync"
)

// Pattern compiles an expression on first use. Most runs need few of them, and start-up should pay for none.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
