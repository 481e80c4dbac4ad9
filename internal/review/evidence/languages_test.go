package evidence

import (
	"maps"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Each archive is one small program: a kiln that is heated and cooled, with a type beside it that has the same names.
func inEachLanguage(t *testing.T, check func(t *testing.T, files map[string]string)) {
	for _, language := range strings.Fields("c cpp csharp go java javascript kotlin php python ruby rust typescript") {
		archive, err := txtar.ParseFile("testdata/" + language + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		t.Run(language, func(t *testing.T) { check(t, apart(maps.Clone(files))) })
	}
}

func TestAChangedWriteBringsTheReaders(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		holds(t, quoted(t, files, "900", "1173", offerUsage, offerNamesakes), "which the changed code writes", "> 600", "/ 10", "!> 42")
	})
}

func TestAChangedReadBringsTheWriters(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		holds(t, quoted(t, files, "> 600", "> 873", offerUsage, offerNamesakes), "which the changed code reads", "= 900", "= 20", "!> 42")
	})
}

func TestAChangedHalfBringsTheOther(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		holds(t, quoted(t, files, "900", "1173", offerCounterparts), "the other half of", "= 20", "!= 37", "!> 600")
	})
}

func TestANewCallBringsTheBodyBehindAWrapper(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		call := "peak()"
		for path := range files {
			if strings.HasSuffix(path, ".java") || strings.HasSuffix(path, ".cs") {
				call = "Glaze.peak()"
			}
		}
		holds(t, quoted(t, files, "900", call, offerDefinitions), "cone(6)", "* 55")
	})
}

func TestANewMemberBringsTheSwitches(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		for _, content := range files {
			for line := range strings.Lines(content) {
				if strings.Contains(line, "first stage") {
					added := strings.NewReplacer("BISQUE", "RAKU", "Bisque", "Raku", "first stage", "quick", " = iota", "", " = 1", " = 3").Replace(line)
					holds(t, quoted(t, files, line, line+added, offerUsage, offerCallers), "777")
					return
				}
			}
		}
		t.Error("no member is marked")
	})
}

func TestANewFieldBringsTheConstructor(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, files map[string]string) {
		for _, content := range files {
			for line := range strings.Lines(content) {
				if strings.Contains(line, "in Celsius") {
					holds(t, quoted(t, files, line, line+strings.ReplaceAll(line, "heat", "fuel"), offerCounterparts), "gains one", "4242", "!= 37")
					return
				}
			}
		}
		t.Error("no field is marked")
	})
}
