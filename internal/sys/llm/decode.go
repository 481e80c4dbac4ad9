package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
)

var (
	objectStart = regexp.MustCompile(`\{\s*(["'}]|//|\w+\s*:)`)
	wholeList   = regexp.MustCompile("(?s)^(?:```\\w*)?\\s*(\\[.*\\])\\s*(?:```)?$")
)

// Decode finds the object that schema describes in a model's reply, and decodes it into
// out. Prose, fences, comments, trailing commas and raw line breaks in strings do no harm.
func Decode(answer string, schema json.RawMessage, out any) error {
	answer = strings.TrimSpace(answer)
	if thought, rest, found := strings.Cut(answer, "</think>"); found && !strings.HasPrefix(thought, "{") {
		answer = strings.TrimSpace(rest)
	}
	required := gjson.GetBytes(schema, "required").Array()
	if list := wholeList.FindStringSubmatch(answer); list != nil && len(required) == 1 && gjson.Valid(list[1]) {
		answer = "{" + required[0].Raw + ":" + list[1] + "}"
	}
	object := likeliestObject(answer, required)
	if object == "" {
		return errors.New("it holds no JSON object")
	}
	data, err := hujson.Standardize(escapeControls(object))
	if err != nil {
		return fmt.Errorf("its JSON is invalid: %s", errorExcerpt(strings.TrimPrefix(err.Error(), "hujson: ")))
	}
	if reason := Failure(gjson.ParseBytes(data)); reason != "" {
		return fmt.Errorf("it reports a failure: %s", reason)
	}
	fields := gjson.ParseBytes(data).Map()
	for _, key := range required {
		nullable := strings.Contains(gjson.GetBytes(schema, "properties."+key.Str+".type").Raw, `"null"`)
		if field, has := fields[key.Str]; !has || field.Type == gjson.Null && !nullable {
			return fmt.Errorf("its JSON lacks %s", key.Raw)
		}
	}
	// A failed attempt must leave nothing behind in out.
	fresh := reflect.New(reflect.TypeOf(out).Elem())
	if err := json.Unmarshal(data, fresh.Interface()); err != nil {
		return fmt.Errorf("its JSON has the wrong shape: %w", err)
	}
	reflect.ValueOf(out).Elem().Set(fresh.Elem())
	return nil
}

// Failure gives the error that an object reports in place of an answer or beside one, or "".
func Failure(object gjson.Result) string {
	for _, path := range []string{"error", "errors", "is_error"} {
		if fault := object.Get(path); fault.Type == gjson.True || fault.Str != "" || fault.Num != 0 || len(fault.Map()) > 0 || fault.Get("#").Int() > 0 {
			return errorExcerpt(cmp.Or(fault.Get("message").Str, fault.Get("0.message").Str, fault.Str, object.Get("result").Str, object.Get("message").Str, fault.Raw))
		}
	}
	return ""
}

// likeliestObject is the longest of the objects that name the most required keys, valid
// or not: an empty example in the prose must not stand in for a broken answer.
func likeliestObject(answer string, required []gjson.Result) (best string) {
	mostKeys := 0
	for {
		at := objectStart.FindStringIndex(answer)
		if at == nil {
			return best
		}
		object := answer[at[0]:]
		object = object[:objectLength(object)]
		keys := convert.Count(required, func(key gjson.Result) bool { return strings.Contains(object, key.Str) })
		if keys > mostKeys || keys == mostKeys && len(object) > len(best) {
			best, mostKeys = object, keys
		}
		answer = answer[at[0]+len(object):]
	}
}

// objectLength measures the object that s starts with. One that never closes takes all of s.
func objectLength(s string) int {
	depth, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// escapeControls mends the line breaks, tabs and lone backslashes that models leave in quoted code.
func escapeControls(object string) []byte {
	mended := make([]byte, 0, len(object))
	quoted := false
	for i := 0; i < len(object); i++ {
		switch c := object[i]; {
		case c == '"':
			quoted = !quoted
			mended = append(mended, c)
		case quoted && c == '\\' && i+1 < len(object) && strings.IndexByte(`"\/bfnrtu`, object[i+1]) >= 0:
			i++
			mended = append(mended, c, object[i])
		case quoted && (c < ' ' || c == '\\'):
			mended = fmt.Appendf(mended, `\u%04x`, c)
		default:
			mended = append(mended, c)
		}
	}
	return mended
}
