package main

import (
	"fmt"
	"strconv"
	"strings"
)

// A shape is one way in which a change can be large. In its patterns, {n} stands
// for the number of a piece, from 1, and {n-1} for the one before.
type shape struct {
	name  string
	size  int // of the smaller run, in pieces
	files []file
	// comment, if set, is one piece of the list that verify gets, and no other command is run.
	comment string
}

// A file is its head, then a piece for each number. With {n} in its path, each piece is a file of its own.
// A piece without {n} stands once.
type file struct {
	path, head    string
	before, after string // the piece on each side; "=" after keeps it
}

const (
	function = "\nexport function rate{n}(cents: number) {\n  let fee = rate{n-1}(cents);\n  if (fee < 0) {\n    return 0;\n  }\n  fee += {n};\n  return fee / 7;\n}\n"
	first    = "export function rate0(cents: number) {\n  return cents;\n}\n"
	method   = "\n    def rate_{n}(self, cents):\n        fee = cents * {n} + self.least\n        fee += 3\n        fee /= 7\n        fee -= 1\n        fee *= 2\n        return fee + 1\n"
	goFunc   = "\nfunc Rate{n}(cents int) int {\n\tfee := cents * {n}\n\tif fee < 0 {\n\t\treturn 0\n\t}\n\tfee += 3\n\tfee /= 7\n\treturn fee + 1\n}\n"
	steps    = "    total += step({n})\n    total -= 1\n    log(total)\n    total *= 2\n    log(total)\n    total //= 3\n    log(total)\n    total %= 97\n"
)

func edited(path, head, piece, from, to string) file {
	return file{path, head, piece, strings.Replace(piece, from, to, 1)}
}

var (
	oneFile   = []file{edited("rates.go", "package rates\n", goFunc, "fee + 1", "fee + 2")}
	manyFiles = []file{edited("p{n}/rates.go", "package rates\n", goFunc, "fee + 1", "fee + 2")}
)

var shapes = []shape{
	{name: "changed signatures", size: 400, files: []file{edited("rates.ts", first, function, "cents: number", "cents: number, tax = 0")}},
	{name: "changed bodies", size: 400, files: oneFile},
	{name: "changed methods", size: 400, files: []file{
		edited("rates.py", "class Rates:\n    least = 1\n", method, "fee + 1", "fee + 2")}},
	{name: "decorated signatures", size: 400, files: []file{
		edited("rates.py", "from functools import cache\n", "\n\n@cache\ndef rate_{n}(cents):\n    return rate_{n-1}(cents)\n", "cents", "cents, tax")}},
	{name: "hunks in a function", size: 400, files: []file{edited("run.py", "def step(n):\n    return n\n\n\ndef run(total):\n", steps, "+=", "-=")}},
	{name: "hunks in prose", size: 400, files: []file{edited("guide.md", "# Guide\n", "\n## Step {n}\n\nOpen the valve.\n\nWait.\n\nRead gauge {n}.\n", "Open", "Close")}},
	{name: "added functions", size: 400, files: []file{{"rates.ts", first, "", function}}},
	{name: "deleted functions", size: 400, files: []file{
		{"rates.go", "package rates\n", goFunc, ""},
		{"bill.go", "package rates\n", "\nfunc Bill{n}() int {\n\treturn Rate{n}(1)\n}\n", "="}}},
	{name: "renamed functions", size: 400, files: []file{edited("rates.ts", first, function, "function rate", "function price")}},
	{name: "stale callers", size: 400, files: []file{
		{"tax.py", "", "def tax(cents):\n    return cents\n", "def tax(cents, rate):\n    return cents * rate\n"},
		{"bill.py", "from tax import tax\n", "\n\ndef bill_{n}(cents):\n    return tax(cents) + {n}\n", "="}}},
	{name: "changed files", size: 100, files: manyFiles},
	{name: "deleted files", size: 100, files: []file{
		{"lib/rate{n}.py", "", "def rate_{n}(cents):\n    return cents * {n}\n", ""},
		{"app/bill{n}.py", "", "from lib.rate{n} import rate_{n}\n\n\ndef bill_{n}():\n    return rate_{n}(1)\n", "="}}},
	{name: "links", size: 400, files: []file{
		edited("server.js", "const app = express();\n", "\napp.get('/api/orders{n}/list', (req, res) => {\n  res.send(process.env.ORDER_LIMIT_{n});\n});\n", "/list", "/all"),
		{"client.js", "", "\nexport function load{n}() {\n  return fetch('/api/orders{n}/list');\n}\n", "="}}},
	{name: "secrets", size: 400, files: []file{{"settings.py", "DEBUG = False\n", "", "PASSWORD_{n} = \"q8Zr" + "{n}Lw3xT9vKp2\"\n"}}},

	{"true quotes", 400, oneFile, `{"path": "rates.go", "line": {n}0, "symbol": "Rate{n}", "quote": "func Rate{n}(cents int)", "message": "May overflow"}`},
	{"false quotes", 400, oneFile, `{"path": "rates.go", "line": {n}0, "quote": "fee := cents + {n}", "message": "Rated{n}() may overflow"}`},
	{"a recurring quote", 400, oneFile, `{"path": "rates.go", "line": {n}0, "quote": "return fee + 2", "message": "Rounds up"}`},
	{"a recurring quote, no line", 400, oneFile, `{"path": "rates.go", "quote": "fee /= 7", "message": "Rounds case{n} up"}`},
	{"elided quotes", 400, oneFile, `{"path": "rates.go", "line": {n}0, "quote": "if fee < 0 {\n...\nfunc Rate{n}(", "message": "Rounds up"}`},
	{"removed lines", 400, oneFile, `{"path": "rates.go", "line": {n}0, "quote": "-\treturn fee + 1", "message": "Was right"}`},
	{"false quotes in many files", 100, manyFiles, `{"path": "p{n}/rates.go", "line": 4, "quote": "fee := cents + {n}", "message": "Rated{n}() may overflow"}`},
	{"unknown files", 100, manyFiles, `{"path": "q{n}/rates.go", "line": 4, "quote": "fee := cents * {n}", "message": "Breaks NOTES{n}.md"}`},
}

func numbered(pattern string, n int) string {
	return strings.NewReplacer("{n}", strconv.Itoa(n), "{n-1}", strconv.Itoa(n-1)).Replace(pattern)
}

// side gives the files before or after the change. One that would be empty is absent.
func (s shape) side(size int, after bool) map[string]string {
	contents := map[string]*strings.Builder{}
	for _, f := range s.files {
		piece := f.before
		if after && f.after != "=" {
			piece = f.after
		}
		for n := 1; n <= size; n++ {
			path := numbered(f.path, n)
			if contents[path] == nil {
				contents[path] = &strings.Builder{}
				contents[path].WriteString(f.head)
			}
			if n == 1 || strings.Contains(f.path+piece, "{n}") {
				contents[path].WriteString(numbered(piece, n))
			}
		}
	}
	files := map[string]string{}
	for path, content := range contents {
		if content.Len() > 0 {
			files[path] = content.String()
		}
	}
	return files
}

func (s shape) comments(size int) string {
	list := make([]string, size)
	for i := range list {
		list[i] = numbered(s.comment, i+1)
	}
	return fmt.Sprintf(`{"comments": [%s]}`, strings.Join(list, ",\n"))
}
