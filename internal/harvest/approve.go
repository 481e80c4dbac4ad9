package harvest

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const approvalHint = "give letters such as 'A C', a range such as A-F, a kind, a file, all, 'all but C' or none"

// approved gives the chosen items in the plan's order.
func (c Choice) approved(plan *Plan) ([]Item, error) {
	if !slices.Contains(Cleanups, c.Cleanup) {
		return nil, usage.Errorf("unknown clean-up %q; choose archive, delete or keep", c.Cleanup)
	}
	words := approvalWords(c.Approve, plan)
	isBut := func(word string) bool { return word == "but" || word == "except" }
	if len(words) == 0 || slices.Contains(words, "none") && len(words) > 1 || isBut(words[0]) || isBut(words[len(words)-1]) {
		return nil, usage.Errorf("%q approves nothing clearly; %s", c.Approve, approvalHint)
	}
	chosen, adding := make([]bool, len(plan.Items)), true
	for _, word := range words {
		if isBut(word) {
			adding = false
			continue
		}
		means := plan.selector(word)
		if means == nil {
			return nil, usage.Errorf("there is no item %s; %s", text.Clip(strings.ToUpper(word), 40), approvalHint)
		}
		for i := range plan.Items {
			if means(i) {
				chosen[i] = adding
			}
		}
	}
	var items []Item
	for i, item := range plan.Items {
		if chosen[i] {
			items = append(items, item)
		}
	}
	return items, nil
}

// approvalWords splits an approval in lower case, but not within the path of a summary.
func approvalWords(approval string, plan *Plan) []string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,'"`, r) }
	var words []string
	for rest := strings.ToLower(strings.ReplaceAll(approval, `\`, "/")); ; {
		if rest = strings.TrimLeftFunc(rest, separates); rest == "" {
			return words
		}
		end := strings.IndexFunc(rest+" ", separates)
		for _, file := range plan.Files {
			if name := strings.ToLower(file.Path); strings.HasPrefix(rest, name) {
				end = max(end, len(name))
			}
		}
		words, rest = append(words, rest[:end]), rest[end:]
	}
}

// selector gives a test, by an item's place, for what a word of an approval means; nil if it means nothing.
// Only its own letter takes an item that is skipped, but for "unlikely", which takes those that were only ranked too low.
func (p *Plan) selector(word string) func(int) bool {
	place := func(id string) int {
		return slices.IndexFunc(p.Items, func(item Item) bool { return strings.EqualFold(item.ID, id) })
	}
	covered, named := map[string]bool{}, map[string]bool{}
	for _, file := range p.Files {
		covered[file.Path] = file.covered()
		if name, written := strings.ToLower(file.Path), path.Clean(word); name == written || path.Base(name) == written || strings.Contains(word, "/") && under(name, written) {
			named[file.Path] = true
		}
	}
	onOffer := func(wanted func(i int, item Item) bool) func(int) bool {
		return func(i int) bool { return p.Items[i].Skip == "" && wanted(i, p.Items[i]) }
	}
	first, last, _ := strings.Cut(word, "-")
	kind := strings.TrimSuffix(word, "s")
	switch at, from, to := place(word), place(first), place(last); {
	case word == "none":
		return func(int) bool { return false }
	case word == "all":
		return onOffer(func(_ int, item Item) bool { return covered[item.Source] })
	case word == "unlikely":
		return func(i int) bool { return covered[p.Items[i].Source] && strings.HasPrefix(p.Items[i].Skip, unlikely) }
	case at >= 0:
		return func(i int) bool { return i == at }
	case slices.Contains(knowledge.Kinds, knowledge.Kind(kind)):
		return onOffer(func(_ int, item Item) bool { return covered[item.Source] && item.Kind == kind })
	case from >= 0 && to >= from:
		return onOffer(func(i int, _ Item) bool { return from <= i && i <= to })
	case len(named) > 0:
		return onOffer(func(_ int, item Item) bool {
			return convert.Count(item.origins(), func(o Origin) bool { return named[o.Source] }) > 0
		})
	}
	return nil
}
