package claimgraph

import (
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

// phrases become one word before anything else is done.
var phrases = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for line := range strings.Lines(`timeout: time out, times out, timed out, timing out
		log: the log in, the logs in
		ignore: not respect, not respected, not honor, not honour, not honored, not honoured, no effect
		lose: not remembered, not preserved, not kept, not retained, not restored, not remember, not preserve, not keep, not retain, not restore
		stale: out of date
		regex: regular expression, regular expressions, regexp
		wrong order: out of order
		unavailable: is down, goes down, went down
		error: not work, not working, stop working, stops working
		null: null pointer, nil pointer, npe
		remain: left behind, not removed, not deleted, never removed, never deleted
		race: race condition
		external: third party
		disable: turned off, turn off, turning off, switched off
		login: log in, logs in, logging in, sign in, signs in, signing in, signin, signed in, logged in
		logout: log out, logs out, logging out, sign out, signs out, signing out, logged out, signed out
		signup: sign up, signs up, signing up
		timezone: time zone, time zones
		startup: start up, starts up, on start, at start
		shutdown: shut down, shuts down, shutting down
		rollback: roll back, rolled back, rolls back
		cleanup: clean up, cleans up, cleaned up
		filename: file name, file names
		hardcoded: hard coded
		plaintext: plain text, clear text, cleartext
		unicode: non ascii, utf 8
		cli: command line
		xss: cross site scripting
		csrf: cross site request forgery
		memory exhausted: out of memory, oom
		hang: infinite loop, endless loop, spins forever, loops forever, blocks forever, waits forever, never returns, never finishes, never completes, stops responding
		slow: too long to, takes forever, takes too long, takes ages, takes minutes, takes hours, a long time
		twice: two times, more than once, multiple times, a second time
		concurrent: same time, at once, in parallel
		leak: never closed, not closed, never closes, never released, not released, never releases, never freed, not freed, left open, without closing
		unbounded: without bound, without limit, no limit, no upper bound, no size limit, no maximum
		not: no longer, fails to, fail to, failed to, unable to, forgets to`) {
		word, list, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for phrase := range strings.SplitSeq(list, ", ") {
			pairs = append(pairs, " "+phrase+" ", " "+word+" ")
		}
	}
	return strings.NewReplacer(pairs...)
})

// symptoms are ways to go wrong, a line each. Two claims with different ones are different claims.
const symptoms = `crash panic segfault abort die dies exception throw thrown raise traceback explode
	hang deadlock freeze froze frozen stall stuck unresponsive
	slow sluggish latency lag slowdown slowness
	leak leaky
	race racy
	flaky intermittent sporadic flakiness
	duplicate twice double doubled
	wrong incorrect inaccurate erroneous miscalculate mistaken
	corrupt garble mangle scramble mojibake
	stale outdated obsolete
	lose lost loss drop discard disappear vanish strip wipe reset forget
	ignore disregard skip overlook bypass swallow`

// synonyms mean the same in a report, a line each.
const synonyms = `error fail failure break broken broke
	null nil none undefined
	empty blank
	config configuration settings
	folder directory dir
	large big huge oversize exceed
	last final
	load fetch retrieve
	temporary temp tmp
	delete remove removal deletion erase purge prune evict
	log logging logged
	documentation docs documented doc
	validate check verify verification sanitize
	concurrent parallel simultaneous concurrency
	password passphrase
	secret credential
	database db
	parameter argument param arg
	option flag attribute
	stop halt interrupt
	divide division
	function func method
	authentication auth authenticate
	authorization permission
	environment env
	variable var
	repository repo
	application app
	startup boot launch
	signup registration
	image picture photo
	email mail
	expire expiry expiration
	calculate compute
	save store persist
	show shown display render print
	send sent deliver arrive
	write written wrote
	overwrite overwritten overwrote clobber
	hold held
	build built
	find found
	draw drawn
	run ran
	begin began begun start
	catch caught
	child children
	convert conversion
	disable deactivate
	hardcoded hardwired
	unbounded unlimited limitless endless forever indefinitely infinite
	limit cap maximum max bound
	truncate cut clip
	order sort
	malformed invalid bad
	accept allow permit
	reject refuse deny denied
	whitespace space
	symlink symbolic
	test coverage
	unicode utf8 accented
	url uri
	id identifier
	expose reveal disclose
	honor honour respect obey
	many lots numerous thousands
	retry retries retried
	index indices indexes
	unavailable unreachable offline outage
	number numeric numerically numerical
	reuse reusable
	succeed success successful ok
	phone mobile
	dialog modal popup
	click tap press
	choose chosen select pick
	edit modify change
	notification notify
	old older legacy
	garbage gc
	dependency dependencies deps
	administrator admin
	translate localize i18n
	rebuild rebuilt regenerate recreate
	hide hidden invisible`

