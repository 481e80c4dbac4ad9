package lang

import "strings"

// send walks a call of a method. The receiver may be no node, and the call may be just the method's name.
func (w *rubyWalker) send(call, receiver, method node) ExprID {
	name, arguments := method.text(), call.field("arguments")
	if (!receiver.exists() || receiver.text() == "RSpec") && (w.declares(call, name) || w.test(call, name)) {
		return 0
	}
	mark, of := w.mark(), w.self
	if receiver.exists() {
		of = w.value(receiver)
	}
	c := w.callee(mark, of, receiver, method)
	w.arguments(&c, arguments, of)
	if call.kind() == "super" || method.kind() == "super" && !arguments.exists() {
		c.spread(0)
	}
	result := c.end()
	w.symbols(call, of)
	var blockResult ExprID
	if block := call.field("block"); block.exists() {
		outer := w.self
		w.self = w.selfInBlock(name, receiver)
		if name == "new" && (receiver.text() == "Class" || receiver.text() == "Module" || receiver.text() == "Struct") {
			d := w.outline(call, Class, method, arguments)
			d.Name, d.Exported, d.Bases = "("+receiver.text()+".new)", false, []ExprID{w.instance(append(c.args, 0)[0])}
			w.inClass(d, block.field("body"))
		} else {
			blockResult = w.block(block.field("parameters"), block.field("body"), w.yielded(name, of))
		}
		w.self = outer
	}
	return w.knownResult(name, of, blockResult, result)
}

// selfInBlock guesses what a method runs its block on.
func (w *rubyWalker) selfInBlock(method string, receiver node) ExprID {
	inTest := strings.HasPrefix(w.method, "test_") || w.method == "" && w.function != nil
	switch {
	case strings.HasSuffix(method, "_eval") || strings.HasSuffix(method, "_exec") || method == "new" || method == "define_method",
		inTest && !receiver.exists() && !hasAnyPrefix(method, []string{"assert", "refute", "expect", "with_"}):
		return 0
	case w.method == "" && w.function == nil && w.self != 0:
		return w.union(w.object, w.self, 0)
	}
	return w.self
}

// callee records the name of a call. That of "Cart.new" is the class, which was walked since mark.
func (w *rubyWalker) callee(mark int, of ExprID, receiver, method node) call {
	name, line := method.text(), method.line()
	switch kind := receiver.kind(); {
	case method.kind() == "super" && w.method != "":
		return w.beginCall(w.mark(), w.selects(w.derive(OpSuper, w.self), w.method, line))
	case !method.exists() || method.kind() == "super":
		return w.beginCall(w.mark(), 0)
	case name == "new" && (kind == "constant" || kind == "scope_resolution"):
		w.callsAnyhow(w.mark(), w.selects(of, name, line))
		return w.beginCall(mark, of)
	case name == "new" && w.container >= 0 && w.definition(w.container).Kind == Class && (w.expr(of).Op == OpMeta && w.expr(of).A == w.object || of == w.def(w.container)):
		return w.beginCall(w.mark(), w.refer(w.definition(w.container).Name, line, w.def(w.container)))
	case name == "new" && w.expr(of).Op == OpName:
		return w.beginCall(w.mark(), w.refer(w.expr(of).Name, line, of))
	case receiver.exists():
		return w.beginCall(w.mark(), w.selects(of, name, line))
	}
	return w.beginCall(w.mark(), w.selectsAs(CallsMethod, of, name, line))
}

func (w *rubyWalker) arguments(c *call, list node, receiver ExprID) {
	for n := range list.children() {
		switch key := n.field("key"); n.kind() {
		case "block_argument":
			if symbol := n.child(0); symbol.kind() == "simple_symbol" {
				w.callsAnyhow(w.mark(), w.selects(w.derive(OpEach, receiver), rubyName(symbol), n.line()))
			} else {
				w.values(n)
			}
		case "splat_argument", "hash_splat_argument", "forward_argument":
			w.values(n)
			c.spread(0)
		case "pair":
			if value := w.value(n); key.kind() == "hash_key_symbol" || key.kind() == "simple_symbol" {
				c.keyword(rubyName(key), value)
			} else {
				c.spread(0)
			}
		case "heredoc_body":
			w.values(n)
		default:
			c.positional(w.value(n))
		}
	}
}

