package index

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/skim"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const testNames = 40

func randomFile(random *rand.Rand) string {
	name := func() string { return fmt.Sprint("name", random.IntN(testNames)) }
	return fmt.Sprintf("package a\n\nfunc %s(a, b int) int {\n\tif a > %s(b) {\n\t\treturn a + 1\n\t}\n%s\treturn b * 2\n}\n",
		name(), name(), strings.Repeat("\t"+name()+"()\n", random.IntN(20)))
}

func randomFiles(random *rand.Rand, count int) map[string]string {
	files := map[string]string{"blob.dat": "\x00", "empty.txt": "", "notes.md": "name1 name2"}
	for i := range count {
		files[fmt.Sprintf("p%d/f%d.go", i%7, i)] = randomFile(random)
	}
	return files
}

func openCatalogued(t *testing.T, store *cache.Cache, files map[string]string) *View {
	t.Helper()
	view, err := Open(t.Context(), store, snapshot.FromMap(files), Options{leastStored: 12})
	if err != nil {
		t.Fatal(err)
	}
	return view
}

// answers is all that a view says by way of a catalog, if it has one.
func answers(v *View) string {
	var out strings.Builder
	var terms []chunk.Term
	for i := range testNames + 1 {
		name := fmt.Sprint("name", i)
		terms = chunk.AppendTerms(terms, name)
		fmt.Fprintln(&out, paths(v.Defining(name)), paths(v.Mentioning(name)))
		for _, file := range v.Files() {
			fmt.Fprint(&out, file.Mentions(name))
		}
	}
	for _, file := range v.Files() {
		fmt.Fprintln(&out, file.Path, file.Lines, file.Length())
	}
	some := v.Files()[len(v.Files())/3:]
	counts := v.Counts(some, chunk.NewTermSet(terms))
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(a.File, b.File) })
	fmt.Fprintln(&out, counts, v.Skipped())
	return out.String()
}

func TestACatalogChangesNoAnswer(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	files, catalogs, withStrays := randomFiles(random, 100), map[string]bool{}, 0
	for step := range 20 {
		before, store := maps.Clone(files), cache.Open(dir)
		names := slices.Sorted(maps.Keys(files))
		pick := func() string { return names[random.IntN(len(names))] }
		files[pick()], files[fmt.Sprintf("p%d/copy.go", step)] = randomFile(random), files[pick()]
		delete(files, pick())

		view := openCatalogued(t, store, files)
		older, err := view.At(t.Context(), snapshot.FromMap(before))
		if err != nil || answers(view) != answers(open(t, "", files)) || answers(older) != answers(open(t, "", before)) {
			t.Fatalf("step %d: the answers differ: %v", step, err)
		}
		for _, c := range view.catalogs {
			if catalogs[c.id] = true; c.id == "" {
				withStrays++
			}
		}
		store.Close()
	}
	if len(catalogs) < 3 || len(catalogs) > 7 || withStrays < 10 {
		t.Errorf("%d catalogs were written, and %d views had files outside theirs", len(catalogs), withStrays)
	}
}

func TestProjectsThatShareACacheKeepTheirCatalogs(t *testing.T) {
	random, store := rand.New(rand.NewPCG(1, 2)), cache.Open("")
	one, other := randomFiles(random, 50), randomFiles(random, 50)
	first := openCatalogued(t, store, one)
	openCatalogued(t, store, other)
	one["p0/f0.go"] = "package edited"
	if again := openCatalogued(t, store, one); again.catalogs[0].id != first.catalogs[0].id || again.catalogs[0].serves != first.catalogs[0].serves-1 {
		t.Error("the first project's catalog was not used")
	}
}

func TestALostPartOfACatalogIsMadeUpFor(t *testing.T) {
	files := randomFiles(rand.New(rand.NewPCG(1, 2)), 20)
	want := answers(open(t, "", files))
	for _, lost := range []int{0, 1 + int(skim.Defined), 1 + int(skim.Mentioned), 1 + int(skim.Terms)} { // the manifest, and the one page of each list
		store := cache.Open("")
		first := openCatalogued(t, store, files)
		keys := slices.Collect(first.catalogs[0].keys)[lost:][:1]
		for _, key := range append(keys, recordKey(summaryRecord, first.Files()[5])) {
			store.Put(key, nil)
		}
		if answers(openCatalogued(t, store, files)) != want {
			t.Errorf("without %s the answers differ", keys[0])
		}
		if openCatalogued(t, store, files); store.Get(keys[0]) == nil {
			t.Errorf("%s was not written again", keys[0])
		}
	}
}

// FuzzRecords replaces each record in turn by one with a good checksum, as a forged cache has.
func FuzzRecords(f *testing.F) {
	files := randomFiles(rand.New(rand.NewPCG(1, 2)), 2)
	f.Add(uint16(0), uint16(0), []byte{0xff})
	for record := range uint16(20) {
		f.Add(record, record%8, []byte{0xff, 0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, record, at uint16, patch []byte) {
		store := cache.Open("")
		first := openCatalogued(t, store, files)
		keys := slices.Collect(first.keys(first.Files()))
		key := keys[int(record)%len(keys)]
		value := slices.Clone(store.Get(key))
		if from := int(at) % (len(value) + 1); len(patch) == 0 {
			value = value[:from]
		} else {
			value = slices.Concat(value[:from], patch, value[min(from+len(patch), len(value)):])
		}
		store.Put(key, value)
		for _, least := range []int{1, 100} {
			view, err := Open(t.Context(), store, snapshot.FromMap(files), Options{leastStored: least})
			if err != nil {
				t.Fatal(err)
			}
			answers(view)
			for i, table := range view.Chunks(view.Files()) {
				view.Facts(view.Files()[i].Path)
				for _, postings := range table.All {
					for posting := range postings.All {
						table.At(table.Whole(posting.Chunk).Span.End)
					}
				}
			}
		}
	})
}
