package related

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/review/impact"
)

// followLinks leads to the other ends of the names that no compiler checks.
func followLinks(in *Input, out *collector, files []*impact.File) {
	for _, join := range in.Joins() {
		paths := convert.Unique(convert.All(join.There, func(end links.End) string { return end.Path }))
		verb := map[bool]string{true: "defines", false: "uses"}[join.Here.Role == links.Uses]
		for _, path := range paths {
			out.lead(path, Joined, 1/math.Sqrt(float64(len(paths)))/float64(1+convert.Bit(join.How == impact.Beside)), verb+" the "+join.Here.Kind.Noun+" "+join.Here.Name)
		}
	}
	on, near, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, c := range slices.Backward(in.Crossings()) {
		for _, file := range c.Holders {
			near[file.Path], reasons[file.Path] = near[file.Path]+math.Sqrt(c.Nearness)/float64(c.Users), "also names "+c.Name
			if c.Nearness == 1 {
				on[file.Path] += 1 / float64(c.Users)
			}
		}
	}
	for path, score := range near {
		out.lead(path, SharedShapes, on[path]/(on[path]+0.5), reasons[path])
		near[path] = math.Sqrt(score)
	}
	out.leadRelative(near, NearShapes, func(path string) string { return reasons[path] })
	for _, file := range files {
		followGenerated(in, out, file)
	}
}

// followGenerated pairs a source with what is generated from it, which says so at its top or is named after it.
func followGenerated(in *Input, out *collector, file *impact.File) {
	const top = 30 // lines
	name, stem := path.Base(file.Path), classify.Stem(file.Path)
	if !links.IsSchema(file.Path) && in.New.Facts(file.Path) != nil {
		return
	}
	candidates := in.New.Links.Holders(stem)
	if links.IsSchema(file.Path) {
		candidates = in.New.Files()
	}
	for _, made := range convert.Filter(candidates, func(f *index.File) bool { return f.Generated || classify.Generated(f.Path) }) {
		isNamed := strings.HasPrefix(path.Base(made.Path), stem+".") || strings.HasPrefix(path.Base(made.Path), stem+"_pb")
		switch says := (isNamed || made.Mentions(stem)) && strings.Contains(in.New.Text(made.Path, facts.Span{Start: 1, End: top}), path.Base(path.Dir(file.Path))+"/"+name); {
		case says, isNamed && links.IsSchema(file.Path) && !strings.Contains(in.New.Text(made.Path, facts.Span{Start: 1, End: top}), "/"+name):
			out.lead(made.Path, MadeFrom, 1, "generated from "+file.Path+", and not changed with it")
		case links.IsSchema(file.Path) && path.Ext(name) != ".proto" && out.Leads[made.Path] != nil && out.Leads[made.Path].Values[NearShapes] > 0.7:
			out.lead(made.Path, MadeFrom, 0.7, "seems generated from "+file.Path+", and not changed with it")
		}
	}
}
