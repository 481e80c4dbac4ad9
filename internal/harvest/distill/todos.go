package distill

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// The kinds of open item.
const (
	Bug   = "bug"
	Task  = "task"
	Check = "check" // a step in trying or shipping the work itself
)

// Todo is a fault or a task that a summary leaves open.
type Todo struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Kind   string `json:"kind,omitempty"`   // bug, task or check
	Detail string `json:"detail,omitempty"` // what stands under it
}

// findTodos lists unticked boxes, lines that say TODO, and what stands under headings such as Next steps and Known issues.
func (s *Summary) findTodos(n *node, source string, around cue) {
	if around.has(open) && !n.cues.has(noise) && !isRank(n.title) {
		// Each heading under "Known issues" is one.
		if !isFinished(n.title) && !rolesIn(n.blocks).has(remedy) {
			s.addTodo(Todo{Source: source, Line: n.from, Kind: Bug}, withoutNumber(markdown.Plain(n.title)), n.blocks)
		}
		return
	}
	if strings.EqualFold(markdown.Plain(n.title), "questions?") { // it says where to ask
		return
	}
	around |= n.cues & (todo | open | trial)
	if n.cues.has(todo) && strings.Contains(strings.ToLower(n.title), "checklist") {
		around |= trial
	}
	if said := loneSymptom(n.blocks); around.has(open) && said != "" {
		s.addTodo(Todo{Source: source, Line: n.from, Kind: Bug}, said, n.blocks)
	} else {
		s.findInBlocks(n.blocks, source, around)
	}
	for _, child := range n.children {
		s.findTodos(child, source, around)
	}
}

// loneSymptom gives the fault with which the blocks start, if they tell of no other. The rest is then its detail.
func loneSymptom(blocks []markdown.Block) string {
	isSymptom := func(b markdown.Block) bool { return rolesIn([]markdown.Block{b}) == symptom }
	if convert.Count(blocks, isSymptom) != 1 || !isSymptom(blocks[0]) || blocks[0].Kind != markdown.Paragraph || isFinished(blocks[0].Text) {
		return ""
	}
	_, said := cutLabel(blocks[0].Text)
	return said
}

func (s *Summary) findInBlocks(blocks []markdown.Block, source string, around cue) {
	var labelled cue
	for _, b := range blocks {
		label, rest := cutLabel(b.Text)
		role := roleOf(label) & (todo | open)
		if b.Kind == markdown.Paragraph {
			labelled = role
		}
		st, within := judge(b.Text, true), around|labelled|role
		const sentence = 6
		stated := b.Kind == markdown.Item || within.has(open) && st.words >= sentence && !endsInColon(b.Text)
		switch {
		case b.Text == "" || isFinished(b.Text) || within.has(open) && st.cues.has(boasts) && !st.cues.has(fails|denies) && !convert.Shares(words.Split(b.Text), "but", "not", "only", "except"):
		case role != 0 && rest == "":
			s.findInBlocks(b.Children, source, within)
		case within.has(todo|open) && stated, st.noise == skipTodo, role != 0:
			item := Todo{Source: source, Line: b.From, Kind: Task}
			if within.has(open) {
				item.Kind = Bug
			} else if within.has(trial) || st.cues.has(checks) {
				item.Kind = Check
			}
			s.addTodo(item, b.Text, b.Children)
		default:
			s.findInBlocks(b.Children, source, around&trial)
		}
	}
}

func (s *Summary) addTodo(item Todo, said string, under []markdown.Block) {
	const longest, longestDetail = 200, 2000
	plain := func(s string) string { return markdown.Plain(strings.TrimSpace(strings.TrimPrefix(s, "[ ]"))) }
	var detail []string
	if said = strings.TrimSuffix(plain(said), ":"); len(said) > longest {
		detail = append(detail, said)
	}
	markdown.Walk(under, func(b *markdown.Block) {
		if line := cmp.Or(plain(b.Text), strings.Join(b.Lines, "\n")); line != "" && !isFinished(b.Text) {
			detail = append(detail, line)
		}
	})
	item.Text, item.Detail = text.Clip(said, longest), text.Clip(strings.Join(detail, "\n"), longestDetail)
	if first, _, _ := strings.Cut(strings.ToLower(said), " "); strings.Trim(first, ".!") != "none" && said != "" {
		s.Todos = append(s.Todos, item)
	}
}

func isFinished(s string) bool {
	lower := strings.ToLower(s)
	return text.HasAnyPrefix(lower, "[x]", "~~") || strings.ContainsAny(s, "✅✔✓") || text.HasAny(lower, "(fixed)", "(resolved)", "(done)", "(résolu)")
}

// isRank knows a heading that only groups faults, such as "Minor".
func isRank(title string) bool {
	return text.HasAny(strings.ToLower(title), "priority", "minor", "major", "critical") && len(strings.Fields(title)) <= 3
}
