package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/secrets"
)

const (
	draws = 20 // of credentials for each form; it counts only if all are masked
	alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

var slot = regexp.MustCompile(`<<(pw|word|key|hex|b64)>>`)

func scoreForms(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	forms := strings.Split(string(data), "\n== ")[1:]
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	for _, form := range forms {
		path, body, _ := strings.Cut(form, "\n")
		missed := 0
		for range draws {
			if leaks(path, body, random) {
				missed++
			}
		}
		if missed == 0 {
			passed++
		} else {
			fmt.Printf("missed %d of %d times: %s: %q\n", missed, draws, path, body)
		}
	}
	fmt.Printf("%d of %d forms are masked\n", passed, len(forms))
	return nil
}

// leaks reports whether any six characters of a credential outlive masking.
func leaks(path, body string, random *rand.Rand) bool {
	const piece = 6
	var pieces []string
	shown := secrets.Mask(path, slot.ReplaceAllStringFunc(body, func(kind string) string {
		value := makeUp(strings.Trim(kind, "<>"), random)
		for i := range len(value) - piece + 1 {
			pieces = append(pieces, value[i:i+piece])
		}
		return value
	})+"\n")
	return slices.ContainsFunc(pieces, func(p string) bool { return strings.Contains(shown, p) })
}

func makeUp(kind string, random *rand.Rand) string {
	draw := func(from string, n int) string {
		out := make([]byte, n)
		for i := range out {
			out[i] = from[random.IntN(len(from))]
		}
		return string(out)
	}
	switch kind {
	case "pw":
		return draw(alnum, 5) + draw("!@%^*-_+", 1) + draw(alnum, 7) + draw("0123456789", 1)
	case "word":
		words := []string{"Winter", "falcon", "Marmalade", "tigerlily"}
		return words[random.IntN(len(words))] + draw("0123456789", 2+random.IntN(3))
	case "hex":
		return draw("0123456789abcdef", 40)
	case "b64":
		return draw(alnum+"+/", 43) + "="
	}
	return draw(alnum, 32)
}
