package discover

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/discover/admitted"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/relevance"
	"github.com/dossier/dossier/internal/know/findings"
)

// A score's weights. With the boost they add up to 1.
const (
	relevanceWeight = 0.6
	noveltyWeight   = 0.1
	impactWeight    = 0.2
	churnBoost      = 0.1
)

// inPassing is what is left of the relevance of words that name no definition, in a document that may be a manual.
const inPassing = 0.45

// mostInPassing ranks what such a document says below what the repository proves.
const mostInPassing = 0.75

// affectedInUse is the least relevance of a notice about a version that is in use.
const affectedInUse = 0.8

// mostEvidence bounds what one finding keeps.
const mostEvidence = 16

// weigh turns the sources read so far into scored candidates, and adds the code's own.
func (r *run) weigh(ctx context.Context, own []*candidate) ([]*candidate, error) {
	r.dropSpared()
	var claims []*ingest.Claim
	isSource := map[string]bool{}
	for _, source := range r.Result.Sources {
		isSource[source.Source] = true
		for i := range source.Claims {
			claims = append(claims, &source.Claims[i])
		}
	}
	all := merge(r.queue, claims)
	names := indexByName(all)
	names.mergeStated(all)
	met := func() []*candidate {
		return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.claims == nil || c.mergedInto != nil })
	}
	excluded := func(path string) bool {
		return isSource[path] && !isCode(r.View, path) || strings.HasPrefix(path, sourceFolder+"/") && !isCode(r.View, path) ||
			r.Data.Root == r.Options.Root && strings.HasPrefix(path, r.Data.Name+"/")
	}
	if err := r.relate(ctx, met(), excluded); err != nil {
		return nil, err
	}
	if r.Model != nil {
		r.judge(ctx, met(), excluded)
	}
	r.Graph = names.check(all)
	candidates := append(met(), own...)
	for _, c := range candidates {
		if c.stored == nil || c.wanted() || c.grew() {
			r.total(c)
		}
	}
	return candidates, ctx.Err()
}

// relate gives each candidate its evidence, and the parts of its score that come from its claims.
func (r *run) relate(ctx context.Context, candidates []*candidate, excluded func(string) bool) error {
	// Nothing changes for a finding that waits or has shipped, unless a source says more about it.
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
		return c.stored != nil && c.stored.Status != findings.Rejected && c.stored.Status != findings.Gone && !c.grew() && !slices.ContainsFunc(c.claims, func(claim *ingest.Claim) bool { return claim.Evidence != nil })
	})
	var reports []relevance.Report
	for _, c := range candidates {
		for _, claim := range c.claims {
			reports = append(reports, relevance.Report{Summary: claim.Summary, Detail: claim.Detail, Paths: claim.Paths})
		}
	}
	scores, err := relevance.Weigh(ctx, relevance.Corpus{View: r.View, History: r.History, Messages: r.messages, Excluded: excluded}, reports)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		var evidence []findings.Evidence
		sources := len(convert.UniqueBy(c.Sources, func(m findings.Mention) string { return m.Source }))
		for i, claim := range c.claims {
			if claim.InPassing && !slices.ContainsFunc(scores[i].Evidence, func(e findings.Evidence) bool {
				return e.Kind == findings.Symbol && mention.Compound(e.Name) && strings.Contains(claim.Text(), e.Name)
			}) {
				scores[i].Relevance *= inPassing
			}
			if hit, _ := r.checkVersions(claim); hit != nil {
				scores[i].Relevance = max(scores[i].Relevance, affectedInUse)
				scores[i].Evidence = joinEvidence(scores[i].Evidence, []findings.Evidence{{
					Kind: findings.Dependency, Path: hit.File, Name: hit.Name, Text: "has " + hit.Name + " " + hit.Version,
				}})
			}
			c.Parts.Relevance, c.Parts.Impact = max(c.Parts.Relevance, scores[i].Relevance), max(c.Parts.Impact, impactOf(claim, sources))
			c.Category = cmp.Or(c.Category, claim.Category)
			evidence = joinEvidence(evidence, scores[i].Evidence)
			for _, stated := range claim.Evidence {
				evidence = joinEvidence(evidence, []findings.Evidence{{Kind: findings.Stated, Text: stated}})
			}
		}
		c.Evidence, scores = joinEvidence(evidence, c.Evidence), scores[len(c.claims):]
		if c.Category = cmp.Or(c.Category, problemKindOf(c.Summary).category); c.stored == nil {
			c.Parts.Novelty = 1 - c.likeness*c.likeness // a few shared words cost next to nothing
		}
	}
	return nil
}

