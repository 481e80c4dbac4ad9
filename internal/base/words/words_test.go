package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for prose, want := range map[string]string{
		"Größe: retry_max 缓存": "größe retry max 缓 存",
		"Don't parseURL v2":   "don t parseurl v2",
		"⚠️ 다음 단계":            "다음 단계",
	} {
		if got := strings.Join(Split(prose), " "); got != want {
			t.Errorf("%q: got %q, want %q", prose, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	for name, want := range map[string]string{
		"parseURL": "parse url", "HTTPServer2": "http server2", "__init__": "init", "getURLs": "get urls", "URLsFor": "urls for",
		"base64Encode": "base64 encode", "MAX_AGE": "max age", "x": "x", "read-only.md": "read only md", "_": "", "": "",
		"größeÄndern": "größe ändern", "検索API結果": "検索 api 結果", "API를": "api 를", "a\xffb": "a b",
	} {
		if got := strings.Join(Parts(name), " "); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	if got := strings.Join(LetterParts("oauth2token3"), " "); got != "oauth token" {
		t.Errorf("without digits, they are %q", got)
	}
}

func TestStem(t *testing.T) {
	for want, relatives := range map[string]string{
		"rout": "route routes router routing routed", "entr": "entry entries", "log": "log logs logging logger",
		"valid": "validate validation validator", "status": "status", "sha11": "sha11",
	} {
		for word := range strings.FieldsSeq(relatives) {
			if got := Stem(word); got != want || string(Stem([]byte(word))) != want {
				t.Errorf("%s: got %s, want %s", word, got, want)
			}
		}
	}
}

func TestStopWords(t *testing.T) {
	for word, want := range map[string][2]bool{"The": {true, true}, "never": {true, false}, "cart": {false, false}} {
		if got := [2]bool{IsStop(word), IsGrammar(word)}; got != want {
			t.Errorf("%s: stop and grammar are %v, want %v", word, got, want)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add("HTTPServer2_größe検索 URLs")
	f.Fuzz(func(t *testing.T, name string) {
		// Both splitters keep the same characters, though they cut them apart differently.
		if parts, words := strings.Join(Parts(name), ""), strings.Join(Split(name), ""); parts != words {
			t.Fatalf("the parts hold %q, and the words %q", parts, words)
		}
	})
}
