package agentconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/safefile"
)

func TestEdits(t *testing.T) {
	const local = `"dossier": {|  "type": "local",|  "command": ["dossier", "mcp"]|}`
	at := func(indent string) string { return indented(strings.ReplaceAll(local, "|", "\n"), indent) }
	fresh := "{\n  \"mcp\": {\n" + at("    ") + "\n  }\n}\n"
	for name, test := range map[string]struct{ client, before, want string }{
		"empty":         {"opencode", " \n", fresh},
		"only comments": {"opencode", "// none yet", "// none yet\n" + fresh},
		"a comment on the last member": {
			"opencode", "{\n  \"mcp\": {\n    \"a\": {} // ours\n  }\n} // end",
			"{\n  \"mcp\": {\n    \"a\": {}, // ours\n" + at("    ") + "\n  }\n} // end",
		},
		"trailing commas": {
			"opencode", "{\n  \"mcp\": {\n    \"servers\": {\n      \"a\": {},\n    },\n  },\n}",
			"{\n  \"mcp\": {\n    \"servers\": {\n      \"a\": {},\n" + at("      ") + ",\n    },\n  },\n}",
		},
		"tabs, a BOM and CRLF": {
			"opencode", "\ufeff{\r\n\t\"n\": 1.50\r\n}\r\n",
			"\ufeff" + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace("{\n\t\"n\": 1.50,"+fresh[1:]),
		},
		"UTF-16":          {"opencode", "\xff\xfe{\x00}\x00\n\x00", fresh},
		"there already":   {"claude", `{"mcpServers":{"dossier":{"url":"x"}}}`, `{"mcpServers":{"dossier":{"url":"x"}}}`},
		"toml":            {"codex", "# ours\n[mcp_servers.a]\ncommand = 'a'", "# ours\n[mcp_servers.a]\ncommand = 'a'\n\n" + codexTable},
		"toml has it":     {"codex", "mcp_servers.dossier.command = 'x'", "mcp_servers.dossier.command = 'x'"},
		"invalid JSON":    {"claude", "{\n\"a\" 1}", "error: line 2"},
		"a list":          {"claude", "[]", "error: no JSON object"},
		"null servers":    {"vscode", `{"servers":null}`, `error: "servers" is no object`},
		"invalid TOML":    {"codex", "\na = = 1", "error: line 2"},
		"an inline table": {"codex", "mcp_servers = { a = { command = 'a' } }", "error: takes no further table"},
	} {
		t.Run(name, func(t *testing.T) {
			root, path := t.TempDir(), clients[test.client].paths[0]
			if err := safefile.Write(root, path, []byte(test.before)); err != nil {
				t.Fatal(err)
			}
			edit, err := Plan(root, test.client)
			if want, fails := strings.CutPrefix(test.want, "error: "); fails || err != nil {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Fatalf("got %v, want %s", err, test.want)
				}
				return
			}
			if err := edit.Apply(root); err != nil {
				t.Fatal(err)
			}
			if got, _ := os.ReadFile(filepath.Join(root, path)); string(got) != test.want {
				t.Errorf("got:\n%q\nwant:\n%q", got, test.want)
			}
		})
	}
}

// An edit only inserts, and leaves a file in which the server is then found.
func FuzzAdd(f *testing.F) {
	for _, seed := range []string{"", `{"mcp":{"a":[1,],/* } */}}`, `{"servers":{ }} // x`, "[a]\nb = '''\n'''"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		for name, client := range clients {
			after, err := client.add(before)
			if err != nil {
				continue
			}
			if again, err := client.add(after); err != nil || again != after {
				t.Errorf("%s: a second edit of %q gives %q, %v", name, after, again, err)
			}
			rest := after
			for _, b := range []byte(strings.Join(strings.Fields(before), "")) {
				at := strings.IndexByte(rest, b)
				if at < 0 {
					t.Fatalf("%s: %q lost something in %q", name, before, after)
				}
				rest = rest[at+1:]
			}
		}
	})
}
