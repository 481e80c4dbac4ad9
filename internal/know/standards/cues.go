package standards

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
)

// cue is what a phrase says of the sentence or heading that has it.
type cue uint16

const (
	absolute  cue = 1 << iota // "always", "never" and their kind
	forbids                   // the same, if it opens the sentence
	denies                    // the same, but it does not make a list below it absolute
	directive                 // it asks for something
	chore                     // a command to run, a step in git
	submitted                 // it speaks of a pull request, and may still ask something of the code
	social                    // it speaks of people, and may too
	checkable                 // what a reviewer can look for in a change
	occasion                  // a kind of change that owes something
	english

	// Of headings.
	process  // how to set up, submit or behave
	workshop // the same, unless the heading speaks of rules too
	craft    // how any code is written
	general  // rules, with no word on what for
	vague    // it names no subject
)

// phrases are parted by commas. Each has at most two words, and also stands for its plural.
var cuePhrases = map[cue]string{
	absolute: `always, never, must, mustn t, shall not, should not, shouldn t, under no, forbidden, prohibited, is banned, are banned, mandatory,
		not allowed, not permitted`,
	forbids: `do not, don t, don ts, dont`,
	denies:  `no`,
	directive: `should, shall, prefer, preferred, avoid, use, require, required, need, keep, ensure, make sure, add, put, follow, update,
		wrap, write, consider, enforced, return, only, every, instead of, rather than, has to, have to`,
	chore: `git push, git commit, git add, git clone, git config, git remote, git checkout, git reset, git worktree, git branch, gh,
		force push, force pushing, push to, push directly, commit directly, commit to, rebase, squash, your fork, fork the, your branch,
		new branch, main branch, feature branch, sign off, signed off, dco, cla, commit message, commit subject, conventional commit,
		before committing, before pushing, before submitting, before finishing, run tests, run all, run lint, tests pass, pass tests,
		npm install, pip install, pnpm install, brew install, npm run, npm ci, always run, co author, uncommitted, ask before, ask first`,
	submitted: `pull request, merge request, pr, each commit, every commit, one commit, keep commits`,
	social: `maintainer, reviewer, contributor, user asks, ask the, thank, welcome, slack, discord, irc, mailing list, conduct, harass,
		harassment, be kind, be polite, be respectful, be patient, an issue, the issue, same issue, bug report, issue number, issue tracker, security report, screenshot`,
	checkable: `test, tested, doc, documented, documentation, changelog, changeset, benchmark, compatible, compatibility,
		secret, password, credential`,
	occasion: `fix, fixes, fixed, fixing, bug, bugfix, feature, change, changing, changed, behavior, behaviour, new, functionality, require`,
	english:  `the, and, of, are, for, with, when, not, use, that, from, should, must`,

	process: `setup, set up, setting up, install, installation, installing, getting started, quick start, quickstart, prerequisite,
		onboarding, command, running, run, development workflow, development environment, dev environment,
		local development, pull request, merge request, pr, commit, committing, git, branch, branches, branching, pushing, merging,
		release, releasing, publishing, deploy, deploying, deployment, conduct, etiquette, license, licensing, legal, community,
		contact, help, issue, bug report, reporting, triage, triaging, troubleshooting, submitting,
		tone, communication, further reading, resource, acknowledgement, review process, ai policy, llm policy`,
	workshop: `build, building, contributing, contribution, checklist, tool, tooling`,
	craft: `style, styleguide, coding, naming, name convention, formatting, lint, linting, idiom, pattern, code quality, clean code,
		error, error handling, exception, logging, security, compatibility, comment, import, changelog, public api, type safety`,
	general: `rule, convention, standard, guideline, guidance, principle, practice, policy, general, important, critical, constraint,
		restriction, invariant, requirement, gotcha, pitfall, caveat, trap, bite, mistake, always, never, must, don t, don ts, avoid`,
	vague: `overview, introduction, about, summary, note, architecture, structure, layout, module, context, background, example,
		other, misc, miscellaneous, common, key, core, main, thing, project, repository, repo, codebase, development, developer,
		agent, ai, assistant, review, reviewing, design, section, part, tip, detail, additional, handling, quality`,
}

