package agentconfig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/sys/userconfig"
)

// jsonEntry adds the server, with a field on each line of fields, under a key of the
// top object. Comments and trailing commas are allowed.
func jsonEntry(key, fields string) func(string) (string, error) {
	return func(config string) (string, error) {
		if _, err := hujson.Parse([]byte(config + "\n{}")); err == nil { // nothing but comments
			config = strings.TrimLeft(strings.TrimRight(config, " \t\n")+"\n{}\n", "\n")
		}
		parsed, err := hujson.Parse([]byte(config + "\n")) // a comment needs its line end
		if err != nil {
			return "", fmt.Errorf("it is not valid JSON (%s); mend it", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		if !isObject(&parsed) {
			return "", errors.New("it holds no JSON object; mend it")
		}
		unit := cmp.Or(memberIndent(config, &parsed), "  ")
		entry := block(serverName, strings.ReplaceAll(fields, "\n", ",\n"), unit)
		servers := member(&parsed, key)
		if servers == nil {
			return insert(config, &parsed, block(key, entry, unit), unit), nil
		}
		if !isObject(servers) {
			return "", fmt.Errorf("its %q is no object; mend or remove that", key)
		}
		if member(servers, serverName) != nil {
			return config, nil
		}
		// OpenCode 2 keeps them a level down.
		if inner := member(servers, "servers"); key == "mcp" && isObject(inner) && member(inner, "type") == nil {
			if servers = inner; member(servers, serverName) != nil {
				return config, nil
			}
		}
		return insert(config, servers, entry, unit), nil
	}
}

func isObject(value *hujson.Value) bool { return value != nil && value.Value.Kind() == '{' }

func members(object *hujson.Value) []hujson.ObjectMember {
	return object.Value.(*hujson.Object).Members
}

// member gives the last of that name, as JSON's readers do, or nil.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, m := range slices.Backward(members(object)) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return &m.Value
		}
	}
	return nil
}

func block(name, body, unit string) string {
	return fmt.Sprintf("%q: {\n%s\n}", name, indented(body, unit))
}

func indented(lines, by string) string { return by + strings.ReplaceAll(lines, "\n", "\n"+by) }

// indentAt is the white space that starts the line which holds offset.
func indentAt(config string, offset int) string {
	line := config[strings.LastIndexByte(config[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// memberIndent is that of the object's first member, if that has a line of its own.
func memberIndent(config string, object *hujson.Value) string {
	if all := members(object); len(all) > 0 && strings.Contains(config[object.StartOffset:all[0].Name.StartOffset], "\n") {
		return indentAt(config, all[0].Name.StartOffset)
	}
	return ""
}

// insert makes entry the object's last member, after any comment on the one before.
func insert(config string, object *hujson.Value, entry, unit string) string {
	outer, closing := indentAt(config, object.StartOffset), object.EndOffset-1
	before := strings.TrimRight(config[:closing], " \t\n")
	if all := members(object); len(all) > 0 {
		if last := all[len(all)-1].Value; last.AfterExtra != nil { // a trailing comma
			entry += ","
		} else {
			before = before[:last.EndOffset] + "," + before[last.EndOffset:]
		}
	}
	return before + "\n" + indented(entry, cmp.Or(memberIndent(config, object), outer+unit)) + "\n" + outer + config[closing:]
}

// codexVariables is what the server reads from its environment. Codex passes on little but HOME and PATH unless it is named.
var codexVariables = slices.Concat([]string{"DOSSIER_CACHE_DIR"}, userconfig.Variables(), []string{
	"OPENAI_API_KEY", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE",
	"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy",
})

var codexTable = "[mcp_servers." + serverName + "]\ncommand = \"dossier\"\nargs = [\"mcp\"]\n" +
	"env_vars = [\n  \"" + strings.Join(codexVariables, "\",\n  \"") + "\",\n]\n"

func addToTOML(config string) (string, error) {
	if has, err := hasServer(config); err != nil || has {
		return config, err
	}
	if config != "" && !strings.HasSuffix(config, "\n\n") {
		config = strings.TrimSuffix(config, "\n") + "\n\n"
	}
	config += codexTable
	if has, _ := hasServer(config); !has {
		return "", errors.New(`its mcp_servers takes no further table; add dossier = { command = "dossier", args = ["mcp"] } to it`)
	}
	return config, nil
}

func hasServer(config string) (bool, error) {
	var parsed map[string]any
	if err := toml.Unmarshal([]byte(config), &parsed); err != nil {
		where := ""
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			where = fmt.Sprintf("line %d: ", line)
		}
		return false, fmt.Errorf("it is not valid TOML (%s%s); mend it", where, strings.TrimPrefix(err.Error(), "toml: "))
	}
	servers, _ := parsed["mcp_servers"].(map[string]any)
	return servers[serverName] != nil, nil
}
