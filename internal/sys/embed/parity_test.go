//go:build integration

package embed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestParity compares ids and vectors with those of the Python model2vec package.
// DOSSIER_TEST_MODEL2VEC_PYTHON names a Python that has it, and DOSSIER_TEST_MODELS lists
// folders of real models to compare as well.
func TestParity(t *testing.T) {
	texts := parityTexts(t)
	input, _ := json.Marshal(texts)
	arguments := append([]string{"testdata/reference.py", t.TempDir()}, filepath.SplitList(os.Getenv("DOSSIER_TEST_MODELS"))...)
	python := exec.Command(cmp.Or(os.Getenv("DOSSIER_TEST_MODEL2VEC_PYTHON"), "python3"), arguments...)
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatalf("%v; install model2vec, and set DOSSIER_TEST_MODEL2VEC_PYTHON to the Python that has it", err)
	}
	var references []struct {
		Dir     string
		IDs     [][]int32
		Vectors [][]float64
	}
	if err := json.Unmarshal(output, &references); err != nil || len(references) == 0 {
		t.Fatalf("no references: %v", err)
	}
	isolate(t)
	for _, want := range references {
		t.Run(filepath.Base(want.Dir), func(t *testing.T) {
			model, err := openStatic("test", want.Dir)
			if err != nil {
				t.Fatal(err)
			}
			lowest := 1.0
			for i, vector := range mustEmbed(t, model, texts...) {
				if got := model.tokens(nil, texts[i]); !slices.Equal(got, want.IDs[i]) {
					t.Fatalf("%+.200q gives %d ids, want %d:\n%v\n%v", texts[i], len(got), len(want.IDs[i]), got, want.IDs[i])
				}
				if len(want.IDs[i]) > 0 {
					lowest = min(lowest, exactCosine(vector.Floats(), want.Vectors[i]))
				}
			}
			if t.Logf("%d texts, lowest cosine %.5f", len(texts), lowest); !(lowest >= 0.999) {
				t.Fail()
			}
		})
	}
}

func exactCosine(unit []float32, other []float64) float64 {
	var dot, squares float64
	for i, x := range other {
		dot, squares = dot+x*float64(unit[i]), squares+x*x
	}
	return dot / math.Sqrt(squares)
}

// parityTexts are this package's source, many scripts, and seeded mixtures of them.
func parityTexts(t *testing.T) []string {
	texts := []string{
		"", " \t\n", "parseHTTPResponse2XML snake_case_name kebab-case $x @y ^z `q` a+b=c|d~e",
		"用户登录失败时重试三次", "ファイルを読み込んで、設定をパースします。ｶﾀｶﾅ", "사용자 설정을 읽습니다",
		"Проверить, что файл существует. Ёжик й", "ΟΔΟΣ οδός Σίσυφος", "قراءة المَلَفّ ١٢٣", "קוֹבֶץ הגדרות",
		"फ़ाइल पढ़ें और लिखें", "อ่านไฟล์การตั้งค่า", "Tiếng Việt đọc tệp", "İstanbul ıI Straße ẞ ǅ ﬁ ﬀ ½ ² Ⅷ ＡＢ",
		"café cafe\u0301 naïve Ångström", "😀 👩‍👩‍👧 🇯🇵 ❤️ 𠀀 𝒳 → ≠ € © « » — … ¿",
		"a\x00b\x07c\x1fd\x7fe\u0085f\u00a0g\u00adh\u200bi\u2028j\u3000k\ufeffl\ufffdm\ue000n\vo\fp\r\nq",
		"[MASK] x[UNK]y [mask] [PAD] [CLS] <s>", "if err != nil { x  :=  context, text }; IF ERR texts", "it's they'll 1234567 3.14",
		strings.Repeat("a", 100) + " " + strings.Repeat("b", 101), strings.Repeat("ᚠ a ", 700), strings.Repeat("я.", 3000),
	}
	runes := []rune(strings.Join(texts[:len(texts)-3], " "))
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var mixture []rune
		for range 1 + random.IntN(12) {
			at := random.IntN(len(runes) - 6)
			mixture = append(mixture, runes[at:at+1+random.IntN(6)]...)
		}
		texts = append(texts, string(mixture))
	}
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(append(texts, string(source[:bytes.LastIndexByte(source[:min(len(source), 6000)], '\n')])), strings.Split(string(source), "\n\n")...)
	}
	return texts
}
