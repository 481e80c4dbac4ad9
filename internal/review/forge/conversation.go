package forge

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
)

// A conversation is the part of GitHub's API that Gitea has too.
type conversation struct {
	api
	at address
}

func (c conversation) repositoryPath() string { return "/repos/" + c.at.repository }
func (c conversation) pullPath() string       { return c.repositoryPath() + "/pulls/" + c.at.number }
func (c conversation) commentsPath() string {
	return c.repositoryPath() + "/issues/" + c.at.number + "/comments"
}

func (c conversation) pull(ctx context.Context) (Pull, error) {
	p, err := c.get(ctx, c.pullPath())
	return Pull{
		Title: p.Get("title").Str, Description: p.Get("body").Str, URL: p.Get("html_url").Str, author: p.Get("user.login").Str,
		Head: p.Get("head.sha").Str, Base: p.Get("base.sha").Str, BaseBranch: p.Get("base.ref").Str, Ref: "refs/pull/" + c.at.number + "/head",
	}, err
}

func (c conversation) account(ctx context.Context) (string, error) {
	user, err := c.get(ctx, "/user")
	return user.Get("login").Str, err
}

func (c conversation) comments(ctx context.Context) ([]comment, error) {
	all, err := c.list(ctx, c.commentsPath(), "id")
	return convert.All(all, commentOf), err
}

func commentOf(c gjson.Result) comment {
	return comment{id: c.Get("id").Raw, author: c.Get("user.login").Str, body: c.Get("body").Str}
}

func (c conversation) add(ctx context.Context, body string) error {
	return c.JSON(ctx, http.MethodPost, c.commentsPath(), object{"body": body}, nil)
}

func (c conversation) edit(ctx context.Context, edited comment, body string) error {
	return c.JSON(ctx, http.MethodPatch, c.repositoryPath()+"/issues/comments/"+edited.id, object{"body": body}, nil)
}

func (c conversation) submit(ctx context.Context, pull Pull, body string, comments []object) error {
	return c.JSON(ctx, http.MethodPost, c.pullPath()+"/reviews", object{"commit_id": pull.Head, "event": "COMMENT", "body": body, "comments": comments}, nil)
}
