package forge

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/webapi"
)

var githubKind = kind{
	name: "github", title: "GitHub", open: openGitHub, files: "blob",
	suggestion: func(int) string { return "suggestion" },
	tokens:     []string{"GITHUB_TOKEN", "GH_TOKEN"}, access: `the permission "pull-requests: write"`,
}

// What only GitHub's GraphQL service tells or does.
const (
	viewerQuery  = `query { viewer { login } }`
	threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { fullDatabaseId isMinimized } } }
  } } }
}`
	resolveQuery   = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { clientMutationId } }`
	unresolveQuery = `mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { clientMutationId } }`
)

type github struct {
	conversation
	graph *webapi.Client
}

func openGitHub(at address) (service, error) {
	rest, graphQL := at.site+"/api/v3", at.site+"/api/graphql"
	_, host, _ := strings.Cut(strings.ToLower(at.site), "://")
	if host = strings.TrimPrefix(host, "www."); host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		rest, graphQL = "https://api."+host, "https://api."+host+"/graphql"
	}
	if at.rest != "" {
		rest, graphQL = at.rest, cmp.Or(at.graphQL, strings.TrimSuffix(at.rest, "/v3")+"/graphql")
	}
	client, err := newAPI(at, rest, map[string]string{"Accept": "application/vnd.github+json"})
	if err != nil {
		return nil, err
	}
	// These queries may be repeated, though they are posted.
	graph, err := webapi.New(at.kind.title, graphQL, webapi.Options{Credentials: map[string]string{"Authorization": webapi.Bearer(at.token)}})
	return github{conversation{client, at}, graph}, err
}

func (g github) query(ctx context.Context, query string, variables object) (gjson.Result, error) {
	var answer reply
	err := g.graph.JSON(ctx, http.MethodPost, "", object{"query": query, "variables": variables}, &answer)
	return answer.Get("data"), err
}

func (g github) account(ctx context.Context) (string, error) {
	login, err := g.conversation.account(ctx)
	if status, _ := webapi.Status(err); status != http.StatusForbidden || webapi.RateLimited(err) {
		return login, err
	}
	// The token of an app, and so that of a workflow, is no user.
	data, err := g.query(ctx, viewerQuery, object{})
	return strings.TrimSuffix(data.Get("viewer.login").Str, "[bot]") + "[bot]", err
}

func (g github) comments(ctx context.Context) ([]comment, error) {
	all, err := g.conversation.comments(ctx)
	if err != nil {
		return nil, err
	}
	onLines, err := g.list(ctx, g.pullPath()+"/comments", "id")
	if err != nil || len(onLines) == 0 {
		return all, err
	}
	threads, err := g.threads(ctx)
	if err != nil {
		g.at.notify("which threads are resolved is not known: " + err.Error())
	}
	for _, found := range onLines {
		if c := commentOf(found); found.Get("in_reply_to_id").Int() == 0 {
			thread := threads[c.id]
			c.inline, c.thread, c.closedBy = true, thread.Get("id").Str, thread.Get("resolvedBy.login").Str
			c.closed = thread.Get("isResolved").Bool() || thread.Get("comments.nodes.0.isMinimized").Bool()
			all = append(all, c)
		}
	}
	return all, nil
}

// threads gives each by the id of its first comment.
func (g github) threads(ctx context.Context) (map[string]gjson.Result, error) {
	owner, name, _ := strings.Cut(g.at.repository, "/")
	variables := object{"owner": owner, "name": name, "number": gjson.Parse(g.at.number).Int()}
	threads := map[string]gjson.Result{}
	for range mostPages {
		data, err := g.query(ctx, threadsQuery, variables)
		if err != nil {
			return threads, err
		}
		page := data.Get("repository.pullRequest.reviewThreads")
		for _, thread := range page.Get("nodes").Array() {
			threads[thread.Get("comments.nodes.0.fullDatabaseId").String()] = thread
		}
		if !page.Get("pageInfo.hasNextPage").Bool() {
			break
		}
		variables["after"] = page.Get("pageInfo.endCursor").Str
	}
	return threads, nil
}

func (g github) diff(ctx context.Context, _ *change.Change) (map[string]diffFile, error) {
	listed, err := g.list(ctx, g.pullPath()+"/files", "filename")
	files := map[string]diffFile{}
	for _, file := range listed {
		files[file.Get("filename").Str] = diffFile{hunks: parseHunks(file.Get("patch").Str)}
	}
	return files, err
}

func (g github) review(ctx context.Context, pull Pull, body string, drafts []draft) error {
	comments := convert.All(drafts, func(d draft) object {
		c := object{"path": d.Path, "body": d.Body, "side": "RIGHT", "line": d.Line}
		if d.onOldSide() {
			c["side"] = "LEFT"
		}
		if d.first < d.Line {
			c["start_side"], c["start_line"] = c["side"], d.first
		}
		return c
	})
	return g.submit(ctx, pull, body, comments)
}

func (g github) edit(ctx context.Context, c comment, body string) error {
	if !c.inline {
		return g.conversation.edit(ctx, c, body)
	}
	return g.JSON(ctx, http.MethodPatch, g.repositoryPath()+"/pulls/comments/"+c.id, object{"body": body}, nil)
}

func (g github) resolve(ctx context.Context, c comment, resolved bool) error {
	query := unresolveQuery
	if resolved {
		query = resolveQuery
	}
	_, err := g.query(ctx, query, object{"id": c.thread})
	return err
}