// rubyName is the name that a symbol or a string spells, or "" if it spells none.
func rubyName(n node) string {
	name := strings.TrimPrefix(n.find("string_content").or(n).text(), ":")
	if !isIdentifier(strings.TrimRight(name, "?!=")) || n.kind() == "string" && n.child(1).exists() {
		return ""
	}
	return name
}

// symbols records the methods that a call names: with "send(:total)", or in a class's body with
// "before_action :load, if: :ready?". There it may as well define them.
func (w *rubyWalker) symbols(call node, receiver ExprID) {
	arguments := call.field("arguments")
	switch call.field("method").text() {
	case "send", "__send__", "public_send", "method", "respond_to?", "try":
		if first := arguments.child(0); first.kind() == "simple_symbol" {
			w.refer(rubyName(first), first.line(), w.union(w.member(receiver, rubyName(first)), 0))
		}
		return
	case "define_method", "define_singleton_method", "class_eval", "module_eval", "const_set", "attr_accessor", "attr_reader", "extend":
		if w.container >= 0 {
			w.definition(w.container).Flags |= Open
		}
	}
	if w.method != "" || w.container < 0 || w.parent != w.container || call.field("receiver").exists() {
		return
	}
	for n := range arguments.children() {
		if symbol := n.field("value").or(n); symbol.kind() == "simple_symbol" {
			w.export(rubyName(symbol), 0)
			w.refer(rubyName(symbol), symbol.line(), w.union(w.member(w.object, rubyName(symbol)), 0))
		}
	}
}

// yielded is what the standard method of a name gives its block.
func (w *rubyWalker) yielded(method string, receiver ExprID) ExprID {
	switch method {
	case "tap", "then", "yield_self":
		return receiver
	case "each", "each_with_index", "each_with_object", "reverse_each", "map", "flat_map", "filter_map", "collect", "select", "filter",
		"reject", "find", "detect", "any?", "all?", "none?", "sum", "count", "sort_by", "group_by", "min_by", "max_by", "partition":
		return w.derive(OpEach, receiver)
	}
	return 0
}

// knownResult is the result of a method that every object or list has, or else the call's own.
func (w *rubyWalker) knownResult(method string, receiver, block, own ExprID) ExprID {
	switch method {
	case "new":
		return w.instance(receiver)
	case "class":
		return w.derive(OpMeta, receiver)
	case "dup", "clone", "freeze", "tap", "itself":
		return receiver
	case "raise", "fail":
		return w.null()
	case "to_s", "inspect":
		return w.builtin("String")
	case "proc", "lambda":
		return w.builtin("Proc")
	case "to_i":
		return w.builtin("Integer")
	case "map", "collect", "filter_map":
		if block != 0 {
			return w.collection(0, block)
		}
	case "first", "last", "pop", "shift":
		if w.expr(receiver).Op == OpCollection {
			return w.derive(OpEach, receiver)
		}
	}
	return own
}

// declares walks a call that imports or defines something, and reports whether it is one.
func (w *rubyWalker) declares(call node, name string) bool {
	arguments := call.field("arguments")
	switch inClass := w.container >= 0 && w.method == ""; {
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
		w.alias(call, arguments.child(0), arguments.child(1))
	case name == "define_method" && rubyName(arguments.child(0)) != "" && arguments.child(0).kind() != "identifier":
		d, block := w.memberOutline(call, arguments.child(0)), call.field("block")
		d.Name, d.Flags = rubyName(arguments.child(0)), d.Flags|Wrapped
		w.methodBody(d, block.field("parameters"), block.field("body"))
	case name == "class_methods" && call.field("block").exists():
		w.singleton = true
		w.value(call.field("block").field("body"))
		w.singleton = false
	case name == "module_function":
		w.bindExtended(w.object)
		w.values(arguments)
	case (name == "private" || name == "public" || name == "protected") && !arguments.exists():
		w.private = name == "private"
	default:
		return false
	}
	return true
}

