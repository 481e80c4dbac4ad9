package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
)

// partDiffShare is what a part's hunks may take of the budget, in hundredths.
const partDiffShare = 45

func (req ContextRequest) checkDivisible() error {
	if req.Task != "" {
		return usage.Errorf("--split divides a diff, and a task has none yet")
	}
	if len(req.Paths) > 0 || req.NoDiff {
		return usage.Errorf("--split divides a diff; drop it, or drop the paths and --no-diff")
	}
	return nil
}

// packIfItFits reports whether the part is now packed with all its hunks.
func (p *Part) packIfItFits(options pack.Options) bool {
	if pack.Overflows(p.Offers.Candidates, options.Budget) {
		return false
	}
	p.pack(title(p.Subject), options)
	return !p.Packed.DiffCut()
}

// A splitPlan says what goes in each part of a change.
type splitPlan struct {
	subject impact.Subject
	title   string
	groups  [][]change.File
	alerts  [][]alerts.Alert
	ignores [][]alerts.Ignore
}

// divide puts related files in one group, and every hunk and alert in exactly one.
func (pl *pipeline) divide(whole Part) splitPlan {
	costs := map[string][]int{}
	for _, c := range whole.Offers.Candidates {
		if c.Kind == pack.Diff {
			costs[c.Path] = append(costs[c.Path], pack.Cost(c, pl.options))
		}
	}
	room := pl.options.Budget * partDiffShare / 100
	groups := fill(cluster(whole.ChangedFiles(), pl.now.Graph, costs, room), costs, room)
	firstGroup := map[string]int{} // an alert about any other file goes in the first of all
	for i, group := range slices.Backward(groups) {
		for _, file := range group {
			firstGroup[file.Path] = i
		}
	}
	plan := splitPlan{whole.Subject, title(whole.Subject), groups, make([][]alerts.Alert, len(groups)), make([][]alerts.Ignore, len(groups))}
	for _, alert := range whole.Alerts {
		plan.alerts[firstGroup[alert.Path]] = append(plan.alerts[firstGroup[alert.Path]], alert)
	}
	for _, ignore := range whole.Ignores {
		plan.ignores[firstGroup[ignore.Path]] = append(plan.ignores[firstGroup[ignore.Path]], ignore)
	}
	return plan
}

// split makes the dossiers of the groups from one index up to another. Each is packed while the next is gathered.
func (pl *pipeline) split(ctx context.Context, plan splitPlan, from, to int) ([]Part, error) {
	options := pl.options
	options.WholeDiff = true
	parts := make([]Part, to-from)
	var packing sync.WaitGroup
	defer packing.Wait()
	for i := from; i < to; i++ {
		plan.subject.Part = plan.groups[i]
		part, err := pl.gather(ctx, plan.subject, false)
		if err != nil {
			return nil, err
		}
		part.Alerts, part.Ignores = plan.alerts[i], plan.ignores[i]
		packing.Wait()
		packing.Go(func() {
			part.pack(fmt.Sprintf("part %d of %d, %s", i+1, len(plan.groups), plan.title), options)
			// What was weighed is many times the size of what is shown.
			part.Leads, part.Offers = nil, part.Offers.WithoutEvidence()
			parts[i-from] = part
		})
	}
	return parts, nil
}

func sum(costs []int) (total int) {
	for _, cost := range costs {
		total += cost
	}
	return total
}

// cluster joins files, the closest first, for as long as a cluster fits in a
// part: a file and its test, then a file and what its changed lines use.
func cluster(files []change.File, g *graph.Graph, costs map[string][]int, room int) [][]change.File {
	leader, size := make([]int, len(files)), make([]int, len(files))
	position, bySubject := map[string]int{}, map[string][]int{}
	for i, file := range files {
		leader[i], size[i], position[file.Path] = i, sum(costs[file.Path]), i
		if !classify.Test(file.Path) {
			bySubject[classify.Stem(file.Path)] = append(bySubject[classify.Stem(file.Path)], i)
		}
	}
	find := func(i int) int {
		for leader[i] != i {
			i = leader[i]
		}
		return i
	}
	join := func(i, j int) {
		if a, b := min(find(i), find(j)), max(find(i), find(j)); a != b && size[a]+size[b] <= room {
			leader[b], size[a] = a, size[a]+size[b]
		}
	}
	for i, file := range files {
		subjects := bySubject[classify.Subject(file.Path)]
		for _, j := range subjects {
			if classify.Test(file.Path) && (len(subjects) == 1 || path.Dir(file.Path) == path.Dir(files[j].Path)) {
				join(i, j)
			}
		}
	}
	for i, file := range files {
		for _, hunk := range file.Hunks[:len(costs[file.Path])] {
			for _, use := range g.Uses(file.Path, facts.Span{Start: hunk.NewStart, End: hunk.NewStart + hunk.NewLines - 1}) {
				if j, changed := position[use.Target.Path]; changed && use.Certainty == resolve.Resolved {
					join(i, j)
				}
			}
		}
	}
	clusters := make([][]change.File, len(files))
	for i, file := range files {
		clusters[find(i)] = append(clusters[find(i)], file)
	}
	return slices.DeleteFunc(clusters, func(c []change.File) bool { return c == nil })
}

// fill deals clusters into parts in path order, which keeps folders together.
// Only a file too large for one part is divided.
func fill(clusters [][]change.File, costs map[string][]int, room int) [][]change.File {
	groups, used := [][]change.File{nil}, 0
	makeRoom := func(cost int) {
		if used > 0 && used+cost > room {
			groups, used = append(groups, nil), 0
		}
	}
	add := func(file change.File) { groups[len(groups)-1] = append(groups[len(groups)-1], file) }
	for _, files := range clusters {
		total := 0
		for _, file := range files {
			total += sum(costs[file.Path])
		}
		makeRoom(total)
		for _, file := range files {
			piece, first := file, 0
			for i, cost := range costs[file.Path] {
				if i > first && used+cost > room {
					piece.Hunks, first = file.Hunks[first:i], i
					add(piece)
				}
				makeRoom(cost)
				used += cost
			}
			piece.Hunks = file.Hunks[first:]
			add(piece)
		}
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b change.File) int { return cmp.Compare(a.Path, b.Path) })
	}
	return groups
}
