package resolve

import (
	"iter"
	"slices"
)

// Memo remembers an answer for each key. The zero value is ready to use.
type Memo[K comparable, V any] map[K]V

// Get computes the answer for a key, unless it is known.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	answer, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = Memo[K, V]{}
		}
		answer = compute()
		(*m)[key] = answer
	}
	return answer
}

// Filter keeps the items that pass. It does not change the list, and may return it.
func Filter[S ~[]T, T any](list S, keep func(T) bool) S {
	if drop := func(item T) bool { return !keep(item) }; slices.ContainsFunc(list, drop) {
		return slices.DeleteFunc(slices.Clone(list), drop)
	}
	return list
}

// Prefer keeps the items that pass, or all if none does.
func Prefer[S ~[]T, T any](list S, keep func(T) bool) S {
	if slices.ContainsFunc(list, keep) {
		return Filter(list, keep)
	}
	return list
}

// Any reports whether an item passes the test. It asks for no item after that one.
func Any[T any](items iter.Seq[T], test func(T) bool) bool {
	for item := range items {
		if test(item) {
			return true
		}
	}
	return false
}

// Gather joins the alternatives that each item gives.
func Gather[T any](list []T, give func(T) Values) (all Values) {
	for _, item := range list {
		all = all.With(give(item))
	}
	return all
}
