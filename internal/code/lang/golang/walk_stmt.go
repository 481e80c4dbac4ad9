package golang

import (
	"go/ast"
	"go/token"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

func (w *walker) statements(list []ast.Stmt) {
	for _, s := range list {
		w.statement(s)
	}
}

func (w *walker) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		w.value(s.X)
	case *ast.AssignStmt:
		w.assignment(s)
	case *ast.ReturnStmt:
		w.values(s.Results, 0)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			w.genDecl(decl)
		}
	case *ast.GoStmt:
		w.value(s.Call)
	case *ast.DeferStmt:
		w.value(s.Call)
	case *ast.IncDecStmt:
		w.value(s.X)
	case *ast.SendStmt:
		w.value(s.Chan)
		w.value(s.Value)
	case *ast.LabeledStmt:
		w.statement(s.Stmt)
	case nil:
	default:
		w.InBlock(func() { w.compound(s) })
	}
}

// compound walks a statement that has a scope of its own.
func (w *walker) compound(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		w.statements(s.List)
	case *ast.IfStmt:
		w.statement(s.Init)
		w.value(s.Cond)
		w.statement(s.Body)
		w.statement(s.Else)
	case *ast.ForStmt:
		w.statement(s.Init)
		w.value(s.Cond)
		w.statement(s.Post)
		w.statement(s.Body)
	case *ast.RangeStmt:
		over := w.value(s.X)
		w.target(s.Key, s.Tok, w.Derive(facts.OpKey, over))
		w.target(s.Value, s.Tok, w.Derive(facts.OpEach, over))
		w.statement(s.Body)
	case *ast.SwitchStmt:
		w.statement(s.Init)
		w.value(s.Tag)
		w.statements(s.Body.List)
	case *ast.CaseClause:
		w.values(s.List, 0)
		w.statements(s.Body)
	case *ast.TypeSwitchStmt:
		w.typeSwitch(s)
	case *ast.SelectStmt:
		w.statements(s.Body.List)
	case *ast.CommClause:
		w.statement(s.Comm)
		w.statements(s.Body)
	}
}

func (w *walker) assignment(s *ast.AssignStmt) {
	values := w.values(s.Rhs, len(s.Lhs))
	for i, target := range s.Lhs {
		w.target(target, s.Tok, values[i])
	}
}

func (w *walker) target(e ast.Expr, operator token.Token, value facts.ExprID) {
	name, ok := e.(*ast.Ident)
	if !ok || operator != token.DEFINE {
		w.value(e)
	} else if w.Scope.Find(name.Name) == nil {
		w.Declare(name.Name, value)
	}
}

func (w *walker) typeSwitch(s *ast.TypeSwitchStmt) {
	w.statement(s.Init)
	var name, subject ast.Expr
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		name, subject = guard.Lhs[0], guard.Rhs[0]
	case *ast.ExprStmt:
		subject = guard.X
	}
	if assertion, ok := subject.(*ast.TypeAssertExpr); ok {
		subject = assertion.X
	}
	value := w.value(subject)
	for _, clause := range s.Body.List {
		clause, ok := clause.(*ast.CaseClause)
		if !ok {
			continue
		}
		w.InBlock(func() {
			if types := convert.All(clause.List, w.typeOf); len(types) == 1 {
				w.target(name, token.DEFINE, types[0])
			} else {
				w.target(name, token.DEFINE, value)
			}
			w.statements(clause.Body)
		})
	}
}
