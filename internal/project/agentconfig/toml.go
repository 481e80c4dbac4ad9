package agentconfig

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const codexTable = "[mcp_servers." + serverName + "]\ncommand = \"dossier\"\nargs = [\"mcp\"]\n"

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
