package report

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/config"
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
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    [1]sarifPlace      `json:"locations"`
		Related      []sarifPlace       `json:"relatedLocations,omitempty"`
		Properties   map[string]string  `json:"properties,omitempty"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
	sarifPlace struct {
		ID               int           `json:"id,omitempty"`
		PhysicalLocation sarifLocation `json:"physicalLocation"`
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
	if !slices.ContainsFunc(run.Tool.Driver.Rules, func(r sarifRule) bool { return r.ID == rule }) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, describeRule(rule))
	}
	result := sarifResult{RuleID: rule, Level: level, Message: sarifMessage(message), Locations: [1]sarifPlace{sarifAt(0, path, line)}}
	run.Results = append(run.Results, result)
	return &run.Results[len(run.Results)-1]
}

func sarifAt(id int, path string, line int) sarifPlace {
	at := sarifPlace{ID: id}
	where := &at.PhysicalLocation
	where.ArtifactLocation.URI, where.ArtifactLocation.URIBaseID = (&url.URL{Path: path}).String(), "%SRCROOT%"
	where.Region.StartLine = max(line, 1)
	return at
}

// describeRule gives the three texts that GitHub requires of a rule.
func describeRule(id string) sarifRule {
	what, help := "a reviewer commented on the change", "The comment's place was checked against the code, but not its claim. Judge it as you would a colleague's."
	if i := slices.Index(alerts.Names(), id); i >= 0 {
		what = alerts.Kinds[i].Description
		help = fmt.Sprintf("Mend the place that the message names. If it is as you mean it, put \"dossier:ignore %s REASON\" in a comment on that line, or list its path under silence.%s in %s.", id, id, config.Path)
	}
	return sarifRule{id, sarifText{strings.ToUpper(what[:1]) + what[1:]}, sarifText{"Dossier reports this when " + what + "."}, sarifText{help}}
}

// sarifMessage escapes brackets, which would start a link, and braces, a placeholder.
func sarifMessage(message string) sarifText {
	return sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(message)}
}

func sarifLevel(severity string) string {
	return map[string]string{"critical": "error", "high": "error", "medium": "warning", "low": "note"}[severity]
}

// addAlerts puts each alert on the changed line that causes it, since a pull request shows no others.
func (log *sarifLog) addAlerts(raised []dossier.Alert) {
	for _, alert := range raised {
		result := log.add(alert.Kind, sarifLevel(alert.Severity()), alert.Path, alert.Line, alert.Message)
		if alert.CausePath != "" {
			result.Locations[0], result.Related = sarifAt(0, alert.CausePath, alert.CauseLine), []sarifPlace{sarifAt(1, alert.Path, alert.Line)}
			result.Message.Text = fmt.Sprintf("In [%s:%d](1), %s", sarifMessage(alert.Path).Text, alert.Line, result.Message.Text)
		}
	}
}

// addIgnored gives the alerts that comments wave through. They are notes, since GitHub reads no suppression and would fail its check.
func (log *sarifLog) addIgnored(ignores []dossier.Ignore) {
	for _, ignore := range ignores {
		if ignore.Alert != "" {
			log.add(ignore.Kind, "note", ignore.Path, ignore.Line, ignore.Summary()).Suppressions = []sarifSuppression{{"inSource", ignore.Reason}}
		}
	}
}

// writeCommentsSARIF gives the comments that stand as results, and all else as notifications.
func writeCommentsSARIF(out io.Writer, r Comments) error {
	log := newSARIF()
	log.addAlerts(r.alerts)
	log.addIgnored(r.ignores)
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
	log.addIgnored(d.Ignores())
	return JSON(out, log)
}
