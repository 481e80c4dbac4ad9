package qdrant

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/sys/qdrant/qdranttest"
)

// TestTrafficFollowsTheOpenAPIDescription reads Qdrant's description from
// DOSSIER_TEST_QDRANT_OPENAPI, or from beside the repository.
func TestTrafficFollowsTheOpenAPIDescription(t *testing.T) {
	source, err := os.ReadFile(cmp.Or(os.Getenv("DOSSIER_TEST_QDRANT_OPENAPI"), "../../../../shared/specs/qdrant-openapi.json"))
	if err != nil {
		t.Skip("set DOSSIER_TEST_QDRANT_OPENAPI to Qdrant's openapi.json")
	}
	api := gjson.Parse(strings.ReplaceAll(string(source), "#/components/schemas/", "#/$defs/"))
	validate := validator(t, api)
	for _, exchange := range everyKindOfExchange(t) {
		path := regexp.MustCompile(`dossier-[\w-]+`).ReplaceAllString(exchange.URL.Path, "{collection_name}")
		name, operation := exchange.Method+" "+path, api.Get("paths").Map()[path].Get(strings.ToLower(exchange.Method))
		if !operation.Exists() {
			t.Fatalf("there is no %s", name)
		}
		for parameter := range exchange.URL.Query() {
			if !operation.Get(fmt.Sprintf("parameters.#(name==%q)", parameter)).Exists() {
				t.Errorf("%s has no parameter %s", name, parameter)
			}
		}
		const schema = ".content.application/json.schema"
		if body := operation.Get("requestBody" + schema); body.Exists() {
			if err := validate(body, exchange.Request); err != nil {
				t.Errorf("request of %s: %v", name, err)
			}
			if validate(body, append([]byte(`{"misspelt": 1,`), exchange.Request[1:]...)) == nil {
				t.Errorf("%s accepts anything", name)
			}
		}
		class := "4XX"
		if exchange.Status == http.StatusOK {
			class = "200"
		}
		if err := validate(operation.Get("responses."+class+schema), exchange.Reply); err != nil {
			t.Errorf("reply %d of %s: %v", exchange.Status, name, err)
		}
	}
}

func everyKindOfExchange(t *testing.T) []qdranttest.Exchange {
	server, repository, vectors := qdranttest.New(t), rand.Text(), chunks(4)
	first, late := open(t, server, repository, testModel), open(t, server, repository, testModel)
	store(t, first, chunks(2))
	store(t, late, vectors)
	wantFetched(t, first, hashesOf(vectors), vectors)
	if matches, err := first.Nearest(t.Context(), vectors["chunk0"], hashesOf(vectors), 2); err != nil || len(matches) != 2 {
		t.Errorf("got %v, %v", matches, err)
	}
	return server.Exchanges()
}

func validator(t *testing.T, api gjson.Result) func(schema gjson.Result, document []byte) error {
	definitions := strict(api.Get("components.schemas").Value())
	compiled := map[string]*jsonschema.Resolved{}
	return func(schema gjson.Result, document []byte) error {
		if compiled[schema.Raw] == nil {
			var root jsonschema.Schema
			source, err := json.Marshal(map[string]any{"$defs": definitions, "allOf": []any{strict(schema.Value())}})
			if err = cmp.Or(err, json.Unmarshal(source, &root)); err == nil {
				compiled[schema.Raw], err = root.Resolve(nil)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		return compiled[schema.Raw].Validate(gjson.ParseBytes(document).Value())
	}
}

// strict turns OpenAPI 3.0 into JSON Schema, where a bare "nullable" would
// allow anything, and refuses fields that are not described.
func strict(node any) any {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			strict(item)
		}
	case map[string]any:
		for _, child := range node {
			strict(child)
		}
		if kind, typed := node["type"].(string); typed && node["nullable"] == true {
			node["type"] = []any{kind, "null"}
		} else if node["nullable"] == true && len(node) == 1 {
			node["type"] = "null"
		}
		if _, open := node["additionalProperties"]; node["properties"] != nil && !open {
			node["additionalProperties"] = false
		}
	}
	return node
}
