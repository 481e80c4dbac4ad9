// Package relevance takes reports and a project's index and history. It gives each report a score and evidence,
// from the files, symbols and dependencies that it names and from how much more this project uses its words than
// others do.
package relevance

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Messages reads, oldest first, the commit messages that a project's vocabulary takes in. An empty head has none.
func Messages(ctx context.Context, repo *git.Repo, head string) ([]git.Message, error) {
	const newest = 3000
	if head == "" {
		return nil, nil
	}
	commits, err := repo.Messages(ctx, "", head, newest)
	return slices.DeleteFunc(commits, func(commit git.Message) bool { return commit.Merge }), err
}

// Corpus is what a report is weighed against.
type Corpus struct {
	View     *index.View
	History  *history.History
	Messages []git.Message // oldest first
	// Excluded marks files that must not vouch for a report, such as the one that it came from. It may be nil.
	Excluded func(path string) bool
}

// Report is a problem in a source's words.
type Report struct {
	Summary, Detail string
	Paths           []string // that the source gives as affected
}

// Score is how a report bears on the project.
type Score struct {
	Relevance float64
	Evidence  []findings.Evidence // the firmest first
	Signals   Signals
}

// Weigh scores each report against the project. Its time grows in step with the number of reports.
func Weigh(ctx context.Context, corpus Corpus, reports []Report) ([]Score, error) {
	if len(reports) == 0 {
		return nil, nil
	}
	files := slices.DeleteFunc(slices.Clone(corpus.View.Files()), func(file *index.File) bool {
		return strings.HasPrefix(file.Path, ".dossier/") || corpus.Excluded != nil && corpus.Excluded(file.Path)
	})
	texts := make([]wording, len(reports))
	snapshot.InParallel(len(reports), func(i int) { texts[i] = wordingOf(reports[i]) })
	vocabulary, names := newVocabulary(corpus, files, texts), newResolver(corpus.View, files)
	scores := make([]Score, len(reports))
	snapshot.InParallel(len(reports), func(i int) {
		if ctx.Err() != nil {
			return
		}
		named := names.resolve(reports[i])
		score := Score{Evidence: named.evidence, Signals: signalsOf(vocabulary, texts[i], named)}
		score.Relevance = max(score.Signals.probability(), named.floor())
		if match, ok := vocabulary.match(texts[i]); ok {
			score.Evidence = append(score.Evidence, match)
		}
		scores[i] = score
	})
	return scores, ctx.Err()
}

// wording is a report's words, those of its summary first.
type wording struct {
	words     []keywords.Word
	inSummary int
}

func wordingOf(report Report) wording {
	const mostWords = 80 // beyond them a report has said what it is about
	all := keywords.Of(report.Summary + "\n" + strings.Join(report.Paths, " ") + "\n" + report.Detail)
	return wording{all[:min(len(all), mostWords)], min(len(keywords.Of(report.Summary)), mostWords)}
}

// Signals is what is measured of a report, in the order of the weights.
type Signals [10]float64

// weights are a logistic regression's, fitted by bench/discover.
var weights = Signals{
	0.19, // always 1
	1.32, // the summary's words that speak for this project
	1.31, // and against it
	1.54, // the same for the detail
	0.68,
	2.54,  // names of files and definitions that few projects have
	1.83,  // of dependencies
	0.55,  // of files and definitions that many have
	0.35,  // names that are only mentioned
	-1.33, // names that are nowhere
}

// bias puts the gate where about 8% of other projects' commit subjects pass it.
const bias = 0.5

func (s Signals) probability() float64 {
	sum := bias
	for i, signal := range s {
		sum += weights[i] * signal
	}
	return 1 / (1 + math.Exp(-sum))
}

func signalsOf(v *vocabulary, text wording, named resolution) Signals {
	// A text's words are not independent evidence, so their sum is divided by the root of their number.
	scales := [2]float64{math.Sqrt(float64(text.inSummary)), math.Sqrt(float64(len(text.words) - text.inSummary + 4))}
	against := [2]float64{0.6 + 0.4*v.maturity(), 0.2 + 0.8*v.maturity()}
	s := Signals{0: 1}
	for i, word := range text.words {
		part := convert.Bit(i >= text.inSummary)
		lift := v.lift(word.Term) / scales[part]
		s[1+2*part] += max(lift, 0)
		s[2+2*part] += min(lift, 0) * against[part]
	}
	for i, count := range named.counts[firm:] {
		s[5+i] = math.Log1p(count)
	}
	return s
}
