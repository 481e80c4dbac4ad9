package related

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/review/impact"
)

// followNames leads to the files that are named like these, or lie near them.
func followNames(in *Input, out *collector, files []*impact.File) {
	inFolder, byTopic := map[string][]string{}, map[string][]string{}
	var hints []string // a file of the same topic has one of these in its path
	for _, file := range files {
		inFolder[path.Dir(file.Path)] = nil
		hint, _, _ := strings.Cut(topic(file.Path), "_")
		hints = append(hints, hint)
	}
	for _, file := range in.New.Files() {
		folder := cmp.Or(file.Path[:max(strings.LastIndexByte(file.Path, '/'), 0)], ".")
		if neighbours, wanted := inFolder[folder]; wanted {
			inFolder[folder] = append(neighbours, file.Path)
		}
		if folder == "." || slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(file.Path, hint) }) {
			byTopic[topic(file.Path)] = append(byTopic[topic(file.Path)], file.Path)
		}
	}
	maps.DeleteFunc(byTopic, func(_ string, namesakes []string) bool { return !slices.ContainsFunc(namesakes, out.isOpen) })
	for _, file := range files {
		neighbours := inFolder[path.Dir(file.Path)]
		for _, neighbour := range neighbours {
			out.lead(neighbour, SameFolder, 2/math.Sqrt(float64(len(neighbours))+2), "beside "+file.Path)
		}
		followTopic(out, file, byTopic[topic(file.Path)])
	}
	for _, file := range files {
		own, subject := nameWords(topic(file.Path)), subjectWords(file.Path)
		for other, lead := range out.Leads {
			if lead.Other {
				out.lead(other, SameSubject, overlap(subject, subjectWords(other)), "about the same as "+file.Path)
			}
			if path.Dir(other) == path.Dir(file.Path) && classify.Stem(other) == classify.Stem(file.Path) {
				out.lead(other, Companion, 1, "the companion of "+file.Path)
			}
			out.lead(other, SameName, overlap(own, nameWords(topic(other))), "named like "+file.Path)
		}
	}
}

// followTopic pairs a file with its test, or a test with its subject: of the namesakes, the nearest.
func followTopic(out *collector, file *impact.File, namesakes []string) {
	nearest, nearness, isTest := 0.0, map[string]float64{}, classify.Test(file.Path)
	for _, other := range namesakes {
		out.lead(other, SameName, 1, "named like "+file.Path)
		if classify.Test(other) != isTest && languageOf(other) == languageOf(file.Path) {
			nearness[other] = 0.1 + overlap(placeWords(other), placeWords(file.Path))
			nearest = max(nearest, nearness[other])
		}
	}
	reason := "the test of " + file.Path
	if isTest {
		reason = "tested by " + file.Path
	}
	for other, value := range nearness {
		if value != nearest || !out.isOpen(other) {
			continue
		}
		// A test that has a nearer subject of its own is not this file's.
		taken := slices.ContainsFunc(namesakes, func(rival string) bool {
			return classify.Test(other) && !classify.Test(rival) && 0.1+overlap(placeWords(other), placeWords(rival)) > value
		})
		if !taken {
			out.lead(other, TestPair, 1, reason)
		}
	}
}

// topic is what a file is named after; an index file is named after its folder.
func topic(file string) string {
	subject, _, _ := strings.Cut(strings.TrimLeft(classify.Subject(file), "._"), ".")
	if lang.StandsForFolder(subject) {
		subject = path.Base(path.Dir(file))
	}
	return strings.ReplaceAll(subject, "-", "_")
}

// nameWords is the parts of a name, without a plural's s.
func nameWords(name string) []string {
	return convert.All(words.Parts(name), func(word string) string { return strings.TrimSuffix(word, "s") })
}

// roles are the words in the names of files and folders that say what sort of thing is there, not what it is about.
var roles = words.Set(`controller helper model view component service handler page template form show index edit new list
	src app lib internal main static asset js css common util provider socket`)

// subjectWords is what a file is about, by its name, or by its folder where its name is only a role.
func subjectWords(file string) []string {
	about := slices.DeleteFunc(nameWords(topic(file)), roles)
	if len(about) == 0 || links.IsTemplate(file) && strings.Contains(file, "views/") {
		about = append(about, slices.DeleteFunc(nameWords(path.Base(path.Dir(file))), roles)...)
	}
	return about
}

// placeWords is a file's folders, without those that only say source or test.
func placeWords(file string) []string {
	folders := strings.Split("/"+file, "/") // the root is a folder too
	return slices.DeleteFunc(folders[:len(folders)-1], func(folder string) bool {
		return folder == "src" || folder == "main" || folder == "lib" || classify.Test(folder+"/")
	})
}

// overlap is the share of two short lists that they have in common.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// languageOf is equal for files that can use each other's code, and else for equal extensions.
func languageOf(file string) string {
	if language := lang.Detect(file); language != nil {
		return language.Family
	}
	return path.Ext(file)
}

// nearby is the greatest share of a file's folders, from the root, that it has in common with a changed file.
func nearby(other string, files []*impact.File) (best float64) {
	folders := strings.Split(path.Dir(other), "/")
	for _, file := range files[:min(len(files), 5)] {
		shared, depth := 0, 0
		for folder := range strings.SplitSeq(path.Dir(file.Path), "/") {
			shared += convert.Bit(shared == depth && depth < len(folders) && folders[depth] == folder)
			depth++
		}
		best = max(best, float64(shared)/float64(max(depth, len(folders))))
	}
	return best
}
