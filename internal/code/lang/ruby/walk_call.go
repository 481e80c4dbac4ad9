package ruby

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// send walks a call of a method. The receiver may be no node, and the call may be just the method's name.
func (w *walker) send(call, receiver, method parse.Node) facts.ExprID {
	name, arguments := method.Text(), call.Field("arguments")
	if (!receiver.Exists() || receiver.Text() == "RSpec") && (w.declares(call, name) || w.test(call, name)) {
		return 0
	}
	mark, of := w.Mark(), w.Self
	if receiver.Exists() {
		of = w.value(receiver)
	}
	c := w.callee(mark, of, receiver, method)
	w.arguments(&c, arguments, of)
	if call.Kind() == "super" || method.Kind() == "super" && !arguments.Exists() {
		c.Spread(0)
	}
	result := c.End()
	w.symbols(call, of)
	var blockResult facts.ExprID
	if block := call.Field("block"); block.Exists() {
		outer := w.Self
		w.Self = w.selfInBlock(name, receiver)
		if name == "new" && (receiver.Text() == "Class" || receiver.Text() == "Module" || receiver.Text() == "Struct") {
			d := w.outline(call, facts.Class, method, arguments)
			d.Name, d.Exported, d.Bases = "("+receiver.Text()+".new)", false, []facts.ExprID{w.Instance(append(c.Args, 0)[0])}
			w.inClass(d, block.Field("body"))
		} else {
			blockResult = w.block(block.Field("parameters"), block.Field("body"), w.yielded(name, of))
		}
		w.Self = outer
	}
	return w.knownResult(name, of, blockResult, result)
}

// selfInBlock guesses what a method runs its block on.
func (w *walker) selfInBlock(method string, receiver parse.Node) facts.ExprID {
	inTest := strings.HasPrefix(w.method, "test_") || w.method == "" && w.Function != nil
	switch {
	case strings.HasSuffix(method, "_eval") || strings.HasSuffix(method, "_exec") || method == "new" || method == "define_method",
		inTest && !receiver.Exists() && !text.HasAnyPrefix(method, "assert", "refute", "expect", "with_"):
		return 0
	case w.method == "" && w.Function == nil && w.Self != 0:
		return w.Union(w.object, w.Self, 0)
	}
	return w.Self
}

// callee records the name of a call. That of "Cart.new" is the class, which was walked since mark.
func (w *walker) callee(mark int, of facts.ExprID, receiver, method parse.Node) parse.Call {
	name, line := method.Text(), method.Line()
	switch kind := receiver.Kind(); {
	case method.Kind() == "super" && w.method != "":
		return w.BeginCall(w.Mark(), w.Selects(w.Derive(facts.OpSuper, w.Self), w.method, line))
	case !method.Exists() || method.Kind() == "super":
		return w.BeginCall(w.Mark(), 0)
	case name == "new" && (kind == "constant" || kind == "scope_resolution"):
		w.CallsWithUnknownArguments(w.Mark(), w.Selects(of, name, line))
		return w.BeginCall(mark, of)
	case name == "new" && w.Container >= 0 && w.Definition(w.Container).Kind == facts.Class && (w.Expr(of).Op == facts.OpMeta && w.Expr(of).A == w.object || of == w.Def(w.Container)):
		return w.BeginCall(w.Mark(), w.Refer(w.Definition(w.Container).Name, line, w.Def(w.Container)))
	case name == "new" && w.Expr(of).Op == facts.OpName:
		return w.BeginCall(w.Mark(), w.Refer(w.Expr(of).Name, line, of))
	case receiver.Exists():
		return w.BeginCall(w.Mark(), w.Selects(of, name, line))
	}
	return w.BeginCall(w.Mark(), w.SelectsAs(facts.CallsMethod, of, name, line))
}

func (w *walker) arguments(c *parse.Call, list parse.Node, receiver facts.ExprID) {
	for n := range list.Children() {
		switch key := n.Field("key"); n.Kind() {
		case "block_argument":
			if symbol := n.Child(0); symbol.Kind() == "simple_symbol" {
				w.CallsWithUnknownArguments(w.Mark(), w.Selects(w.Derive(facts.OpEach, receiver), literalName(symbol), n.Line()))
			} else {
				w.values(n)
			}
		case "splat_argument", "hash_splat_argument", "forward_argument":
			w.values(n)
			c.Spread(0)
		case "pair":
			if value := w.value(n); key.Kind() == "hash_key_symbol" || key.Kind() == "simple_symbol" {
				c.Keyword(literalName(key), value)
			} else {
				c.Spread(0)
			}
		case "heredoc_body":
			w.values(n)
		default:
			c.Positional(w.value(n))
		}
	}
}

