package tokenizer

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// model spells one word in tokens.
type model interface {
	encode(word string) []int32
}

func parseModel(spec map[string]gjson.Result, v *vocabulary) (model, error) {
	if v == nil {
		return nil, errors.New("it has no vocabulary")
	}
	if unknown := spec["unk_token"]; unknown.Type == gjson.String {
		var found bool
		if v.unknown, found = v.id(unknown.Str); !found {
			return nil, fmt.Errorf("its unknown token %.20q is not in its vocabulary", unknown.Str)
		}
	}
	// Old files name no type, and are told apart by their fields.
	switch kind := spec["type"].Str; {
	case v.scores != nil:
		return parseUnigram(spec, v)
	case kind == "BPE", kind == "" && spec["merges"].Exists():
		return parseBPE(spec, v)
	case kind == "WordPiece", kind == "" && spec["max_input_chars_per_word"].Exists():
		return parseWordPiece(spec, v)
	default:
		return nil, &UnsupportedError{"algorithm", kind}
	}
}
