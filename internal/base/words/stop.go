package words

import (
	"strings"
	"sync"
)

const (
	// grammar can be left out of a sentence without changing what it asks or demands.
	grammar = `a an and are as at be by can do does for from how i in into is it its of on or that the their this to use used uses using
		via we what when where which who why with`
	// common words can change that, as "never" and "before" do, but name no topic.
	common = `about above after again all almost also always am another any anything aren around because been before being below between
		both but cannot could couldn currently did didn doesn doing don down during each eg either else enough etc even ever every further
		get gets got had has hasn have having he her here his however ie if instead isn itself just let like ll longer may me might more
		most much must my need needs neither never no nor not now off often once one only onto other otherwise our out over own per please
		rather re really same see seem seems several shall she should shouldn since so some something sometimes still such than them then
		there these they those though through thus too under unless until up upon us ve very was wasn way well were whenever whether while
		whose will within without won would yet you your`
)

var (
	isGrammar = Set(grammar)
	isStop    = Set(grammar + " " + common)
)

// IsStop reports whether a word, in any case, says nothing of what a text is about.
func IsStop(word string) bool { return isStop(word) }

// IsGrammar is IsStop for a short query or a quoted rule, where "not" and "before" count.
func IsGrammar(word string) bool { return isGrammar(word) }

// Set returns a test for the words of a lower-case list, in any case. The list is read on first use.
func Set(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[strings.ToLower(word)] }
}
