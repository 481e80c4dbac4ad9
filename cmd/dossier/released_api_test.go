package main

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// goAPI is the root package as another module sees it. A type goes by the name that the root gives it,
// so it makes no difference whether the root declares it or is only its alias.
type goAPI struct {
	exported []types.Object
	names    map[string]string // by the PACKAGE.NAME of a type's declaration
	unnamed  []string          // the types that were met, and that another module could not name
}

func loadGoAPI(t *testing.T) *goAPI {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.NeedTypes, Dir: projectRoot}, ".")
	must(t, err)
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the root package does not load")
	}
	api, scope := &goAPI{names: map[string]string{}}, loaded[0].Types.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if !object.Exported() {
			continue
		}
		api.exported = append(api.exported, object)
		_, isType := object.(*types.TypeName)
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isType {
			if other := api.names[named.String()]; other != "" {
				t.Errorf("%s and %s are the same type; give it one name", other, name)
			}
			api.names[named.String()] = name
		}
	}
	return api
}

func (l *listing) addGo(api *goAPI) {
	for _, object := range api.exported {
		switch object := object.(type) {
		case *types.Const:
			l.add("go const %s %s = %s", object.Name(), api.spell(object.Type()), object.Val())
		case *types.Var:
			l.add("go var %s %s", object.Name(), api.spell(object.Type()))
		case *types.Func:
			l.add("go func %s%s", object.Name(), api.signature(object.Signature()))
		case *types.TypeName:
			l.addType(api, object.Name(), object.Type())
		}
	}
}

func (l *listing) addType(api *goAPI, name string, of types.Type) {
	if fields, ok := of.Underlying().(*types.Struct); ok {
		l.add("go type %s struct", name)
		l.addFields(api, name, fields)
	} else {
		l.add("go type %s %s", name, api.spell(of.Underlying()))
	}
	// A value's methods are listed for the pointer too, so that one may move from the pointer to the value.
	for receiver, of := range map[string]types.Type{name: of, "*" + name: types.NewPointer(of)} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				l.add("go type %s method (%s) %s%s", name, receiver, method.Obj().Name(), api.signature(method.Type().(*types.Signature)))
			}
		}
	}
}

func (l *listing) addFields(api *goAPI, owner string, fields *types.Struct) {
	for field := range fields.Fields() {
		if field.Exported() {
			l.add("go type %s field %s %s %s", owner, field.Name(), api.spell(field.Type()), when(field.Embedded(), "embedded"))
			continue
		}
		of := field.Type().Underlying()
		if pointer, ok := of.(*types.Pointer); ok {
			of = pointer.Elem().Underlying()
		}
		// Such fields can be read, but not set in a literal.
		if promoted, ok := of.(*types.Struct); ok && field.Embedded() {
			l.addFields(api, owner+" promoted", promoted)
		}
	}
}

// spell writes a type without the names of parameters, which are no promise.
func (api *goAPI) spell(of types.Type) string {
	switch of := of.(type) {
	case *types.Alias:
		if !isStandard(of.Obj().Pkg()) {
			return api.spell(of.Rhs())
		}
	case *types.Named:
		if name := api.names[of.String()]; name != "" {
			return name
		}
	case *types.Pointer:
		return "*" + api.spell(of.Elem())
	case *types.Slice:
		return "[]" + api.spell(of.Elem())
	case *types.Map:
		return "map[" + api.spell(of.Key()) + "]" + api.spell(of.Elem())
	case *types.Signature:
		return "func" + api.signature(of)
	}
	// What is left, such as a channel or a type's arguments, may hold only the standard library's types.
	foreign := false
	spelled := types.TypeString(of, func(p *types.Package) string {
		foreign = foreign || !isStandard(p)
		return p.Path()
	})
	if foreign {
		api.unnamed = append(api.unnamed, spelled)
	}
	return spelled
}

func (api *goAPI) signature(of *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (spelled []string) {
		for variable := range tuple.Variables() {
			spelled = append(spelled, api.spell(variable.Type()))
		}
		return spelled
	}
	params, results := spellAll(of.Params()), strings.Join(spellAll(of.Results()), ", ")
	if last := len(params) - 1; of.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	if of.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("(" + strings.Join(params, ", ") + ") " + results)
}

func isStandard(p *types.Package) bool {
	if p == nil { // predeclared
		return true
	}
	host, _, _ := strings.Cut(p.Path(), "/")
	return !strings.Contains(host, ".")
}
