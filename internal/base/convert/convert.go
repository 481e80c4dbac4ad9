// Package convert takes a list or a truth value. It gives the same in another
// type, with no nil list, so that JSON has [] and never null.
package convert

// All converts each element of a list.
func All[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// OrEmpty gives an empty list for nil.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Bit is 1 for true and 0 for false, to count or order by a condition.
func Bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
