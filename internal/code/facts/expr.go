package facts

// ExprID is an index into File.Exprs. The zero value is an unknown value.
type ExprID int32

// Expr says where a value comes from, as far as one file can tell. Local
// variables are already replaced by what they hold. A type is written as a
// value of that type, so that one evaluator serves both. Expressions may form
// cycles.
type Expr struct {
	Op   Op
	A    ExprID
	N    int32
	Name string
	List []ExprID
}

// Op is the form of an expression.
type Op uint8

// The forms of expression.
const (
	OpUnknown    Op = iota
	OpName          // Name, not local, used inside the class or module that is definition N (or -1)
	OpDef           // definition N of this file
	OpModule        // the module that the import specifier Name stands for
	OpMember        // A.Name
	OpCall          // A(List...), where named and spread arguments are OpEntry; N is Construct for "new"
	OpApply         // the generic A with the type arguments List
	OpInstance      // a value of the type that A names, with the type arguments List; N may be Concrete
	OpMeta          // the type of A, as a value
	OpSelf          // the receiver, which is an A or of a subtype
	OpSuper         // A, seen as its bases
	OpBuiltin       // a value of the language's own type Name (which may be empty), with the type arguments List
	OpCollection    // an array or map of A, with the key List[0] if that matters
	OpTuple         // List
	OpUnion         // any or all of List
	OpFunc          // a function from List to A that needs N arguments; Name is Variadic if the last repeats
	OpRecord        // an unnamed object whose members are List, each an OpEntry; Name may be Abstract
	OpEntry         // A under the key Name, or spread if there is no name
	OpTypeParam     // the type parameter Name, bounded by A
	OpIndex         // A[...]
	OpEach          // what a loop over A gives
	OpKey           // a key of A; with a Name, the field that an argument of that name sets in a new A
	OpNth           // item N of A
	OpAwait         // await A
	OpArgument      // what the call A expects as its argument N
	OpParam         // parameter N of the function A
	OpInjected      // the result of the Provider called Name, for a parameter of definition N
	OpPassed        // what callers pass to definition N for its parameter Name
	OpGuarded       // the type that the call A, a type guard, shows its argument to have; otherwise List[0]
	OpTypeName      // Name where only a type can stand: in the OpTypeName A, or else as OpName; List has its type arguments
	OpFirst         // the first of List that is not null
	OpHinted        // A, a type from a comment, if it leads anywhere; otherwise List[0]
	opCount
)

// Where methods have names apart from values, an OpName or OpMember that names
// one has a List: its call, or 0 if it is not called there. The A of an OpName
// is then an OpTuple of implicit receivers, if there are any, and the N of both
// is the definition around them.

// Values of Expr.N and Expr.Name with a meaning of their own.
const (
	Construct = 1
	Concrete  = 1 // the type is not an interface
	Variadic  = "..."
	Abstract  = "interface"
	Trailing  = "{}"   // the keyword of a lambda after the parentheses, which goes to the last parameter
	This      = "this" // the implicit receiver, and the member of a function type that has its type
	Guard     = "$is"  // the member of a type guard's result that has the type which it tests for
)

// Values of an OpMember's N, in languages where a field and a method can share a name.
const (
	ReadsField  = 1
	CallsMethod = 2
)
