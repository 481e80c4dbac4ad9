package main

import (
	"fmt"
	"maps"
	"slices"
)

func (b *benchmark) print() {
	printSeeded := func(name string, group []outcome) {
		fmt.Printf("%-20s alerted %-20s quoted %s\n", name,
			share(group, func(o outcome) bool { return o.alerted }),
			share(group, func(o outcome) bool { return o.quoted }))
	}
	printGroups(b.seeded, func(o outcome) string { return o.Kind }, printSeeded)
	printGroups(b.seeded, func(o outcome) string { return o.repository }, printSeeded)
	printGroups(b.seeded, direction, printSeeded)
	printSeeded("all", b.seeded)
	if b.commits <= 0 {
		return
	}
	printReplayed := func(name string, group []replayed) {
		fmt.Printf("%-20s commits with %s %s\n", name, brokenLink, share(group, func(r replayed) bool { return r.alerted }))
	}
	fmt.Println()
	printGroups(b.replayed, func(r replayed) string { return r.repository }, printReplayed)
	printReplayed("all", b.replayed)
}

func direction(o outcome) string {
	if o.Typo {
		return "use names nothing"
	}
	return "other end left"
}

func printGroups[T any](all []T, key func(T) string, row func(name string, group []T)) {
	groups := map[string][]T{}
	for _, one := range all {
		groups[key(one)] = append(groups[key(one)], one)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		row(name, groups[name])
	}
	fmt.Println()
}

func share[T any](all []T, holds func(T) bool) string {
	held := 0
	for _, one := range all {
		if holds(one) {
			held++
		}
	}
	return fmt.Sprintf("%.3f (%d of %d)", float64(held)/float64(max(len(all), 1)), held, len(all))
}