// literalName is the name that a symbol or a string spells, or "" if it spells none.
func literalName(n parse.Node) string {
	name := strings.TrimPrefix(n.Find("string_content").Or(n).Text(), ":")
	if !parse.IsIdentifier(strings.TrimRight(name, "?!=")) || n.Kind() == "string" && n.Child(1).Exists() {
		return ""
	}
	return name
}

// symbols records the methods that a call names: with "send(:total)", or in a class's body with
// "before_action :load, if: :ready?". There it may as well define them.
func (w *walker) symbols(call parse.Node, receiver facts.ExprID) {
	arguments := call.Field("arguments")
	switch call.Field("method").Text() {
	case "send", "__send__", "public_send", "method", "respond_to?", "try":
		if first := arguments.Child(0); first.Kind() == "simple_symbol" {
			w.Refer(literalName(first), first.Line(), w.Union(w.Member(receiver, literalName(first)), 0))
		}
		return
	case "define_method", "define_singleton_method", "class_eval", "module_eval", "const_set", "attr_accessor", "attr_reader", "extend":
		if w.Container >= 0 {
			w.Definition(w.Container).Flags |= facts.Open
		}
	}
	if w.method != "" || w.Container < 0 || w.Parent != w.Container || call.Field("receiver").Exists() {
		return
	}
	for n := range arguments.Children() {
		if symbol := n.Field("value").Or(n); symbol.Kind() == "simple_symbol" {
			w.Export(literalName(symbol), 0)
			if symbol != n || !w.hasDefined(call) {
				w.Refer(literalName(symbol), symbol.Line(), w.Union(w.Member(w.object, literalName(symbol)), 0))
			}
		}
	}
}

// yielded is what the standard method of a name gives its block.
func (w *walker) yielded(method string, receiver facts.ExprID) facts.ExprID {
	switch method {
	case "tap", "then", "yield_self":
		return receiver
	case "each", "each_with_index", "each_with_object", "reverse_each", "map", "flat_map", "filter_map", "collect", "select", "filter",
		"reject", "find", "detect", "any?", "all?", "none?", "sum", "count", "sort_by", "group_by", "min_by", "max_by", "partition":
		return w.Derive(facts.OpEach, receiver)
	}
	return 0
}

// knownResult is the result of a method that every object or list has, or else the call's own.
func (w *walker) knownResult(method string, receiver, block, own facts.ExprID) facts.ExprID {
	switch method {
	case "new":
		return w.Instance(receiver)
	case "class":
		return w.Derive(facts.OpMeta, receiver)
	case "dup", "clone", "freeze", "tap", "itself":
		return receiver
	case "raise", "fail":
		return w.Null()
	case "to_s", "inspect":
		return w.Builtin("String")
	case "proc", "lambda":
		return w.Builtin("Proc")
	case "to_i":
		return w.Builtin("Integer")
	case "map", "collect", "filter_map":
		if block != 0 {
			return w.Collection(0, block)
		}
	case "first", "last", "pop", "shift":
		if w.Expr(receiver).Op == facts.OpCollection {
			return w.Derive(facts.OpEach, receiver)
		}
	}
	return own
}

// declares walks a call that imports or defines something, and reports whether it is one.
func (w *walker) declares(call parse.Node, name string) bool {
	arguments := call.Field("arguments")
	switch inClass := w.Container >= 0 && w.method == ""; {
	case name == "require" || name == "require_relative" || name == "autoload":
		w.require(call, name)
		w.values(arguments)
	case !inClass:
		return false
	case name == "include" || name == "prepend" || name == "extend":
		w.mixIn(arguments, name == "extend" || w.singleton)
	case name == "attr_reader" || name == "attr_writer" || name == "attr_accessor" || name == "attr":
		w.attributes(call, name)
	case name == "alias_method":
		w.alias(call, arguments.Child(0), arguments.Child(1))
	case name == "define_method" && literalName(arguments.Child(0)) != "" && arguments.Child(0).Kind() != "identifier":
		d, block := w.memberOutline(call, arguments.Child(0)), call.Field("block")
		d.Name, d.Flags = literalName(arguments.Child(0)), d.Flags|facts.Wrapped
		w.methodBody(d, block.Field("parameters"), block.Field("body"))
	case name == "class_methods" && call.Field("block").Exists():
		w.singleton = true
		w.value(call.Field("block").Field("body"))
		w.singleton = false
	case name == "module_function":
		w.bindExtended(w.object)
		w.values(arguments)
	case (name == "private" || name == "public" || name == "protected") && !arguments.Exists():
		w.private = name == "private"
	default:
		return w.railsMacro(call, name)
	}
	return true
}

