package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/review/verify"
)

// The part of SARIF 2.1.0 that code-scanning services read.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations,omitempty"`
		Results     []sarifResult     `json:"results"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID    string    `json:"ruleId"`
		Level     string    `json:"level"`
		Message   sarifText `json:"message"`
		Locations [1]struct {
			PhysicalLocation sarifLocation `json:"physicalLocation"`
		} `json:"locations"`
		Properties map[string]string `json:"properties,omitempty"`
	}
	sarifLocation struct {
		ArtifactLocation struct {
			URI       string `json:"uri"`
			URIBaseID string `json:"uriBaseId"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int       `json:"startLine"`
			EndLine   int       `json:"endLine,omitempty"`
			Snippet   sarifText `json:"snippet,omitzero"`
		} `json:"region"`
	}
)

func newSARIF() *sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "Dossier", Version: Version(), Rules: []sarifRule{}}
	return &sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// add records one result; level is error, warning or note.
func (log *sarifLog) add(rule, level, path string, line int, message string) *sarifResult {
	run := &log.Runs[0]
	if !slices.Contains(run.Tool.Driver.Rules, sarifRule{rule}) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule})
	}
	result := sarifResult{RuleID: rule, Level: level, Message: sarifMessage(message)}
	where := &result.Locations[0].PhysicalLocation
	where.ArtifactLocation.URI, where.ArtifactLocation.URIBaseID = (&url.URL{Path: path}).String(), "%SRCROOT%"
	where.Region.StartLine = max(line, 1)
	run.Results = append(run.Results, result)
	return &run.Results[len(run.Results)-1]
}

// sarifMessage escapes brackets, which would start a link, and braces, a placeholder.
func sarifMessage(message string) sarifText {
	return sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(message)}
}

func sarifLevel(severity string) string {
	return map[string]string{"critical": "error", "high": "error", "medium": "warning", "low": "note"}[severity]
}

func (log *sarifLog) addAlerts(alerts []dossier.Alert) {
	for _, alert := range alerts {
		log.add(alert.Kind, sarifLevel(alert.Severity()), alert.Path, alert.Line, alert.Message)
	}
}

// writeCommentsSARIF gives the comments that stand as results, and all else as notifications.
func writeCommentsSARIF(out io.Writer, r Comments) error {
	log := newSARIF()
	log.addAlerts(r.alerts)
	standing, _ := Comments{comments: r.comments}.sorted()
	for _, c := range standing {
		start, end := newLines(c)
		result := log.add("review", sarifLevel(c.Severity), c.Path, start, fullMessage(c))
		result.Properties = map[string]string{"severity": c.Severity, "status": c.Status}
		if region := &result.Locations[0].PhysicalLocation.Region; c.Side == verify.New {
			region.EndLine, region.Snippet.Text = end, c.Quote
		}
	}
	invocation := sarifInvocation{Successful: r.problem == ""}
	if r.problem != "" {
		invocation.Notifications = []sarifNotification{{"error", sarifMessage(r.problem)}}
	}
	for _, line := range r.leftOut() {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage(line)})
	}
	log.Runs[0].Invocations = []sarifInvocation{invocation}
	return JSON(out, log)
}

func writeAlertsSARIF(out io.Writer, d Dossiers) error {
	log := newSARIF()
	log.addAlerts(d.Alerts())
	return JSON(out, log)
}
