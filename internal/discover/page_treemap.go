package discover

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	width         = 1040
	treemapHeight = 520
	mostTiles     = 80
	folderHeader  = 17
)

type box struct{ X, Y, W, H float64 }

type treemap struct {
	Folders []folder
	Tiles   []tile
	Of      int // files in all
}

type folder struct {
	box
	Label string
}

type tile struct {
	box
	Churn
	Label    string
	Heat     float64 // from 0 to 1
	Findings []string
}

// newTreemap shows the busiest files by folder: area for length, colour for churn.
func newTreemap(files []Churn, about map[string][]string) treemap {
	t := treemap{Of: len(files)}
	if len(files) == 0 || files[0].Activity == 0 {
		return t
	}
	size := func(file Churn) float64 { return float64(max(file.Lines, 20)) }
	byFolder, sizes := map[string][]Churn{}, map[string]float64{}
	for _, file := range files[:min(len(files), mostTiles)] {
		byFolder[path.Dir(file.Path)] = append(byFolder[path.Dir(file.Path)], file)
		sizes[path.Dir(file.Path)] += size(file)
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), strings.Compare(a, b)) })
	for i, outer := range squarify(names, func(name string) float64 { return sizes[name] }, box{0, 0, width, treemapHeight}) {
		f, members := folder{box: outer.inset(1.5)}, byFolder[names[i]]
		inner := f.box
		if f.H > 2.5*folderHeader {
			if f.Label = names[i] + "/"; fit(f.Label, f.W-6) != f.Label {
				f.Label = fitName(path.Base(names[i])+"/", f.W-6)
			}
			inner.Y, inner.H = inner.Y+folderHeader, inner.H-folderHeader
		}
		t.Folders = append(t.Folders, f)
		slices.SortStableFunc(members, func(a, b Churn) int { return b.Lines - a.Lines })
		for j, b := range squarify(members, size, inner) {
			placed := tile{box: b, Churn: members[j], Heat: math.Pow(members[j].Activity/files[0].Activity, 0.7), Findings: about[members[j].Path]}
			if b.H > folderHeader {
				placed.Label = fitName(path.Base(placed.Path), b.W-8)
			}
			t.Tiles = append(t.Tiles, placed)
		}
	}
	return t
}

func (b box) inset(by float64) box {
	by = min(by, b.W/4, b.H/4)
	return box{b.X + by, b.Y + by, b.W - 2*by, b.H - 2*by}
}

// squarify fills space with a box for each item, the largest first, in rows
// along its shorter side that grow while that makes their boxes more square.
func squarify[T any](items []T, size func(T) float64, space box) []box {
	left := 0.0
	for _, item := range items {
		left += size(item)
	}
	var boxes []box
	for len(items) > 0 {
		short, scale := min(space.W, space.H), space.W*space.H/left
		n, sum, best := 0, 0.0, math.Inf(1)
		for ; n < len(items); n++ {
			depth := (sum + size(items[n])) * scale / short
			worst := max(size(items[0])*scale/(depth*depth), depth*depth/(size(items[n])*scale))
			if worst > best {
				break
			}
			sum, best = sum+size(items[n]), worst
		}
		depth, at, wide := sum*scale/short, 0.0, space.W >= space.H
		for _, item := range items[:n] {
			length := short * size(item) / sum
			if wide {
				boxes = append(boxes, box{space.X, space.Y + at, depth, length})
			} else {
				boxes = append(boxes, box{space.X + at, space.Y, length, depth})
			}
			at += length
		}
		if wide {
			space.X, space.W = space.X+depth, space.W-depth
		} else {
			space.Y, space.H = space.Y+depth, space.H-depth
		}
		items, left = items[n:], left-sum
	}
	return boxes
}