// Scripts without spaces, and other languages, get only the words that make a rule absolute.
const absoluteElsewhere = `niemals, nie, immer, jamais, toujours, nunca, siempre, sempre, никогда, всегда, 必 须, 禁 止, 不 要, 必 ず, 絶 対`

// reading is what the tables make of a text.
type reading struct {
	cues  cue
	names areaSet // the areas that it names beyond doubt
	hints areaSet // those too, and the ones that it would name if it were a heading
}

func (r reading) has(c cue) bool { return r.cues&c != 0 }

func (r reading) with(other reading) reading {
	return reading{r.cues | other.cues, r.names | other.names, r.hints | other.hints}
}

// phrase is one word, or two.
type phrase [2]string

var phrases = sync.OnceValue(func() map[phrase]reading {
	known := map[phrase]reading{}
	add := func(list string, r reading) {
		for written := range strings.SplitSeq(list, ",") {
			if first, second, _ := strings.Cut(strings.TrimSpace(written), " "); first != "" {
				plural := phrase{first + "s"}
				if second != "" {
					plural = phrase{first, second + "s"}
				}
				known[phrase{first, second}], known[plural] = known[phrase{first, second}].with(r), known[plural].with(r)
			}
		}
	}
	for c, list := range cuePhrases {
		add(list, reading{cues: c})
	}
	add(absoluteElsewhere, reading{cues: absolute})
	for i, a := range areas {
		add(a.names, reading{names: 1 << i, hints: 1 << i})
		add(a.hints, reading{hints: 1 << i})
	}
	return known
})

// describe reads the point's words.
func (pt *point) describe() {
	if pt.terms = termsOf(pt.text); pt.kind == markdown.Code {
		return
	}
	pt.reading, _ = read(splitWords(pt.text))
	// A point is about what it starts with.
	const ofProcess = chore | submitted | social
	if pt.has(ofProcess) || givesCommand(pt.text, pt.reading) {
		sentence := markdown.Sentences(pt.text)[0]
		first, _ := read(splitWords(sentence))
		if pt.cues &^= ofProcess &^ first.cues; givesCommand(sentence, first) {
			pt.cues |= chore
		}
	}
}

// givesCommand reports whether a text says what to type in a shell.
func givesCommand(content string, r reading) bool {
	content = strings.TrimLeft(content, "-*+.0123456789 ")
	return strings.HasPrefix(content, "Run ") ||
		quotesCommand(content) && (content[0] == '`' && !r.has(absolute) || hasPhrase(content, " run ", " running "))
}

var command = regexp.MustCompile("^`+[a-z./][\\w./-]* [^(){}=;]*$")

func quotesCommand(content string) bool {
	for code, isCode := range markdown.Spans(content) {
		if isCode && command.MatchString(code) {
			return true
		}
	}
	return false
}

func (pt *point) asks() bool { return pt.has(directive | absolute | forbids) }

// isProcess reports whether the point is on how to work and asks nothing of the code.
// A product may be about people too, so the caller says whether a word on them is enough.
func (pt *point) isProcess(orSocial bool) bool {
	return pt.has(chore) || !pt.has(checkable) && (pt.has(submitted) || orSocial && pt.has(social))
}

// symbolNames spells the languages whose names are not all letters.
var symbolNames = strings.NewReplacer("C++", "cpp", "C#", "csharp", ".NET", "dotnet")

func splitWords(s string) []string { return words.Split(symbolNames.Replace(s)) }

// read also gives the words that are part of no phrase in the tables.
func read(list []string) (r reading, unknown []string) {
	known, paired := phrases(), false
	for i, w := range list {
		alone, pair := known[phrase{w}], reading{}
		if i+1 < len(list) {
			pair = known[phrase{w, list[i+1]}]
		}
		r = r.with(alone).with(pair)
		titles := func(r reading) bool { return r.cues >= process || r.hints != 0 }
		if !paired && !titles(alone) && !titles(pair) {
			unknown = append(unknown, w)
		}
		paired = titles(pair)
	}
	return r, unknown
}
