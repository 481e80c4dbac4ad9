package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// sharedArguments are those of every tool. The server's instructions describe them, once.
type sharedArguments struct {
	Budget   int    `json:"budget,omitempty"`
	Cursor   string `json:"cursor,omitempty"`
	Worktree string `json:"worktree,omitempty"`
}

func inputSchema[In any]() (*jsonschema.Resolved, error) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		return nil, err
	}
	shared, err := jsonschema.For[sharedArguments](nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(shared.Properties, schema.Properties)
	schema.Properties = shared.Properties
	simplify(schema)
	return schema.Resolve(nil)
}

// simplify leaves what every vendor's models accept: one type a value, and no closed objects.
func simplify(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	if len(schema.Properties) > 0 {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		simplify(property)
	}
	if schema.Items != nil {
		simplify(schema.Items)
	}
}

// readArguments refuses a name that the tool lacks, since ignoring it would answer another question.
func readArguments(raw json.RawMessage, schema *jsonschema.Resolved) (arguments map[string]any, shared sharedArguments, err error) {
	if len(raw) > 0 && json.Unmarshal(raw, &arguments) != nil {
		return nil, shared, errors.New("the arguments are not a JSON object; give each by its name")
	}
	properties, coerced := schema.Schema().Properties, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if properties[name] == nil {
			return nil, shared, fmt.Errorf("there is no argument %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(properties)), ", "))
		}
		if value := arguments[name]; value != nil && value != "" {
			coerced[name] = coerce(value, properties[name].Type)
		}
	}
	if convert(coerced, &shared) != nil {
		return nil, shared, errors.New("budget is a whole number, and cursor and worktree are strings")
	}
	if shared.Budget != 0 && shared.Budget < smallestBudget {
		return nil, shared, fmt.Errorf("a budget of %d is too small; give at least %d", shared.Budget, smallestBudget)
	}
	return coerced, shared, nil
}

// coerce reads a value that a model put in quotation marks, or gave in place of a list of one.
func coerce(value any, wanted string) any {
	quoted, isString := value.(string)
	if !isString || wanted == "string" {
		return value
	}
	var meant any
	_ = json.Unmarshal([]byte(quoted), &meant) // stays nil unless it is JSON
	if _, isList := meant.([]any); wanted == "array" && !isList {
		return []any{quoted}
	}
	if meant == nil {
		return value
	}
	return meant
}

func decode(arguments map[string]any, schema *jsonschema.Resolved, into any) error {
	if err := schema.Validate(arguments); err != nil {
		return fmt.Errorf("wrong arguments: %s", strings.NewReplacer("validating root: ", "", "validating ", "", "/properties/", "").Replace(err.Error()))
	}
	return convert(arguments, into)
}
