package dependencies

import "github.com/tidwall/gjson"

// parseObject checks first, since gjson reads broken text without a word.
func parseObject(content string) (gjson.Result, error) {
	if root := gjson.Parse(content); root.IsObject() && gjson.Valid(content) {
		return root, nil
	}
	return gjson.Result{}, errMalformed
}
