package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dossier/dossier/internal/base/text"
)

// longestError bounds an error, which may repeat an argument, in bytes.
const longestError = 1000

// tool describes a tool to a model. The zero flags mean one that only reads the repository.
type tool struct {
	name, description string
	writes            bool // it changes files
	destroys          bool // it may remove or replace them
	reachesOut        bool // it may contact what its arguments or sources name
}

// reply is a tool's answer. The frame cuts it into pages that fit the budget.
type reply struct {
	// texts each start a page. Most tools have one.
	texts []string
	later later
	// question, if set, goes to the client as it is, in place of an answer.
	question *mcp.CallToolResult
}

// later is the texts that follow a reply's own, and are written only if a client reads on. Each should fit a page.
type later struct {
	count int
	write func(ctx context.Context, from, to int) ([]string, error)
}

func say(text string) reply { return reply{texts: []string{text}} }

// tell gives a result as render writes it, with its notes.
func tell[T any](c *call, result T, render func(io.Writer, T)) reply {
	var out strings.Builder
	c.noteAbout(result)
	render(&out, result)
	return say(out.String())
}

var tools []func(*Server) error

// register adds a tool, from its file's init. The fields of In are its arguments:
// a json tag without omitempty makes one required, and a jsonschema tag describes it.
func register[In any](t tool, run func(context.Context, *call, In) (reply, error)) {
	tools = append(tools, func(s *Server) error {
		schema, err := inputSchema[In]()
		if err != nil {
			return fmt.Errorf("the tool %s: %w", t.name, err)
		}
		answer := func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			arguments, shared, err := readArguments(request.Params.Arguments, schema)
			switch {
			case err != nil:
				return nil, err
			case shared.Cursor != "":
				return s.nextPage(ctx, t.name, shared)
			}
			var in In
			if err := decode(arguments, schema, &in); err != nil {
				return nil, err
			}
			return s.firstPage(ctx, request, shared, func(c *call) (reply, error) { return run(ctx, c, in) })
		}
		s.protocol.AddTool(&mcp.Tool{Name: t.name, Description: t.description, InputSchema: schema.Schema(), Annotations: t.annotations()}, s.guarded(answer))
		return nil
	})
}

func (t tool) annotations() *mcp.ToolAnnotations {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: !t.writes, IdempotentHint: !t.writes, OpenWorldHint: &t.reachesOut}
	if t.writes {
		hints.DestructiveHint = &t.destroys
	}
	return hints
}

// guarded makes a call wait its turn, and gives any failure to the model as one line.
func (s *Server) guarded(answer mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a bug in Dossier stopped this call (%v); please report it", cause)
			}
			if err != nil {
				result, err = textResult(text.Clip(text.OneLine(cmp.Or(ctx.Err(), err).Error()), longestError)), nil
				result.IsError = true
			}
		}()
		return answer(ctx, request)
	}
}

func textResult(content string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.TrimRight(content, "\n")}}}
}

// convert copies a value into another type, through its JSON.
func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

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
