// Package convert takes a list or a truth value. It gives the same in another type, with no nil
// list, so that JSON has [] and never null; or the part of a list that is asked for.
package convert

import "slices"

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

// Filter gives the elements that are wanted, in a new list; nil if there are none.
func Filter[T any](list []T, wanted func(T) bool) []T {
	var kept []T
	for _, element := range list {
		if wanted(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// Count is the number of elements that [Filter] would give.
func Count[T any](list []T, wanted func(T) bool) (n int) {
	for _, element := range list {
		n += Bit(wanted(element))
	}
	return n
}

// Unique keeps the first of equal elements, in a new list; nil if there are none.
func Unique[T comparable](list []T) []T { return UniqueBy(list, func(element T) T { return element }) }

// UniqueBy is [Unique] for elements that are the same if their keys are.
func UniqueBy[T any, Key comparable](list []T, key func(T) Key) []T {
	seen := map[Key]bool{}
	return Filter(list, func(element T) bool {
		again := seen[key(element)]
		seen[key(element)] = true
		return !again
	})
}

// Shares reports whether the list has any of the wanted elements.
func Shares[T comparable](list []T, wanted ...T) bool {
	return slices.ContainsFunc(list, func(element T) bool { return slices.Contains(wanted, element) })
}
