package history_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

type store struct {
	values map[string][]byte
	puts   int
}

func newStore() *store                 { return &store{values: map[string][]byte{}} }
func (s *store) Get(key string) []byte { return s.values[key] }
func (s *store) Put(key string, value []byte) {
	s.values[key] = value
	s.puts++
}

func load(t *testing.T, r *gittest.Repo, s history.Store, maxCommits int) *history.History {
	t.Helper()
	h, err := history.Load(t.Context(), r.Open(), s, r.Git("rev-parse", "HEAD"), history.Options{MaxCommits: maxCommits})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func read(r *gittest.Repo, path string) string {
	content, _ := os.ReadFile(r.Path(path))
	return string(content)
}

// grow adds a line to each file, in as many commits.
func grow(r *gittest.Repo, commits int, message string, paths ...string) {
	for range commits {
		for _, path := range paths {
			r.Write(path, read(r, path)+fmt.Sprintln(path, r.Now.Unix()))
		}
		r.Commit(message, nil)
	}
}

func scope(r *gittest.Repo) history.Scope {
	return history.Scope{Exists: func(path string) bool { return read(r, path) != "" }}
}

func couplingOptions(r *gittest.Repo) history.CouplingOptions {
	return history.CouplingOptions{Scope: scope(r), MinShared: 3, MinConfidence: 0.5, Joined: func(a, b string) bool { return a+b == "a.gob.go" }}
}

func hotspots(t *testing.T, r *gittest.Repo, h *history.History, s history.Scope) history.Hotspots {
	t.Helper()
	result, err := h.Hotspots(t.Context(), history.HotspotOptions{Scope: s, Lines: func(path string) int { return strings.Count(read(r, path), "\n") }})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantCommits(t *testing.T, h *history.History, path string, want int) {
	t.Helper()
	if got := len(h.Touching(path)); got != want {
		t.Errorf("%s has %d commits, want %d", path, got, want)
	}
}

func TestPartners(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	grow(r, 3, "old", "a.go", "old.go", "gone.go")
	r.Now = r.Now.AddDate(3, 0, 0)
	grow(r, 2, "new", "a.go", "new.go", "go.sum")
	grow(r, 1, "alone", "new.go")
	grow(r, 2, "chore(release): 1.2.0", "a.go", "version.go")
	r.Author = "dependabot[bot]"
	grow(r, 2, "update", "a.go", "bot.go")
	r.Author = "Test"
	sweep := []string{"a.go"}
	for n := range 40 {
		sweep = append(sweep, fmt.Sprint("sweep/", n))
	}
	grow(r, 1, "reformat", sweep...)
	r.Remove("gone.go")

	h := load(t, r, nil, 0)
	var got []string
	for _, p := range h.Partners("a.go", scope(r).Exists) {
		got = append(got, fmt.Sprintf("%s %d/%d of %d, %.2f", p.Path, p.Shared, p.Of, p.PartnerCommits, p.Confidence))
	}
	if want := []string{"new.go 2/5 of 3, 0.84", "old.go 3/5 of 3, 0.16", "go.sum 2/5 of 2, 0.84"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	commits := h.Touching("a.go")
	if len(commits) != 10 || commits[0].Age != 0 || commits[0].Weight > commits[1].Weight || commits[1].Weight > commits[5].Weight/5 {
		t.Errorf("commits are %v", commits)
	}
	if h.Activity("new.go") < 5*h.Activity("old.go") {
		t.Errorf("activity is %v and %v", h.Activity("new.go"), h.Activity("old.go"))
	}
	if short := load(t, r, nil, 3); short.Commits != 3 || short.Shallow || len(short.Touching("a.go")) != 3 {
		t.Errorf("with a limit of 3: %d commits, shallow %v", short.Commits, short.Shallow)
	}
}

func TestFollowsRenames(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	grow(r, 4, "edit", "first name", `日本"語`)
	r.Git("branch", "side")
	r.Git("mv", "first name", "./-second")
	r.Commit("move", nil)
	r.Git("mv", "./-second", "third")
	grow(r, 1, "move and edit", "third")
	r.Git("checkout", "--quiet", "side")
	grow(r, 1, "edit under the old name", "first name")
	r.Git("checkout", "--quiet", "main")
	r.Git("merge", "--quiet", "--strategy=ours", "--message=merge", "side")
	grow(r, 2, "reuse a name", "-second")

	h := load(t, r, nil, 0)
	wantCommits(t, h, "third", 7)
	wantCommits(t, h, "-second", 2)
	wantCommits(t, h, `日本"語`, 4)
	if top := hotspots(t, r, h, scope(r)).Files[0]; top != (history.Hotspot{Path: "third", Commits: 7, Added: 6, Lines: 5, Score: 1}) {
		t.Errorf("the first hotspot is %+v", top)
	}
}

func TestALargeMoveIsFollowedByName(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	var before, after []string
	for n := range 10 {
		before, after = append(before, fmt.Sprintf("lib/%d/index.js", n)), append(after, fmt.Sprintf("src/%d/index.js", n))
	}
	grow(r, 2, "edit", before...)
	r.Git("mv", "lib", "src")
	grow(r, 1, "move and edit", after...)
	wantCommits(t, load(t, r, nil, 0), "src/7/index.js", 3)
}

func TestCoupling(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	grow(r, 2, "edit", "a.go", "b.go")
	opts := couplingOptions(r)
	wantEmpty := func(opts history.CouplingOptions, want string) {
		t.Helper()
		if got := load(t, r, nil, 0).Coupling(opts); len(got.Pairs) > 0 || !strings.Contains(got.Empty, want) {
			t.Errorf("got %+v, want none for %q", got, want)
		}
	}
	wantEmpty(opts, "--min-shared 3; the best has 2")
	grow(r, 4, "edit", "a.go", "b.go")
	grow(r, 1, "edit", "a.go")
	grow(r, 2, "edit", "b.go")
	strict, hidden, recent := opts, opts, opts
	strict.MinConfidence, hidden.OnlyHidden, recent.Since = 0.9, true, r.Now.Add(-3*time.Minute)
	wantEmpty(strict, "--min-confidence 0.9; the best has 0.85")
	wantEmpty(hidden, "--hidden left out 1 pair")
	wantEmpty(recent, "--since")

	grow(r, 10, "update", "package.json", "package-lock.json")
	grow(r, 4, "edit", "src/c.py", "tests/test_c.py")
	grow(r, 3, "edit", "src/d.py", "schema.sql")
	wantPairs := func(opts history.CouplingOptions, want ...string) {
		t.Helper()
		var got []string
		for _, p := range load(t, r, nil, 0).Coupling(opts).Pairs {
			got = append(got, fmt.Sprint(p.A, " ", p.B, " ", p.Shared, p.CommitsA, p.CommitsB, p.Hidden))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantPairs(opts, "a.go b.go 6 7 8 false", "src/c.py tests/test_c.py 4 4 4 false", "schema.sql src/d.py 3 3 3 true", "package-lock.json package.json 10 10 10 true")
	opts.Path = "src"
	wantPairs(opts, "src/c.py tests/test_c.py 4 4 4 false", "src/d.py schema.sql 3 3 3 true")
}

func TestHotspotsCountLinesAsGitDoes(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	random := rand.New(rand.NewPCG(3, 4))
	var lines []string
	for n := range 400 {
		lines = append(lines, fmt.Sprintln("line", n))
	}
	for n := range 12 {
		at := random.IntN(len(lines))
		lines = slices.Replace(lines, at, min(len(lines), at+random.IntN(9)), fmt.Sprintln("new", n))
		r.Commit("edit", map[string]string{"a.go": strings.Join(lines, ""), "image": fmt.Sprint("\x00", n)})
	}
	var want history.Hotspot
	for line := range strings.Lines(r.Git("log", "--numstat", "--format=", "a.go")) {
		var added, deleted int
		if _, err := fmt.Sscan(line, &added, &deleted); err != nil {
			t.Fatal(err)
		}
		want.Added, want.Deleted = want.Added+added, want.Deleted+deleted
	}
	got := hotspots(t, r, load(t, r, nil, 0), scope(r))
	if a, image := got.Files[0], got.Files[1]; a.Added != want.Added || a.Deleted != want.Deleted || image.Added != 0 || got.Uncounted != 0 {
		t.Errorf("got %+v, want %d added and %d deleted", got, want.Added, want.Deleted)
	}
}

// wantWarmEqualsCold compares all that can be asked of a history, with the store and without.
func wantWarmEqualsCold(t *testing.T, r *gittest.Repo, s *store, maxCommits int) *history.History {
	t.Helper()
	answers := func(h *history.History) []any {
		all := []any{h.Shallow, h.Commits, h.Date, h.Coupling(couplingOptions(r)), hotspots(t, r, h, scope(r))}
		for path := range strings.FieldsSeq(r.Git("ls-files")) {
			all = append(all, h.Touching(path), h.Partners(path, scope(r).Exists))
		}
		return all
	}
	h := load(t, r, s, maxCommits)
	if warm, cold := answers(h), answers(load(t, r, nil, maxCommits)); !reflect.DeepEqual(warm, cold) {
		t.Fatalf("warm: %v\ncold: %v", warm, cold)
	}
	return h
}

func TestWarmEqualsCold(t *testing.T) {
	t.Parallel()
	r, s := gittest.New(t), newStore()
	random := rand.New(rand.NewPCG(5, 6))
	grow(r, 3, "start", "a", "b", "c", "d")
	r.Git("branch", "0")
	r.Git("branch", "1")
	for step := range 24 {
		paths := strings.Fields(r.Git("ls-files"))
		some := func() string { return paths[random.IntN(len(paths))] }
		r.Now = r.Now.Add(time.Duration(random.IntN(100)-20) * time.Hour) // clocks are sometimes wrong
		switch other := fmt.Sprint(random.IntN(2)); random.IntN(6) {
		case 0:
			r.Git("checkout", "--quiet", other)
		case 1:
			r.Git("merge", "--quiet", "--strategy=ours", "--message=merge", other)
		case 2:
			r.Git("mv", some(), fmt.Sprint("moved", step))
			r.Commit("move", nil)
		case 3:
			r.Git("reset", "--quiet", "--soft", "HEAD~")
			grow(r, 1, "rewritten", some())
		default:
			grow(r, 2, "edit", some(), some())
		}
		wantWarmEqualsCold(t, r, s, step%2*7)
	}
	for _, maxCommits := range []int{0, 7} {
		wantWarmEqualsCold(t, r, s, maxCommits)
		puts := s.puts
		if wantWarmEqualsCold(t, r, s, maxCommits); s.puts != puts {
			t.Error("a warm call wrote to the store")
		}
	}
	for _, value := range s.values {
		if strings.Contains(string(value), "rewritten") || strings.Contains(string(value), "example.com") {
			t.Error("the store holds a message or an address")
		}
		value[len(value)/2]++
	}
	wantWarmEqualsCold(t, r, s, 0)
}

func TestIncompleteClones(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	grow(origin, 4, "edit", "old", "other")
	origin.Git("mv", "old", "new")
	grow(origin, 3, "move and edit", "new")

	shallow, s := origin.Clone("--depth=1"), newStore()
	for commits, deepen := range []string{"--deepen=1", "--deepen=1", "--unshallow"} {
		if h := wantWarmEqualsCold(t, shallow, s, 0); !h.Shallow || h.Commits != commits {
			t.Errorf("shallow: %v, with %d commits", h.Shallow, h.Commits)
		}
		shallow.Git("fetch", "--quiet", deepen)
	}
	if h := wantWarmEqualsCold(t, shallow, s, 0); h.Shallow || h.Commits != 7 {
		t.Errorf("made whole: %v, with %d commits", h.Shallow, h.Commits)
	}

	blobless, s := origin.Clone("--filter=blob:none"), newStore()
	h := wantWarmEqualsCold(t, blobless, s, 0)
	wantCommits(t, h, "other", 4)
	if got := hotspots(t, blobless, h, scope(blobless)); got.Uncounted != 7 {
		t.Errorf("blobless: %+v", got)
	}
	blobless.Git("log", "--patch") // fetches the blobs
	wantCommits(t, wantWarmEqualsCold(t, blobless, s, 0), "new", 7)

	if h := wantWarmEqualsCold(t, origin.Clone("--filter=tree:0"), newStore(), 0); !h.Shallow {
		t.Error("a clone without trees does not say that its history is short")
	}
}

func TestNoBase(t *testing.T) {
	t.Parallel()
	h, err := history.Load(t.Context(), nil, nil, "", history.Options{})
	if err != nil || h.Commits != 0 || len(h.Partners("a", nil)) != 0 || h.Activity("a") != 0 {
		t.Errorf("got %+v, %v", h, err)
	}
}
