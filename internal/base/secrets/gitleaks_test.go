package secrets

import (
	"math/rand/v2"
	resyntax "regexp/syntax"
	"strings"
	"testing"
)

// spell writes a random string that the expression matches, its assertions aside.
func spell(out *strings.Builder, re *resyntax.Regexp, random *rand.Rand) {
	times := 1
	switch re.Op {
	case resyntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case resyntax.OpAnyChar, resyntax.OpAnyCharNotNL:
		out.WriteRune('a' + random.Int32N(26))
	case resyntax.OpCharClass:
		var choices []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], ' '); r <= min(re.Rune[i+1], '~'); r++ {
				choices = append(choices, r)
			}
		}
		if len(choices) == 0 {
			choices = re.Rune
		}
		out.WriteRune(choices[random.IntN(len(choices))])
	case resyntax.OpAlternate:
		spell(out, re.Sub[random.IntN(len(re.Sub))], random)
		return
	case resyntax.OpQuest, resyntax.OpStar:
		times = random.IntN(2)
	case resyntax.OpPlus:
		times = 12
	case resyntax.OpRepeat:
		times = re.Min + random.IntN(min(max(re.Max-re.Min, 0), 20)+1)
	}
	for range times {
		for _, sub := range re.Sub {
			spell(out, sub, random)
		}
	}
}

// The keyword windows and quick tests must not lose what a rule finds by reading all the text.
func TestEveryRuleOfGitleaksStillFires(t *testing.T) {
	paths := map[string]string{"freemius-secret-key": "a.php", "hashicorp-tf-password": "a.tf", "nuget-config-password": "nuget.config"}
	random, formats := rand.New(rand.NewPCG(5, 6)), loadFormats()
	if len(formats) < 200 {
		t.Fatalf("only %d rules", len(formats))
	}
	for _, f := range formats {
		if f.Regex.compiled == nil {
			continue // it goes by a binary file's name
		}
		tree, err := resyntax.Parse(f.Regex.compiled().String(), resyntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		found, missed := 0, 0
		for range 40 {
			var sample strings.Builder
			spell(&sample, tree, random)
			text := "see " + sample.String() + " " + f.Keywords[0] + "\n"
			if secret := plainly(f, text); secret != "" {
				found++
				if strings.Contains(Mask(paths[f.ID], text), secret) {
					missed++
				}
			}
		}
		// A rare short token has no digit, and passes for a word.
		if found == 0 || missed*10 > found {
			t.Errorf("%s: missed %d of %d", f.ID, missed, found)
		}
	}
}

// plainly gives the secret that gitleaks' own procedure finds in text, if any.
func plainly(f *format, text string) string {
	groups := f.Regex.compiled().FindStringSubmatchIndex(text)
	if groups == nil {
		return ""
	}
	from, to := f.secretIn(groups)
	if secret := text[from:to]; f.isPlausible(secret, text[groups[0]:groups[1]], text) {
		return secret
	}
	return ""
}
