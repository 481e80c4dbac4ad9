package forge

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/change"
)

// Forgejo has the same API.
var giteaKind = kind{
	name: "gitea", title: "Gitea", open: openGitea, files: "src/commit",
	tokens: []string{"GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN"}, access: "the scopes write:repository, write:issue and read:user",
}

type gitea struct{ conversation }

func openGitea(at address) (service, error) {
	client, err := newAPI(at, at.site+"/api/v1", nil)
	return gitea{conversation{client, at}}, err
}

// giteaReview is a review with its comments, which Gitea lists in no other way.
type giteaReview struct {
	gjson.Result
	path     string
	comments []gjson.Result
}

// reviews lists those of the token's account: the published ones, or else the pending one.
func (g gitea) reviews(ctx context.Context, pending bool) (reviews []giteaReview, err error) {
	self, err := g.account(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := g.list(ctx, g.pullPath()+"/reviews", "id")
	for _, review := range listed {
		if review.Get("user.login").Str == self && (review.Get("state").Str == "PENDING") == pending {
			path := g.pullPath() + "/reviews/" + review.Get("id").Raw
			comments, err := g.get(ctx, path+"/comments")
			if err != nil {
				return nil, err
			}
			reviews = append(reviews, giteaReview{review, path, comments.Array()})
		}
	}
	return reviews, err
}

func (g gitea) comments(ctx context.Context) ([]comment, error) {
	all, err := g.conversation.comments(ctx)
	if err != nil {
		return nil, err
	}
	reviews, err := g.reviews(ctx, false)
	for _, review := range reviews {
		// A review's comments on one line are one thread, whose first comment alone says who resolved it.
		resolvers := map[string]string{}
		for _, found := range review.comments {
			c, line := commentOf(found), found.Get("[path,position,original_position,commit_id]").Raw
			if resolver := found.Get("resolver.login").Str; resolver != "" {
				resolvers[line] = resolver
			}
			c.inline, c.closedBy = true, resolvers[line]
			c.closed = c.closedBy != "" || review.Get("dismissed").Bool()
			all = append(all, c)
		}
	}
	return all, err
}

// diff is our own, since Gitea takes a comment on any line.
func (g gitea) diff(_ context.Context, ours *change.Change) (map[string]diffFile, error) {
	files := map[string]diffFile{}
	for _, file := range ours.Files {
		files[file.Path] = diffFile{hunks: convert.All(file.Hunks, func(h change.Hunk) []change.Line { return h.Lines })}
	}
	return files, nil
}

func (g gitea) review(ctx context.Context, pull Pull, body string, drafts []draft) error {
	// Gitea adds the comments to a pending review, one by one. A request that failed half-way leaves that behind.
	pending, err := g.reviews(ctx, true)
	if err != nil {
		return err
	}
	for _, review := range pending {
		if slices.ContainsFunc(review.comments, func(c gjson.Result) bool { return !isMarked(c.Get("body").Str) }) {
			return errOwnDraft
		}
		if err := g.JSON(ctx, http.MethodDelete, review.path, nil, nil); err != nil {
			return err
		}
	}
	return g.submit(ctx, pull, body, convert.All(drafts, func(d draft) object {
		if d.onOldSide() {
			return object{"path": d.Path, "body": d.Body, "old_position": d.Line}
		}
		return object{"path": d.Path, "body": d.Body, "new_position": d.Line}
	}))
}

func (gitea) resolve(context.Context, comment, bool) error { return errors.ErrUnsupported }
