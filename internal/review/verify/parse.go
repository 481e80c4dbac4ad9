package verify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/sys/llm"
)

// Severities lists the severities, the gravest first.
var Severities = []string{"critical", "high", "medium", "low"}

// severityOf has the words that other reviewers and SARIF use, too.
var severityOf = map[string]string{
	"critical": "critical", "blocker": "critical", "blocking": "critical", "fatal": "critical", "p0": "critical",
	"high": "high", "error": "high", "major": "high", "important": "high", "p1": "high",
	"medium": "medium", "warning": "medium", "moderate": "medium", "p2": "medium",
	"low": "low", "note": "low", "minor": "low", "info": "low", "nit": "low", "suggestion": "low", "none": "low", "p3": "low",
	"trivial": "low", "nitpick": "low", "style": "low", "notice": "low", "hint": "low", "informational": "low", "warn": "medium", "severe": "high",
}

// Severity gives the one of Severities that a word means, or "".
func Severity(word string) string { return severityOf[strings.ToLower(strings.TrimSpace(word))] }

var (
	digits     = regexp.MustCompile(`\d{1,9}`)
	pathAndRow = regexp.MustCompile(`^(.+?):(\d{1,9})(?:[-:]\d+)?$`)
	sideOf     = map[string]string{"old": Old, "left": Old, "new": New, "right": New}
	listKeys   = []string{"comments", "findings"}
	jsonFence  = regexp.MustCompile("(?ims)```(?:json[c5]?)?\\s*([\\[{].*?)(?:^[ \\t]*```|```[ \\t]*$|\\z)")
	commentKey = regexp.MustCompile(`(?i)"(path|file\w*|message|body|description|quote)"\s*:`)
	// What SARIF escapes in a message's text.
	sarifText = strings.NewReplacer(`\\`, `\`, `\[`, "[", `\]`, "]", "{{", "{", "}}", "}")
)

const shape = `give {"comments": [{"path", "line", "quote", "message"}]} or SARIF`

var errNoList = errors.New("the JSON has no list of comments; " + shape)

// Parse reads comments: {"comments": [...]}, a bare list or SARIF; several of
// those in a row; or any of them within a model's prose.
func Parse(raw []byte) ([]Comment, error) {
	source, isText := text.Decode(raw)
	if !isText || strings.TrimSpace(source) == "" {
		return nil, errors.New("the comments are empty or not text; " + shape)
	}
	var documents []json.RawMessage
	for stream := json.NewDecoder(strings.NewReader(source)); strings.TrimSpace(source[stream.InputOffset():]) != ""; {
		var document json.RawMessage
		if stream.Decode(&document) != nil {
			if documents != nil && strings.HasPrefix(strings.TrimSpace(source[stream.InputOffset():]), "{") {
				return nil, fmt.Errorf("JSON document %d of the comments is invalid; %s", len(documents)+1, shape)
			}
			var err error
			if documents, err = inProse(source); err != nil {
				return nil, fmt.Errorf("the comments cannot be read (%w); %s", err, shape)
			}
			break
		}
		documents = append(documents, document)
	}
	var comments []Comment
	for _, document := range documents {
		parsed := gjson.ParseBytes(document)
		if reason := failureIn(parsed); reason != "" {
			return nil, fmt.Errorf("the reviewer failed (%s); run it again", reason)
		}
		found, err := parseDocument(parsed)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && admitsFailure(parsed) {
			return nil, errors.New("there are no comments because the reviewer failed or did not run; run it again")
		}
		comments = append(comments, found...)
	}
	return comments, nil
}

// inProse finds the comments in a model's answer: the fences that hold some, or else an object that lists them.
func inProse(source string) (documents []json.RawMessage, err error) {
	for _, fence := range jsonFence.FindAllStringSubmatch(source, -1) {
		standard, err := hujson.Standardize([]byte(fence[1]))
		if err != nil && commentKey.MatchString(fence[1]) {
			documents = nil // an empty example must not stand in for a broken answer
			break
		}
		parsed := gjson.ParseBytes(standard)
		found, err := parseDocument(parsed)
		if err == nil && len(found) == 0 || !errors.Is(err, errNoList) && commentKey.Match(standard) || failureIn(parsed) != "" {
			documents = append(documents, standard)
		}
	}
	// An empty fence may be an example, with the answer in the prose around it.
	if slices.ContainsFunc(documents, func(d json.RawMessage) bool { return commentKey.Match(d) }) || documents != nil && !commentKey.MatchString(source) {
		return documents, nil
	}
	key := listKeys[max(slices.IndexFunc(listKeys, func(key string) bool { return strings.Contains(source, `"`+key+`"`) }), 0)]
	documents = make([]json.RawMessage, 1)
	return documents, llm.Decode(source, json.RawMessage(`{"required":["`+key+`"]}`), &documents[0])
}

// failureIn gives the error that a document holds beside its comments, or in place of one.
func failureIn(document gjson.Result) string {
	for _, element := range document.Array() {
		if reason := llm.Failure(element); reason != "" && (!document.IsArray() || parseComment(element).Path == "") {
			return reason
		}
	}
	return ""
}

// admitsFailure knows SARIF's way to say so, and that of Dossier's own review.
func admitsFailure(document gjson.Result) bool {
	return slices.Contains([]string{"failed", "no_model", "dry_run"}, document.Get("outcome").Str) ||
		strings.Contains(document.Get("runs.#.invocations.#.executionSuccessful").Raw, "false")
}

func parseDocument(document gjson.Result) (comments []Comment, err error) {
	list := document
	switch top := fieldsOf(document); {
	case top.get(listKeys...).IsArray():
		list = top.get(listKeys...)
	case top.get("runs").IsArray():
		for _, run := range top.get("runs").Array() {
			for _, result := range run.Get("results").Array() {
				comments = append(comments, sarifComment(run, result))
			}
		}
		return comments, nil
	case top.get("quote").Exists():
		// One comment, which Array takes for a list of one.
	case !document.IsArray():
		return nil, errNoList
	}
	return convert.All(list.Array(), parseComment), nil
}

// fields is an object's values, by key in lower case and without separators.
type fields map[string]gjson.Result

func fieldsOf(object gjson.Result) fields {
	all := fields{}
	object.ForEach(func(key, value gjson.Result) bool {
		all[strings.Join(words.Split(key.Str), "")] = value
		return true
	})
	return all
}

func (f fields) get(names ...string) gjson.Result {
	for _, name := range names {
		if f[name].Type != gjson.Null {
			return f[name]
		}
	}
	return gjson.Result{}
}

func parseComment(element gjson.Result) Comment {
	if !element.IsObject() {
		return Comment{Message: element.String()}
	}
	f := fieldsOf(element)
	c := Comment{
		Path:       f.get("path", "file", "filepath", "filename").String(),
		Side:       sideOf[strings.ToLower(f.get("side").Str)],
		Quote:      joined(f.get("quote", "snippet", "code", "existingcode")),
		Message:    f.get("message", "body", "comment", "content", "description").String(),
		Rule:       f.get("rule").String(),
		Symbol:     f.get("symbol").String(),
		Suggestion: joined(f.get("suggestion", "fix", "suggestedfix")),
	}
	// A word that is not known must not let a grave remark through a gate.
	word := strings.TrimSpace(f.get("severity", "level").String())
	if c.Severity = Severity(word); c.Severity == "" && word != "" {
		c.Severity, c.oddSeverity = "high", word
	}
	if missing := f.get("missing"); missing.IsBool() {
		c.Missing = new(missing.Bool())
	}
	if id := f.get("id"); id.Exists() {
		c.ID = json.RawMessage(id.Raw)
	}
	// A line is 12, "12", "12-14" or [12, 14].
	if numbers := digits.FindAllString(f.get("startline", "line", "lines", "linenumber").Raw, 1); numbers != nil {
		c.Line, _ = strconv.Atoi(numbers[0])
	}
	if parts := pathAndRow.FindStringSubmatch(c.Path); parts != nil {
		row, _ := strconv.Atoi(parts[2])
		c.Path, c.Line = parts[1], cmp.Or(c.Line, row)
	}
	return c
}

// joined is a text that may be given as a list of lines.
func joined(value gjson.Result) string {
	return strings.Join(convert.All(value.Array(), gjson.Result.String), "\n")
}

func sarifComment(run, result gjson.Result) Comment {
	where := result.Get("locations.0.physicalLocation")
	uri := where.Get("artifactLocation.uri").Str
	if index := where.Get("artifactLocation.index"); uri == "" && index.Type == gjson.Number {
		uri = run.Get("artifacts." + index.Raw + ".location.uri").Str
	}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = unescaped
	}
	message := sarifText.Replace(cmp.Or(result.Get("message.text").Str, result.Get("message.markdown").Str))
	for i, argument := range result.Get("message.arguments").Array() {
		message = strings.ReplaceAll(message, fmt.Sprintf("{%d}", i), argument.String())
	}
	return Comment{
		Path: strings.TrimPrefix(uri, "file://"), Line: int(where.Get("region.startLine").Int()), EndLine: int(where.Get("region.endLine").Int()),
		Quote: where.Get("region.snippet.text").Str, Message: message, Rule: cmp.Or(result.Get("ruleId").Str, result.Get("rule.id").Str),
		Severity: cmp.Or(Severity(result.Get("properties.severity").Str), Severity(result.Get("level").Str), "medium"), FromTool: true,
	}
}
