package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/cli"
)

const releasedFile = "testdata/released.txt"

// TestReleased holds the product to its promises, one a line. -update adds lines, and never removes one.
func TestReleased(t *testing.T) {
	t.Parallel()
	var offered listing
	api := loadGoAPI(t)
	offered.addGo(api)
	for _, name := range api.unnamed {
		t.Errorf("%s can be reached from the root package, which must give it a name", name)
	}
	root := cli.Commands()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	offered.addCommand(root)
	offered.addAnswers(t, api)
	offered.addMCP(t)
	offered.addSchema("config", readSchema(t, "config"))
	for _, kind := range dossier.AlertKinds() {
		offered.add("alert %s", kind)
	}

	content, err := os.ReadFile(releasedFile)
	must(t, err)
	listed := listing(strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' }))
	if gone := listed.without(offered); len(gone) > 0 {
		t.Errorf("these were released, and so may not change or go:\n%s", gone)
	}
	if *update && !t.Failed() {
		must(t, os.WriteFile(releasedFile, []byte(offered.String()), 0o644))
	} else if added := offered.without(listed); len(added) > 0 {
		t.Errorf("these are not in %s; to promise them, run: go test ./cmd/dossier -run Released -update\n%s", releasedFile, added)
	}
}

// listing is a set of lines.
type listing []string

func (l *listing) add(format string, args ...any) {
	*l = append(*l, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

func (l listing) without(other listing) listing {
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool { return slices.Contains(other, line) })
}

func (l listing) String() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(l))), "\n") + "\n"
}

func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

// addCommand lists a command and those under it, with their flags and the values that a shell completes.
func (l *listing) addCommand(command *cobra.Command) {
	path := command.CommandPath()
	l.add("command %s", path)
	for _, alias := range command.Aliases {
		l.add("command %s alias %s", path, alias)
	}
	addFlag := func(flag *pflag.Flag) {
		l.add("flag %s --%s %s", path, flag.Name, flag.Value.Type())
		if flag.Shorthand != "" {
			l.add("flag %s --%s shorthand -%s", path, flag.Name, flag.Shorthand)
		}
		if complete, ok := command.GetFlagCompletionFunc(flag.Name); ok {
			choices, _ := complete(command, nil, "")
			for _, choice := range choices {
				value, _, _ := strings.Cut(choice, "\t") // a description follows, which is no promise
				l.add("flag %s --%s choice %s", path, flag.Name, value)
			}
		}
	}
	command.LocalFlags().VisitAll(addFlag)
	// Of the inherited flags, only this one differs by command.
	if format := command.InheritedFlags().Lookup("format"); format != nil && answers[command.Name()] != nil {
		addFlag(format)
	}
	for _, sub := range command.Commands() {
		l.addCommand(sub)
	}
}

// addAnswers reads the published schemas, which TestSchemasMatchTheTypes holds to the code.
func (l *listing) addAnswers(t *testing.T, api *goAPI) {
	for command, shapes := range answers {
		schema := readSchema(t, command)
		for i, shape := range shapes {
			of, one := reflect.TypeOf(shape), schema
			if len(shapes) > 1 {
				one = schema.AnyOf[i]
			}
			l.addSchema("json "+command+" "+api.names[of.PkgPath()+"."+of.Name()], one)
		}
	}
}

func (l *listing) addMCP(t *testing.T) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: newSandbox(t).command("dossier", "mcp")}, nil)
	must(t, err)
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		raw, err := json.Marshal(tool.InputSchema)
		must(t, err)
		l.add("mcp tool %s", tool.Name)
		l.addSchema("mcp tool "+tool.Name, parseSchema(t, raw))
	}
	for prompt, err := range session.Prompts(t.Context(), nil) {
		must(t, err)
		l.add("mcp prompt %s", prompt.Name)
		for _, argument := range prompt.Arguments {
			l.add("mcp prompt %s %s string %s", prompt.Name, argument.Name, when(argument.Required, "required"))
		}
	}
}

// addSchema lists each value in an object by its dotted path, once for each type that it may have.
func (l *listing) addSchema(prefix string, whole *jsonschema.Schema) {
	var walk func(path string, schema *jsonschema.Schema, required bool)
	walk = func(path string, schema *jsonschema.Schema, required bool) {
		if name, ok := strings.CutPrefix(schema.Ref, "#/$defs/"); ok {
			schema = whole.Defs[name]
		}
		kinds := append(strings.Fields(schema.Type), schema.Types...)
		if schema.Const != nil {
			kinds = []string{fmt.Sprint("= ", *schema.Const)}
		} else if len(kinds)+len(schema.AnyOf) == 0 {
			kinds = []string{"any"}
		}
		for _, kind := range kinds {
			l.add("%s %s %s %s", prefix, path, kind, when(required, "required"))
		}
		for _, choice := range schema.AnyOf {
			walk(path, choice, required)
		}
		for name, property := range schema.Properties {
			walk(path+"."+name, property, slices.Contains(schema.Required, name))
		}
		if schema.Items != nil {
			walk(path+"[]", schema.Items, false)
		}
		if values := schema.AdditionalProperties; values != nil && values.Not == nil { // "not" is how false is read
			walk(path+".*", values, false)
		}
	}
	for name, property := range whole.Properties {
		walk(name, property, slices.Contains(whole.Required, name))
	}
}

func readSchema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join(schemaFolder, name+".json"))
	must(t, err)
	return parseSchema(t, raw)
}

func parseSchema(t *testing.T, raw []byte) *jsonschema.Schema {
	t.Helper()
	schema := new(jsonschema.Schema)
	must(t, json.Unmarshal(raw, schema))
	return schema
}