// opposites cannot both hold of one thing. A bar parts the two sides.
const opposites = `high large big many long much|low small few short little
	increase grow raise rise|decrease shrink lower reduce
	slow|fast quick
	enable on|disable off
	accept|reject
	include|exclude
	required mandatory|optional
	synchronous sync|asynchronous async
	safe secure|unsafe insecure
	early|late
	strict|lenient
	public|private
	add remain|delete
	honor|ignore
	preserve remember restore retain keep|lose
	close release free|leak
	work succeed|error
	correct right|wrong`

// alternatives are things of one kind, a line each: a claim about one is not about another.
const alternatives = `read write
	upload download
	import export
	encode decode
	encrypt decrypt
	serialize deserialize
	request response
	client server
	login logout signup
	startup shutdown
	input output
	stdin stdout stderr
	min limit
	first last
	before after
	leading trailing
	create update delete
	get post put patch head options
	send receive
	windows linux macos android ios
	chrome firefox safari
	json yaml xml csv toml pdf html
	mysql postgres sqlite redis
	ipv4 ipv6
	http https
	memory cpu disk
	header body cookie query
	width height
	size type name count format
	row column
	key value
	sql xss csrf
	null empty negative`

// vague words carry a sentence, and say nothing of what it is about.
const vague = `cause lead result happen occur trigger produce give given become come go goes went make made take taken get put end turn stay
	leave left appear seem try attempt run call handle handling contain include hold pass receive return provide supply offer let able possible due
	issue problem bug people currently actually completely entirely properly correctly silently simply just still easily randomly occasionally
	always every whole entire full way thing case time instead need want effect support use add fix please one several place hit few towards according extremely condition mention set grow
	report treat behind inside`

// excesses are symptoms of something that happens, so a claim that it does not is another claim.
const excesses = `duplicate slow flaky race leak corrupt`

// omissions say in one word that something does not happen.
const omissions = `ignore lose stale old wrong error hide remain keep stop accept unbounded hang`

// aspects turn a claim about some code into one about something else.
const aspects = `documentation test typo revert`

// negations deny what follows them; the second line's say so without "not".
const (
	negations = `not no never cannot nothing none nobody neither nor without`
	absences  = `lack missing absent`
)

type lexicon struct {
	canon        map[chunk.Term]chunk.Term
	aspect       map[chunk.Term]bool
	symptom      map[chunk.Term]bool
	vague        map[chunk.Term]bool
	absence      map[chunk.Term]bool
	excess       map[chunk.Term]bool
	omission     map[chunk.Term]bool
	negation     func(word string) bool
	sides, kinds map[chunk.Term][]int // the opposites' sides, where n faces n^1; the alternatives' lines
}

func termOf(word string) chunk.Term {
	terms := chunk.AppendTerms(nil, words.Stem(word)) // stemming twice brings "generated" and "generates" together
	if len(terms) == 0 {
		return chunk.Term(word[0])
	}
	return terms[len(terms)-1]
}

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		canon: map[chunk.Term]chunk.Term{}, symptom: map[chunk.Term]bool{}, vague: map[chunk.Term]bool{}, absence: map[chunk.Term]bool{},
		excess: map[chunk.Term]bool{}, aspect: map[chunk.Term]bool{}, omission: map[chunk.Term]bool{},
		negation: words.Set(negations), sides: map[chunk.Term][]int{}, kinds: map[chunk.Term][]int{},
	}
	for line := range strings.Lines(symptoms + "\n" + synonyms) {
		class := strings.Fields(line)
		for _, word := range class {
			l.canon[termOf(word)] = termOf(class[0])
		}
	}
	for list, set := range map[string]map[chunk.Term]bool{symptoms: l.symptom, vague: l.vague, absences: l.absence, excesses: l.excess, aspects: l.aspect, omissions: l.omission} {
		for word := range strings.FieldsSeq(list) {
			set[l.termOf(word)] = true
		}
	}
	for list, groups := range map[string]map[chunk.Term][]int{strings.ReplaceAll(opposites, "|", "\n"): l.sides, alternatives: l.kinds} {
		for n, line := range strings.Split(list, "\n") {
			for word := range strings.FieldsSeq(line) {
				groups[l.termOf(word)] = append(groups[l.termOf(word)], n)
			}
		}
	}
	return l
})

// termOf is the same for a word, its relatives and its synonyms.
func (l *lexicon) termOf(word string) chunk.Term {
	term := termOf(word)
	if canon, ok := l.canon[term]; ok {
		return canon
	}
	return term
}
