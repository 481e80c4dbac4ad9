package graph

import "testing"

func TestPreludesParse(t *testing.T) {
	for family, rules := range dialects {
		if name := rules().prelude; name != "" {
			if facts := preludeFacts(name); facts.Partial || len(facts.Definitions) == 0 {
				t.Errorf("the prelude of %s has a syntax error", family)
			}
		}
	}
}
