package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// manyExports is the number from which a table of a file's exports saves more than it costs.
const manyExports = 100

// exportTable has the indexes of a file's exports, by what could make each stand for a definition.
type exportTable struct {
	byDef   map[Def][]int
	byName  map[string][]int
	records []int
}

// ExportsFor lists, in order, the exports of a file that could stand for a definition which it knows by some names.
func (fs *Files) ExportsFor(f *File, d Def, names []string) []facts.Binding {
	if len(f.Exports) < manyExports {
		return f.Exports
	}
	if f.exports == nil {
		table := &exportTable{byDef: map[Def][]int{}, byName: map[string][]int{}}
		for i, export := range f.Exports {
			switch e := &f.Exprs[export.Value]; e.Op {
			case facts.OpRecord:
				table.records = append(table.records, i)
			case facts.OpDef:
				for _, exported := range fs.Eval.Named(f.At(export.Value)).Defs() {
					table.byDef[exported] = append(table.byDef[exported], i)
				}
			default:
				table.byName[e.Name] = append(table.byName[e.Name], i)
			}
		}
		f.exports = table
	}
	found := slices.Concat(f.exports.records, f.exports.byDef[d])
	for _, name := range names {
		found = append(found, f.exports.byName[name]...)
	}
	slices.Sort(found)
	return convert.All(slices.Compact(found), func(i int) facts.Binding { return f.Exports[i] })
}
