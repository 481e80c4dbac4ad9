package forge

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/sys/userconfig"
)

// Target names a pull request. What is unset comes from the CI's variables, never from the repository.
type Target struct {
	Forge, URL, Pull, Token string
}

// Names lists the forges.
func Names() []string { return convert.All(kinds, func(k kind) string { return k.name }) }

// An address is a target, complete and checked.
type address struct {
	kind               kind
	site               string
	rest, graphQL      string // the APIs' roots, if the CI gave them
	repository, number string
	token              string
	notify             func(...string)
}

// A job is what a forge's own CI says of itself.
type job struct{ forge, site, pull, rest, graphQL string }

var pullRef = text.Pattern(`^refs/pull/(\d+)/`)

func currentJob() (j job) {
	var repository, number string
	isSet := func(name string) bool { return os.Getenv(name) == "true" }
	switch {
	case isSet("GITEA_ACTIONS"), isSet("FORGEJO_ACTIONS"): // their runners set GitHub's variables too
		j = job{forge: giteaKind.name, site: os.Getenv("GITHUB_SERVER_URL")}
		repository, number = os.Getenv("GITHUB_REPOSITORY"), numberInEvent()
	case isSet("GITHUB_ACTIONS"):
		j = job{forge: githubKind.name, site: os.Getenv("GITHUB_SERVER_URL"), rest: os.Getenv("GITHUB_API_URL"), graphQL: os.Getenv("GITHUB_GRAPHQL_URL")}
		repository, number = os.Getenv("GITHUB_REPOSITORY"), numberInEvent()
	case isSet("GITLAB_CI"):
		j = job{forge: gitlabKind.name, site: os.Getenv("CI_SERVER_URL"), rest: os.Getenv("CI_API_V4_URL")}
		repository, number = cmp.Or(os.Getenv("CI_MERGE_REQUEST_PROJECT_PATH"), os.Getenv("CI_PROJECT_PATH")), os.Getenv("CI_MERGE_REQUEST_IID")
	}
	if number != "" {
		j.pull = repository + "#" + number
	}
	return j
}

// numberInEvent finds the pull request that started a workflow, or that was commented on.
func numberInEvent() string {
	event, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH")) // the ref may do without it
	if number := gjson.GetBytes(event, "pull_request.number"); number.Exists() {
		return number.String()
	}
	if gjson.GetBytes(event, "issue.pull_request").IsObject() {
		return gjson.GetBytes(event, "issue.number").String()
	}
	if match := pullRef().FindStringSubmatch(os.Getenv("GITHUB_REF")); match != nil {
		return match[1]
	}
	return ""
}

// GitLab has groups within groups, and writes "!" for a merge request.
var pullName = text.Pattern(`^([\w.+-]+(?:/[\w.+-]+)+)[#!]([1-9]\d{0,11})$`)

func (t Target) locate() (at address, err error) {
	ci := currentJob()
	at.site = strings.TrimRight(strings.TrimSpace(cmp.Or(t.URL, ci.site)), "/")
	if !strings.EqualFold(at.site, strings.TrimRight(ci.site, "/")) {
		ci = job{} // its token and its pull request belong to another site
	}
	name := strings.Replace(strings.ToLower(cmp.Or(t.Forge, ci.forge)), "forgejo", giteaKind.name, 1)
	pull := strings.TrimSpace(cmp.Or(t.Pull, ci.pull))
	known := slices.Index(Names(), name)
	parts := pullName().FindStringSubmatch(pull)
	site, badSite := url.Parse(at.site)
	switch {
	case name != "" && known < 0:
		return at, usage.Errorf("--forge has no %q; choose from %s", t.Forge, strings.Join(Names(), ", "))
	case pull == "" && ci.forge != "":
		return at, usage.Errorf("this job does not run for a pull request; start it on one, or name one with --pull OWNER/NAME#N")
	case name == "" || at.site == "" || pull == "":
		return at, usage.Errorf("outside a forge's own CI, --post needs --forge %s, --forge-url URL and --pull OWNER/NAME#N", strings.Join(Names(), "|"))
	case parts == nil || text.HasAny("/"+parts[1]+"/", "/./", "/../") || name != gitlabKind.name && strings.Count(parts[1], "/") > 1:
		return at, usage.Errorf("%q is no pull request; write --pull OWNER/NAME#N", pull)
	case badSite != nil || site.Host == "" || site.Scheme != "http" && site.Scheme != "https" || site.User != nil || strings.ContainsAny(at.site, "?#"):
		return at, usage.Errorf("--forge-url takes the site's root, such as https://HOST, with no password and no query")
	}
	at.kind, at.repository, at.number = kinds[known], parts[1], parts[2]
	at.token = cmp.Or(t.Token, os.Getenv(userconfig.ForgeToken))
	if ci.forge == name {
		at.rest, at.graphQL = ci.rest, ci.graphQL
		for _, variable := range at.kind.tokens {
			at.token = cmp.Or(at.token, os.Getenv(variable))
		}
	}
	if strings.TrimSpace(at.token) == "" {
		return at, usage.Errorf("--post has no token; set %s to one with %s", userconfig.ForgeToken, at.kind.access)
	}
	return at, nil
}
