package discover

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/know/history"
)

const (
	mostLinks  = 30
	rowHeight  = 20
	labelWidth = 350
	arcWidth   = 110
)

// network is the coupling graph, as an arc diagram for each family of files: a row a file, so that paths can be read.
type network struct {
	Families  []family
	Shown, Of int // pairs
}

type family struct {
	Nodes  []node
	Links  []link
	Height float64
}

type node struct {
	Path, Label string
	Y           float64
}

type link struct {
	history.Pair
	From, To, Across, Down, Stroke float64
}

func newNetwork(pairs []history.Pair) network {
	n := network{Shown: min(len(pairs), mostLinks), Of: len(pairs)}
	for _, names := range families(pairs[:n.Shown]) {
		f := family{Height: rowHeight * float64(len(names))}
		row := func(name string) float64 { return rowHeight * (float64(slices.Index(names, name)) + 0.5) }
		f.Nodes = convert.All(names, func(name string) node { return node{name, fit(name, labelWidth-12), row(name)} })
		for _, pair := range pairs[:n.Shown] {
			if slices.Contains(names, pair.A) {
				from, to := min(row(pair.A), row(pair.B)), max(row(pair.A), row(pair.B))
				across := arcWidth * (to - from) / (to - from + 40)
				f.Links = append(f.Links, link{pair, from, to, across, (to - from) / 2, min(math.Sqrt(float64(pair.Shared))*0.7, 6)})
			}
		}
		n.Families = append(n.Families, f)
	}
	return n
}

// families groups the files that pairs join, the strongest pair's first.
func families(pairs []history.Pair) [][]string {
	var all [][]string
	placed := map[string]bool{}
	for _, first := range pairs {
		if placed[first.A] {
			continue
		}
		names := []string{first.A}
		for i := 0; i < len(names); i++ {
			placed[names[i]] = true
			for _, pair := range pairs {
				for _, ends := range [][2]string{{pair.A, pair.B}, {pair.B, pair.A}} {
					if ends[0] == names[i] && !slices.Contains(names, ends[1]) {
						names = append(names, ends[1])
					}
				}
			}
		}
		all = append(all, names)
	}
	return all
}
