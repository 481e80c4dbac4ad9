package pack

import "github.com/dossier/dossier/internal/code/repomap"

// Section is a part of the budget.
type Section string

// The sections. The frame is the title, alerts, intent, coverage and the lists of files and cuts.
const (
	FrameSection        Section = "frame"
	DiffSection         Section = "diff"
	StandardsSection    Section = "standards"
	StructureSection    Section = "structure"
	SimilarSection      Section = "similar"
	MapSection          Section = "map"
	InstructionsSection Section = "instructions"
)

// shared lists the sections that share what the diff leaves, in the order in
// which they claim lines, with their weights for a change and for named files.
var shared = []struct {
	section       Section
	change, named int
}{
	{StandardsSection, 10, 15},
	{StructureSection, 12, 3},
	{SimilarSection, 4, 8},
	{MapSection, 2, 2},
	{InstructionsSection, 2, 2},
}

// heirs get what stays unused, in this order. More similar code or map would only be more noise.
var heirs = []Section{DiffSection, StructureSection, StandardsSection}

// layout describes how one kind of item is paid for and shown.
type layout struct {
	kind    Kind
	section Section
	title   string
	code    bool // lines are numbered, and the item can shrink to a pointer
	clip    int  // the longest line, in bytes
}

// layouts is in the order of the output.
var layouts = []layout{
	{Intent, FrameSection, "Intent", false, 2000},
	{Standard, StandardsSection, "Project standards", false, 4000},
	{Knowledge, StandardsSection, "Project knowledge", false, 4000},
	{Finding, StandardsSection, "Open findings", false, 4000},
	{Diff, DiffSection, "Diff", false, 2000},
	{Dependency, StructureSection, "Dependencies", false, 600},
	{History, StructureSection, "Why the removed lines were there", false, 400},
	{Enclosing, StructureSection, "Enclosing code", true, 400},
	{Outline, StructureSection, "Files", true, 400},
	{Definition, StructureSection, "Definitions", true, 300},
	{Caller, StructureSection, "Callers", true, 300},
	{Usage, StructureSection, "Other users of the same names", true, 300},
	{Link, StructureSection, "Other ends of names in strings and templates", true, 300},
	{Test, StructureSection, "Tests", true, 300},
	{Similar, SimilarSection, "Similar code", true, 300},
	{Map, MapSection, "Repository map", false, repomap.LongestLine},
	{Instructions, InstructionsSection, "Review instructions", false, 4000},
}

// Title is the heading that items of this kind stand under.
func (k Kind) Title() string { return k.layout().title }

// taskTitles take the place of those that speak of a change.
var taskTitles = map[Kind]string{Intent: "Task", History: "Precedent", Enclosing: "Code to change", Instructions: "Instructions"}

func (in *Input) titleOf(kind Kind) string {
	if title, differs := taskTitles[kind]; differs && in.Task {
		return title
	}
	return kind.Title()
}

func (k Kind) layout() layout {
	for _, l := range layouts {
		if l.kind == k {
			return l
		}
	}
	panic("pack: no layout for kind " + string(k))
}

// shares divides room between the shared sections. A fixed section takes its
// number; the others shrink to make way, but do not grow.
func shares(room int, named bool, fixed map[Section]int) map[Section]int {
	limits := map[Section]int{}
	weights := map[Section]int{}
	left, allWeight, freeWeight := room, 0, 0
	for _, s := range shared {
		weight := s.change
		if named {
			weight = s.named
		}
		allWeight += weight
		if n, ok := fixed[s.section]; ok {
			limits[s.section] = min(n, left)
			left -= limits[s.section]
		} else {
			weights[s.section] = weight
			freeWeight += weight
		}
	}
	for section, weight := range weights {
		limits[section] = min(room*weight/allWeight, left*weight/freeWeight)
	}
	return limits
}