func (w *walker) require(call parse.Node, how string) {
	path := call.Field("arguments").LastChild()
	if file := path.Find("string_content").Text(); path.Kind() == "string" && !path.Child(1).Exists() && file != "" {
		if how == "require_relative" && !strings.HasPrefix(file, ".") {
			file = "./" + file
		}
		w.Imports(file, "", "", call.Span())
	}
}

func (w *walker) mixIn(modules parse.Node, extends bool) {
	for n := range modules.Children() {
		module := w.Instance(w.value(n))
		if extends {
			w.bindExtended(module)
		} else {
			// A later module hides an earlier one, and the parent.
			d := w.Definition(w.Container)
			d.Bases = append([]facts.ExprID{module}, d.Bases...)
		}
	}
}

func (w *walker) bindExtended(module facts.ExprID) {
	w.Facts.Bindings = append(w.Facts.Bindings, facts.Binding{Name: extendsBinding, Value: module, Within: w.Container})
}

// holder is what has the methods that are defined here: the class, or a value of it.
func (w *walker) holder() facts.ExprID {
	if w.singleton {
		return w.Derive(facts.OpMeta, w.object)
	}
	return w.object
}

func (w *walker) attributes(call parse.Node, how string) {
	for n := range call.Field("arguments").Children() {
		d := w.memberOutline(call, n)
		if d.Name = literalName(n); d.Name == "" || n.Kind() == "identifier" {
			w.Definition(w.Container).Flags |= facts.Open
			continue
		}
		if d.Type = w.Member(w.holder(), "@"+d.Name); how != "attr_writer" {
			w.defineMember(d)
		}
		if how == "attr_writer" || how == "attr_accessor" {
			d.Name, d.Params = d.Name+"=", []facts.Param{{Name: "value"}}
			w.defineMember(d)
		}
	}
}

func (w *walker) alias(statement, name, old parse.Node) {
	d := w.memberOutline(statement, name, old)
	if d.Name = strings.TrimPrefix(name.Text(), ":"); name.Kind() == "string" || statement.Kind() == "call" && name.Kind() != "simple_symbol" {
		return
	}
	d.Flags |= facts.Wrapped
	d.Type = w.Derive(facts.OpCall, w.Selects(w.holder(), strings.TrimPrefix(old.Find("string_content").Or(old).Text(), ":"), old.Line()))
	w.defineMember(d)
}

// test walks a group, an example or a helper of RSpec or Minitest, and reports whether the call is one.
func (w *walker) test(call parse.Node, name string) bool {
	block, first := call.Field("block"), call.Field("arguments").Child(0)
	if !block.Exists() || w.method != "" {
		return false
	}
	switch name {
	case "let", "let!", "subject", "subject!":
		value := w.block(block.Field("parameters"), block.Field("body"), 0)
		if w.DeclareUntyped(literalName(first), value); strings.HasPrefix(name, "subject") {
			w.DeclareUntyped("subject", value)
		}
	case "before", "setup":
		// What it assigns is there for the examples that follow.
		if w.Parent < 0 || w.Definition(w.Parent).Kind != facts.TestCase {
			return false
		}
		w.value(block.Field("body"))
	case "describe", "context", "feature", "shared_examples", "shared_context", "it", "specify", "scenario", "test":
		w.testCase(call, name)
	default:
		return false
	}
	return true
}

func (w *walker) testCase(call parse.Node, name string) {
	arguments := call.Field("arguments")
	d := w.outline(call, facts.TestCase, call.Field("method"), arguments)
	d.Name, d.Exported = name, false
	w.InFunction(w.Define(d), func() {
		w.values(arguments)
		if first := arguments.Child(0); first.Kind() == "constant" || first.Kind() == "scope_resolution" {
			class := w.Peek(func() facts.ExprID { return w.value(first) })
			w.DeclareUntyped("described_class", class)
			w.DeclareUntyped("subject", w.Instance(class))
		}
		if w.Self = 0; w.Container >= 0 && w.Definition(w.Container).Kind == facts.Class {
			w.Self = w.object
		}
		w.value(call.Field("block").Field("body"))
	})
}
