package highlight

// A pair is what starts and ends a comment or string. With no end, it runs to the end of the line.
type pair struct {
	start, end    string
	class         Class
	long, escapes bool // it may span lines; a backslash protects the next byte
}

type syntax struct {
	languages string // their names in package classify
	pairs     []pair // tried in order
	keywords  string
}

var (
	slashes  = pair{start: "//", class: Comment}
	hash     = pair{start: "#", class: Comment}
	block    = pair{start: "/*", end: "*/", class: Comment, long: true}
	double   = pair{start: `"`, end: `"`, class: String, escapes: true}
	single   = pair{start: `'`, end: `'`, class: String, escapes: true}
	backtick = pair{start: "`", end: "`", class: String, long: true}
	triple   = pair{start: `"""`, end: `"""`, class: String, long: true, escapes: true}
)

const (
	flow    = "if else for while return break continue true false "
	classes = flow + "switch case default do class new this try catch finally throw public private protected static enum void const "
)

var syntaxes = []syntax{
	{"go", []pair{slashes, block, double, single, backtick},
		flow + "switch case default chan const defer fallthrough func go goto import interface map nil package range select struct type var"},
	{"python", []pair{hash, triple, {start: "'''", end: "'''", class: String, long: true, escapes: true}, double, single},
		flow + "False None True and as assert async await class def del elif except finally from global import in is lambda nonlocal not or pass raise try with yield"},
	{"javascript typescript vue svelte", []pair{slashes, block, double, single, backtick},
		classes + "abstract as async await declare delete export extends from function implements import in instanceof interface keyof let null of readonly super type typeof undefined var yield"},
	{"java kotlin csharp", []pair{slashes, block, triple, double, single},
		classes + "abstract async await extends final foreach fun implements import in instanceof interface internal is namespace null object override package readonly record sealed struct super throws using val var virtual when"},
	{"c c-header cpp", []pair{slashes, block, double, single},
		classes + "auto constexpr define delete endif extern goto ifdef ifndef include inline namespace nullptr override sizeof struct template typedef typename union using virtual"},
	{"rust", []pair{slashes, block, double},
		flow + "Self as async await const crate dyn enum fn impl in let loop match mod move mut pub ref self static struct super trait type unsafe use where"},
	{"ruby", []pair{hash, double, single},
		flow + "and begin case class def do elsif end ensure in module next nil not or raise rescue self super then unless until when yield"},
	{"php", []pair{slashes, block, double, single},
		classes + "abstract as elseif extends final fn foreach function implements instanceof interface namespace null readonly trait use"},
	{"shell", []pair{hash, double, single}, flow + "case do done elif esac export fi function in local then"},
	{"json toml yaml", []pair{hash, double, single}, "true false null"},
}