// joinEvidence adds to a list what it lacks. One piece that rests on shared words is enough, and comes last.
func joinEvidence(list, more []findings.Evidence) []findings.Evidence {
	list = append([]findings.Evidence{}, list...)
	for _, e := range more {
		if len(list) < mostEvidence && !slices.ContainsFunc(list, func(known findings.Evidence) bool {
			return known.Kind == e.Kind && (e.Kind == findings.Text || known.Path == e.Path && (e.Name != "" && known.Name == e.Name || known.Text == e.Text))
		}) {
			list = append(list, e)
		}
	}
	if i := slices.IndexFunc(list, func(e findings.Evidence) bool { return e.Kind == findings.Text }); i >= 0 {
		weakest := list[i]
		list = append(slices.Delete(list, i, i+1), weakest)
	}
	return list
}

// total adds the boost and the nudge, and sums the parts as they are shown.
func (r *run) total(c *candidate) {
	// Shared words alone place a finding only when there is little doubt that it is about this code.
	const leastForWords = 0.7
	f, p := c.Finding, &c.Parts
	p.Churn, p.Experience = 0, r.experience.Nudge(f)
	if (p.Relevance >= leastForWords || slices.ContainsFunc(f.Evidence, findings.IsFirm) && p.Relevance >= RetryThreshold) &&
		slices.ContainsFunc(f.Files(), r.Activity.isHot) && (!isOwn(f) || !admitted.Has(f.Category)) { // or a doubtful note in a busy file would outrank a proven flaw
		p.Churn = churnBoost
	}
	if c.isInPassing() { // its words say that it is about this code, and not that anything is to be done
		p.Relevance, p.Impact, p.Churn = min(p.Relevance, mostInPassing), min(p.Impact, 0.55), 0
	}
	for _, part := range []*float64{&p.Relevance, &p.Novelty, &p.Impact, &p.Experience} {
		*part = rounded(*part)
	}
	f.Score = rounded(min(max(relevanceWeight*p.Relevance+noveltyWeight*p.Novelty+impactWeight*p.Impact+p.Churn+p.Experience, 0), 1))
}

func rounded(x float64) float64 { return math.Round(x*1000)/1000 + 0 } // adding 0 turns -0 into 0

// problemKind is a category, its impact, and the starts of the words that give it away.
type problemKind struct {
	category string
	impact   float64
	signs    string // with commas between them
}

var problemKinds = []problemKind{
	{"documentation", 0.2, "typo ,typos ,spelling,readme,docstring"},
	{"security", 0.9, "vulnerab,cve ,ghsa ,sql inject,command inject,header inject,xss ,csrf ,ssrf ,traversal,insecure,exploit,denial of service,redos ,privilege,security"},
	{"reliability", 0.75, "crash,panic,segfault,deadlock,hang ,hangs ,data loss,corrupt,race ,races ,leak,overflow,out of memory"},
	{"performance", 0.55, "slow,latency,quadratic,bottleneck,performance,allocations"},
	{"correctness", 0.55, "wrong,incorrect,fail,broke,breaks ,regress,bug ,ignore,drops ,loses ,twice,throws,raises"},
	{"documentation", 0.3, "docs ,documentation,undocumented"},
	{"testing", 0.4, "flaky,untested,tests ,coverage"},
	{"dependency", 0.4, "deprecat,outdated,upgrad,end of life"},
}

func problemKindOf(s string) problemKind {
	said := " " + strings.Join(words.Split(s), " ") + " "
	for _, h := range problemKinds {
		if slices.ContainsFunc(strings.Split(h.signs, ","), func(sign string) bool { return strings.Contains(said, " "+sign) }) {
			return h
		}
	}
	return problemKind{category: findings.Uncategorized, impact: 0.4}
}

// impactOf is the priority that the source states, or else what its words suggest. Each further source adds to it.
func impactOf(claim *ingest.Claim, sources int) float64 {
	const eachSource, mostSources = 0.1, 3
	impact := claim.Priority
	if impact == 0 {
		h := problemKindOf(claim.Category + " " + claim.Summary)
		if impact = h.impact; h.signs == "" { // a word far down says less
			impact = (impact + problemKindOf(claim.Detail).impact) / 2
		}
	}
	return min(impact+eachSource*float64(min(sources, mostSources)-1), 1)
}
