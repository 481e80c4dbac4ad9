package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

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
	// question, if set, goes to the client as it is, in place of an answer.
	question *mcp.CallToolResult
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