func (w *rubyWalker) require(call node, how string) {
	path := call.field("arguments").lastChild()
	if file := path.find("string_content").text(); path.kind() == "string" && !path.child(1).exists() && file != "" {
		if how == "require_relative" && !strings.HasPrefix(file, ".") {
			file = "./" + file
		}
		w.imports(file, "", "", call.span())
	}
}

func (w *rubyWalker) mixIn(modules node, extends bool) {
	for n := range modules.children() {
		module := w.instance(w.value(n))
		if extends {
			w.bindExtended(module)
		} else {
			// A later module hides an earlier one, and the parent.
			d := w.definition(w.container)
			d.Bases = append([]ExprID{module}, d.Bases...)
		}
	}
}

func (w *rubyWalker) bindExtended(module ExprID) {
	w.facts.Bindings = append(w.facts.Bindings, Binding{Name: Extends, Value: module, Within: w.container})
}

func (w *rubyWalker) attributes(call node, how string) {
	holder := w.object
	if w.singleton {
		holder = w.derive(OpMeta, holder)
	}
	for n := range call.field("arguments").children() {
		d := w.memberOutline(call, n)
		if d.Name = rubyName(n); d.Name == "" || n.kind() == "identifier" {
			w.definition(w.container).Flags |= Open
			continue
		}
		if d.Type = w.member(holder, "@"+d.Name); how != "attr_writer" {
			w.defineMember(d)
		}
		if how == "attr_writer" || how == "attr_accessor" {
			d.Name, d.Params = d.Name+"=", []Param{{Name: "value"}}
			w.defineMember(d)
		}
	}
}

func (w *rubyWalker) alias(statement, name, old node) {
	holder := w.object
	if w.singleton {
		holder = w.derive(OpMeta, holder)
	}
	d := w.memberOutline(statement, name, old)
	if d.Name = strings.TrimPrefix(name.text(), ":"); name.kind() == "string" || statement.kind() == "call" && name.kind() != "simple_symbol" {
		return
	}
	d.Flags |= Wrapped
	d.Type = w.derive(OpCall, w.selects(holder, strings.TrimPrefix(old.find("string_content").or(old).text(), ":"), old.line()))
	w.defineMember(d)
}

// test walks a group, an example or a helper of RSpec or Minitest, and reports whether the call is one.
func (w *rubyWalker) test(call node, name string) bool {
	block, first := call.field("block"), call.field("arguments").child(0)
	if !block.exists() || w.method != "" {
		return false
	}
	switch name {
	case "let", "let!", "subject", "subject!":
		value := w.block(block.field("parameters"), block.field("body"), 0)
		if w.declareUntyped(rubyName(first), value); strings.HasPrefix(name, "subject") {
			w.declareUntyped("subject", value)
		}
	case "before", "setup":
		// What it assigns is there for the examples that follow.
		if w.parent < 0 || w.definition(w.parent).Kind != TestCase {
			return false
		}
		w.value(block.field("body"))
	case "describe", "context", "feature", "shared_examples", "shared_context", "it", "specify", "scenario", "test":
		w.testCase(call, name)
	default:
		return false
	}
	return true
}

func (w *rubyWalker) testCase(call node, name string) {
	arguments := call.field("arguments")
	d := w.outline(call, TestCase, call.field("method"), arguments)
	d.Name, d.Exported = name, false
	w.inFunction(w.define(d), func() {
		w.values(arguments)
		if first := arguments.child(0); first.kind() == "constant" || first.kind() == "scope_resolution" {
			class := w.peek(func() ExprID { return w.value(first) })
			w.declareUntyped("described_class", class)
			w.declareUntyped("subject", w.instance(class))
		}
		if w.self = 0; w.container >= 0 && w.definition(w.container).Kind == Class {
			w.self = w.object
		}
		w.value(call.field("block").field("body"))
	})
}
