// Package claimgraph takes claims and the relations stated among them. It gives, without a model, which say the
// same, which say the opposite, and what is wrong with the relations.
package claimgraph

import (
	"cmp"
	"slices"
)

// Contradicts is the one kind of edge that has no direction.
const Contradicts = "contradicts"

// Edge is a relation between two nodes, by their places.
type Edge struct {
	From, To int
	Kind     string
	Inferred bool
}

// Faults is what is wrong with a graph.
type Faults struct {
	Contradictions []Edge
	Cycles         [][]int // claims that each wait for the others
	Orphans        []int   // claims that exist for another's sake, and that no relation joins to any
}

// Check finds the faults, each in the order of the nodes, which are given by their sources' words
// for their types. Any type but "" and "requirement" exists for the sake of another claim.
func Check(types []string, edges []Edge) Faults {
	var faults Faults
	next, joined := make([][]int, len(types)), make([]bool, len(types))
	for _, edge := range edges {
		switch {
		case edge.From == edge.To:
		case edge.Kind == Contradicts:
			edge.From, edge.To = min(edge.From, edge.To), max(edge.From, edge.To)
			faults.Contradictions = append(faults.Contradictions, edge)
		default:
			next[edge.From], joined[edge.From], joined[edge.To] = append(next[edge.From], edge.To), true, true
		}
	}
	slices.SortStableFunc(faults.Contradictions, func(a, b Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	faults.Contradictions = slices.CompactFunc(faults.Contradictions, func(a, b Edge) bool { return a.From == b.From && a.To == b.To })
	for i, kind := range types {
		if kind != "" && kind != "requirement" && !joined[i] {
			faults.Orphans = append(faults.Orphans, i)
		}
	}
	faults.Cycles = cycles(next)
	return faults
}

// cycles gives the strongly connected components of several nodes, by Tarjan's algorithm.
func cycles(next [][]int) [][]int {
	var found [][]int
	var stack []int
	done := len(next) + 1
	low := make([]int, len(next)) // 0 until a node is reached, and done once its component is complete
	var visit func(node int)
	visit = func(node int) {
		stack = append(stack, node)
		depth := len(stack)
		low[node] = depth
		for _, to := range next[node] {
			if low[to] == 0 {
				visit(to)
			}
			low[node] = min(low[node], low[to])
		}
		if low[node] < depth {
			return
		}
		members := stack[depth-1:]
		for _, member := range members {
			low[member] = done
		}
		if stack = stack[:depth-1]; len(members) > 1 {
			found = append(found, slices.Sorted(slices.Values(members)))
		}
	}
	for node := range next {
		if low[node] == 0 {
			visit(node)
		}
	}
	slices.SortFunc(found, func(a, b []int) int { return a[0] - b[0] })
	return found
}
