package config

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

func publishedSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	var schema jsonschema.Schema
	raw, err := os.ReadFile("../../../schemas/config.json")
	if err := errors.Join(err, json.Unmarshal(raw, &schema)); err != nil {
		t.Fatal(err)
	}
	return &schema
}

// leafKeys lists the dotted keys that take something other than a map.
func leafKeys(schema *jsonschema.Schema, prefix string) (keys []string) {
	for _, choice := range schema.AnyOf {
		keys = append(keys, leafKeys(choice, prefix)...)
	}
	for name, property := range schema.Properties {
		keys = append(keys, leafKeys(property, prefix+"."+name)...)
	}
	if schema.AnyOf == nil && schema.Properties == nil {
		keys = append(keys, prefix[1:])
	}
	return keys
}

func TestSchemaHasEveryKey(t *testing.T) {
	c := Config{alertKinds: slices.Collect(maps.Keys(publishedSchema(t).Properties["silence"].Properties))} // package alerts checks these
	want := slices.AppendSeq(slices.Collect(maps.Keys(c.ownSettings())), maps.Keys(c.sharedSettings(&Guidance{})))
	got := leafKeys(publishedSchema(t), "")
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the schema has %q\nthe config has %q", got, want)
	}
}

func TestSchemaJudgesConfigs(t *testing.T) {
	schema, err := publishedSchema(t).Resolve(nil)
	manual, readErr := os.ReadFile("../../../docs/configuration.md")
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	for source, valid := range map[string]bool{example: true, "budget: 8000": true, "budget: 100": false, "similar: {limt: 2}": false} {
		var value map[string]any
		if err := yaml.Unmarshal([]byte(source), &value); err != nil || len(value) == 0 {
			t.Fatal(source, err)
		}
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("%s: %v", source, err)
		}
	}
}
