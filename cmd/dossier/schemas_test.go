package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/cli"
)

var update = flag.Bool("update", false, "rewrite the expected files of the tests that run")

const schemaFolder = "../../schemas"

// answers gives the types that each command prints as JSON; which one depends on its flags.
var answers = map[string][]any{
	"check":     {dossier.CheckReport{}},
	"context":   {dossier.Dossier{}, dossier.Dossiers{}},
	"discover":  {dossier.Discovery{}},
	"doctor":    {dossier.Health{}},
	"findings":  {dossier.Findings{}},
	"harvest":   {dossier.HarvestPlan{}, dossier.HarvestReport{}, dossier.HarvestUndo{}},
	"history":   {dossier.Hotspots{}, dossier.Coupling{}},
	"index":     {dossier.IndexReport{}},
	"init":      {dossier.Setup{}, dossier.AgentSetup{}},
	"map":       {dossier.Map{}},
	"model":     {dossier.PulledModel{}},
	"outline":   {dossier.Outline{}},
	"refs":      {dossier.Refs{}},
	"review":    {dossier.Review{}},
	"search":    {dossier.SearchResults{}},
	"standards": {dossier.Standards{}},
	"verify":    {dossier.Verification{}},
}

// mainHeldToSchemas is main, but a JSON answer that breaks its published schema ends with code 9.
func mainHeldToSchemas() {
	args, folder := os.Args[1:], os.Getenv("DOSSIER_TEST_SCHEMAS")
	command := slices.IndexFunc(args, func(arg string) bool { return answers[arg] != nil })
	if folder == "" || command < 0 || !strings.Contains(strings.Join(args, "="), "--format=json") {
		main()
	}
	var answer bytes.Buffer
	streams := cli.SystemStreams()
	streams.Out = io.MultiWriter(streams.Out, &answer)
	code := cli.Run(context.Background(), args, streams)
	if answer.Len() > 0 {
		if err := validate(filepath.Join(folder, args[command]+".json"), answer.Bytes()); err != nil {
			fmt.Fprintln(os.Stderr, "the answer breaks its schema:", err)
			code = 9
		}
	}
	os.Exit(code)
}

func validate(schemaFile string, document []byte) error {
	var schema jsonschema.Schema
	var value any
	raw, err := os.ReadFile(schemaFile)
	if err := errors.Join(err, json.Unmarshal(raw, &schema), json.Unmarshal(document, &value)); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func TestSchemasMatchTheTypes(t *testing.T) {
	for command, shapes := range answers {
		whole := &jsonschema.Schema{}
		for _, shape := range shapes {
			schema, err := jsonschema.ForType(reflect.TypeOf(shape), &jsonschema.ForOptions{
				TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {}},
			})
			if err != nil {
				t.Fatal(err)
			}
			refine(t, schema, reflect.TypeOf(shape))
			schema.Properties["schema"].Const = new(any(dossier.Schema))
			whole.AnyOf = append(whole.AnyOf, schema)
		}
		if len(shapes) == 1 {
			whole = whole.AnyOf[0]
		}
		whole.Schema, whole.Title = "https://json-schema.org/draft/2020-12/schema", "dossier "+command+" --format json"
		want, err := json.MarshalIndent(whole, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(schemaFolder, command+".json")
		if want = append(want, '\n'); *update {
			err = os.WriteFile(file, want, 0o644)
		}
		if got, _ := os.ReadFile(file); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is outdated (%v); run: go test ./cmd/dossier -run Schemas -update", file, err)
		}
	}
}

// refine states the promise: a list is never null, and a later release may add fields.
func refine(t *testing.T, schema *jsonschema.Schema, of reflect.Type) {
	switch {
	case of.Kind() == reflect.Pointer:
		refine(t, schema, of.Elem())
	case of.Kind() == reflect.Slice && schema.Items != nil:
		schema.Type, schema.Types = "array", nil
		refine(t, schema.Items, of.Elem())
	case of.Kind() == reflect.Struct && schema.Properties != nil:
		comments := typeComments(t, strings.TrimPrefix(of.PkgPath(), reflect.TypeFor[dossier.Repo]().PkgPath()))
		schema.AdditionalProperties, schema.Description = nil, comments[of.Name()]
		for field := range of.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[name]; property != nil {
				refine(t, property, field.Type)
				if comment := comments[of.Name()+"."+field.Name]; comment != "" {
					property.Description = comment
				}
			} else if field.Anonymous {
				refine(t, schema, field.Type)
				schema.Description = comments[of.Name()]
			}
		}
	}
}

// typeComments gives the comments of the package in a folder, by Type and by Type.Field.
func typeComments(t *testing.T, folder string) map[string]string {
	t.Helper()
	comments := map[string]string{}
	files, _ := filepath.Glob(filepath.Join(projectRoot, folder, "*.go"))
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		owner := ""
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				owner = ""
			case *ast.GenDecl:
				if node.Tok == token.TYPE {
					owner = node.Specs[0].(*ast.TypeSpec).Name.Name
					comments[owner] = strings.Join(strings.Fields(node.Doc.Text()), " ")
				}
			case *ast.Field:
				for _, field := range node.Names {
					comments[owner+"."+field.Name] = strings.Join(strings.Fields(node.Doc.Text()+node.Comment.Text()), " ")
				}
			}
		}
	}
	return comments
}

func TestSchemasRefuseWrongAnswers(t *testing.T) {
	file := filepath.Join(schemaFolder, "history.json")
	right, err := json.Marshal(dossier.Hotspots{Schema: 1, Files: []dossier.Hotspot{}, HistoryCoverage: dossier.HistoryCoverage{Notes: []string{}}})
	if err := errors.Join(err, validate(file, right)); err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{{`"files":[]`, `"files":null`}, {`"schema":1`, `"schema":2`}, {`"files":[]`, `"files":[{}]`}} {
		if validate(file, bytes.Replace(right, []byte(edit[0]), []byte(edit[1]), 1)) == nil {
			t.Errorf("an answer with %s passed", edit[1])
		}
	}
}
