package evidence

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// opposites lists words that name the two halves of a pair. Each word on the left pairs with each on the right.
const opposites = `encode:decode encoder:decoder marshal:unmarshal serialize:deserialize serialise:deserialise pack:unpack
	encrypt:decrypt compress:decompress,uncompress escape:unescape quote:unquote wrap:unwrap sign:verify format,stringify,dump,dumps:parse,load,loads
	save,store,write,persist:load,read,restore export:import to:from send:receive,recv get:set,put
	open,init,setup,connect:close,cleanup,destroy,teardown,deinit,uninit,dispose,disconnect start,begin:stop,end,finish
	acquire,retain,reserve,take:release,give lock:unlock alloc,allocate,new,create:free,destroy,delete,dealloc,deallocate
	add,insert,append,push,enqueue:remove,delete,pop,dequeue register:unregister,deregister subscribe:unsubscribe attach:detach bind:unbind
	mount:unmount,umount install:uninstall enable:disable show:hide enter:exit,leave pause,suspend:resume
	increment,inc,incr:decrement,dec,decr up:down upgrade:downgrade freeze:thaw,unfreeze do,apply:undo,revert login:logout grant:revoke`

var oppositesOf = sync.OnceValue(func() map[string][]string {
	byWord := map[string][]string{}
	for pair := range strings.FieldsSeq(opposites) {
		left, right, _ := strings.Cut(pair, ":")
		for _, halves := range [][2]string{{left, right}, {right, left}} {
			for word := range strings.SplitSeq(halves[0], ",") {
				byWord[word] = append(byWord[word], strings.Split(halves[1], ",")...)
			}
		}
	}
	return byWord
})

// lifecycle has the words in the names of methods that must know of every field.
var lifecycle = words.Set(`init initialize initialise new copy clone dup deepcopy eq equal equals hash cmp compare
	close dispose destroy free drop del cleanup reset clear serialize marshal unmarshal getstate setstate`)

// offerCounterparts offers the code that must stay in step with what changed.
func offerCounterparts(in *Input, out *Offers) {
	traced, _ := in.Traced()
	for _, def := range traced {
		if def.Kind.Callable() && !def.File.Whole {
			offerOverrides(in, out, def)
			offerOtherHalf(in, out, def)
		}
	}
	for _, def := range in.NewMembers() {
		if def.Kind == facts.Field {
			offerLifecycle(in, out, def)
		}
	}
}

func offerOverrides(in *Input, out *Offers, def *impact.Definition) {
	const mostBases = 2
	offer := func(symbols []resolve.Symbol, strength float64, reason string) {
		for _, symbol := range symbols[:min(len(symbols), mostUsers)] {
			if symbol != def.Symbol && !in.New.IsTest(symbol.Path, in.New.Graph.Definition(symbol).Line) {
				out.tie(tie{kind: pack.Definition, clue: Overrides, strength: strength * def.File.Weight * rarity(len(symbols)), reason: reason}.on(in.New, symbol))
			}
		}
	}
	if def.Kind != facts.Method {
		return
	}
	offer(in.New.Graph.Implementations(def.Symbol), 1, "overrides "+def.Qualified())
	bases := in.New.Graph.Overridden(def.Symbol)
	for _, base := range bases[:min(len(bases), mostBases)] {
		out.tie(tie{kind: pack.Definition, clue: Overrides, strength: def.File.Weight, reason: "implemented by " + def.Qualified(), due: def.Urgency()}.on(in.New, base))
	}
	if len(bases) > 0 && !in.New.DefinedInOver(commonName, def.Name) {
		offer(in.New.Graph.Implementations(bases[0]), 0.7, "implements the same as "+def.Qualified())
	}
}

// offerOtherHalf looks for the same name with one word turned into its opposite, in the same type or, for a function, the same folder.
func offerOtherHalf(in *Input, out *Offers, def *impact.Definition) {
	parts := words.Parts(def.Name)
	isOpposite := func(other *facts.Definition) bool {
		turned, differing := words.Parts(other.Name), 0
		for i := range min(len(parts), len(turned)) {
			if parts[i] != turned[i] {
				differing += 2 - convert.Bit(slices.Contains(oppositesOf()[parts[i]], turned[i]))
			}
		}
		return len(turned) == len(parts) && differing == 1
	}
	if !slices.ContainsFunc(parts, func(word string) bool { return oppositesOf()[word] != nil }) {
		return
	}
	for symbol, other := range functionsNear(in.New, def) {
		if other.Owner == def.Owner && isOpposite(other) {
			out.tie(tie{kind: pack.Definition, clue: OtherHalf, strength: def.File.Weight, reason: "the other half of " + def.Qualified()}.on(in.New, symbol))
		}
	}
}

// offerLifecycle offers the constructor, copy, equality and clean-up of a type that gained a field.
func offerLifecycle(in *Input, out *Offers, field *impact.Definition) {
	owner := words.Parts(field.Owner)
	for symbol, other := range functionsNear(in.New, field) {
		parts := words.Parts(other.Name)
		// A function stands for a method where it has the type's name in its own, as in cart_free.
		belongs := other.Owner == field.Owner && len(parts) <= 2 || other.Owner == "" && len(parts) == len(owner)+1 && strings.Contains(strings.Join(parts, ""), strings.Join(owner, ""))
		if field.Owner != "" && (other.Kind == facts.Constructor && other.Owner == field.Owner || belongs && slices.ContainsFunc(parts, lifecycle)) {
			out.tie(tie{kind: pack.Definition, clue: OtherHalf, strength: 0.6 * field.File.Weight, reason: "must know of each field of " + field.Owner + ", which gains one"}.on(in.New, symbol))
		}
	}
}

// functionsNear gives those of a definition's file, and of the nearest few beside it that may add to its type.
func functionsNear(side *impact.Side, def *impact.Definition) iter.Seq2[resolve.Symbol, *facts.Definition] {
	const mostFiles = 8
	paths := []string{def.File.Path}
	for _, file := range side.Mentioning(cmp.Or(def.Owner, def.Name)) {
		if file.Path != def.File.Path && path.Dir(file.Path) == path.Dir(def.File.Path) && file.Language != nil && !classify.Test(file.Path) && len(paths) < mostFiles {
			paths = append(paths, file.Path)
		}
	}
	return func(yield func(resolve.Symbol, *facts.Definition) bool) {
		for _, path := range paths {
			parsed := side.Facts(path)
			for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
				if other := &parsed.Definitions[i]; other.Kind.Callable() && !yield(resolve.Symbol{Path: path, Index: i}, other) {
					return
				}
			}
		}
	}
}
