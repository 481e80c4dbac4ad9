package notebook

import "testing"

func TestReadable(t *testing.T) {
	for source, want := range map[string]string{
		"{\"cells\": [{\n\"outputs\": [{\"source\": \"no\"}],\n\"source\": [\n\"a = \\\"1\\\"\\n\",\n\"b\"\n]}]}\n": "\n\n\na = \"1\"\nb\n\n",
		`{"cells": [{"source": "a\nb"}, {"source": []}]}`:                                                           `a\nb`,
		`{"cells": [{"source": ["cut sh`:                                                                            `{"cells": [{"source": ["cut sh`,
		`{"worksheets": []}`:                                                                                        `{"worksheets": []}`,
	} {
		if got := Readable("a.ipynb", source); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
