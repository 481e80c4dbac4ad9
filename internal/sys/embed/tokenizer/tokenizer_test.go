package tokenizer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	wordPieceFile = `{
  "added_tokens": [
    {"id": 9, "content": "[MASK]"},
    {"id": 10, "content": "Read_File", "normalized": true},
    {"id": 11, "content": "vocab", "single_word": true}
  ],
  "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "model": {
    "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 12,
    "vocab": {"[UNK]": 0, "read": 1, "##er": 2, "##e": 3, "\"": 4, "\u6587": 5, "cafe": 6, "файл": 7, "\\": 8}
  }
}`
	unigramFile = `{"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"}, "model": {"type": "Unigram", "unk_id": 0, "byte_fallback": true,
"vocab": [["<unk>", 0], ["▁", -1], ["▁a", -9.5], ["a", -2], ["b", -3e0], ["ab", -4], ["<0xC3>", -5], ["<0xA9>", -5]]}}`
	bpeFile = `{"normalizer": {"type": "Sequence", "normalizers": [{"type": "Replace", "pattern": {"Regex": "(?<=b)(?=[A-Z])"}, "content": " "}, {"type": "Lowercase"}]},
"pre_tokenizer": {"type": "ByteLevel"}, "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "Ġ": 2, "ab": 3, "Ġa": 4, "Ġab": 5, "ba": 6},
"merges": ["b a", ["a", "b"], "Ġ a", "Ġ ab"]}}`
)

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       []int32
	}{
		{wordPieceFile, `"Reader\"`, []int32{4, 1, 2, 8, 4}},
		{wordPieceFile, "CAFÉ文字\u00a0Файл", []int32{6, 5, 0, 0}}, // й loses its breve, as in BERT
		{wordPieceFile, "re\u200bad readx", []int32{1, 0}},
		{wordPieceFile, "readerererer readererererer", []int32{1, 2, 2, 2, 2, 0}},
		{wordPieceFile, "read[MASK]READ_FILE vocab vocabs", []int32{1, 9, 10, 11, 0}},
		{wordPieceFile, "read\xff", []int32{1}},
		{"\ufeff" + strings.ReplaceAll(wordPieceFile, "\n", "\r\n"), "read", []int32{1}},
		{unigramFile, "ab a", []int32{1, 5, 1, 3}},
		{unigramFile, "aéb??", []int32{1, 3, 6, 7, 4, 0}},
		{bpeFile, "abAb aba", []int32{3, 5, 4, 6}},
		{bpeFile, "", nil},
	} {
		tokenizer, err := Parse(c.file)
		if err != nil {
			t.Fatal(err)
		}
		for range 2 { // the second time from the memo
			if got := tokenizer.Encode(nil, c.text); !slices.Equal(got, c.want) {
				t.Errorf("%q gives %v, want %v", c.text, got, c.want)
			}
		}
	}
}

func TestWaysOfSplitting(t *testing.T) {
	for behavior, want := range map[string]string{
		"Removed":            "[a b c]",
		"Isolated":           "[a - b - - c]",
		"Contiguous":         "[a - b -- c]",
		"MergedWithPrevious": "[a- b- - c]",
		"MergedWithNext":     "[a -b - -c]",
	} {
		if got := fmt.Sprint(byPattern(literal("-"), behavior, false)(nil, "a-b--c", true)); got != want {
			t.Errorf("%s gives %s, want %s", behavior, got, want)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for want, edit := range map[string][2]string{
		`normaliser "Precompiled"`: {"BertNormalizer", "Precompiled"},
		`pre-tokeniser "Novel"`:    {"BertPreTokenizer", "Novel"},
		`algorithm "WordLevel"`:    {"WordPiece", "WordLevel"},
		"out of range":             {`"read": 1`, `"read": 99999999999`},
		"not in its vocabulary":    {`{"[UNK]": 0,`, `{`},
		"no vocabulary":            {`"vocab":`, `"words":`},
	} {
		if _, err := Parse(strings.Replace(wordPieceFile, edit[0], edit[1], 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, file := range []string{wordPieceFile, unigramFile} {
		for end := range len(file) {
			if _, err := Parse(file[:end]); err != errNotJSON { //nolint:errorlint // never wrapped
				t.Fatalf("cut at %d: %v", end, err)
			}
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	for _, file := range []string{wordPieceFile, unigramFile, bpeFile} {
		f.Add(file, "readAb [MASK] café 文 vocab\xff")
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := Parse(file)
		if err != nil {
			return
		}
		for _, id := range tokenizer.Encode(nil, text) {
			if id < 0 || int(id) >= tokenizer.Size() {
				t.Fatalf("id %d is outside a vocabulary of %d", id, tokenizer.Size())
			}
		}
	})
}
