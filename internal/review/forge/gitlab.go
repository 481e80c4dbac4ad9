package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/dossier/dossier/internal/sys/change"
)

var gitlabKind = kind{
	name: "gitlab", title: "GitLab", open: openGitLab, files: "-/blob",
	suggestion: func(lines int) string { return fmt.Sprintf("suggestion:-%d+0", lines-1) },
	// A job's own token cannot write a note.
	tokens: []string{"GITLAB_TOKEN"}, access: `the scope "api" and the role Reporter or above`,
}

type gitlab struct {
	api
	path, number string
}

func openGitLab(at address) (service, error) {
	client, err := newAPI(at, cmp.Or(at.rest, at.site+"/api/v4"), nil)
	return gitlab{client, "/projects/" + url.PathEscape(at.repository) + "/merge_requests/" + at.number, at.number}, err
}

func (g gitlab) pull(ctx context.Context) (Pull, error) {
	p, err := g.get(ctx, g.path)
	pull := Pull{
		Title: p.Get("title").Str, Description: p.Get("description").Str, URL: p.Get("web_url").Str, author: p.Get("author.username").Str,
		Head: p.Get("sha").Str, BaseBranch: p.Get("target_branch").Str, Ref: "refs/merge-requests/" + g.number + "/head",
	}
	// GitLab works the diff out a while after a push.
	if refs := p.Get("diff_refs"); refs.Get("head_sha").Str == pull.Head {
		pull.Base, pull.mergeBase = refs.Get("start_sha").Str, refs.Get("base_sha").Str
	}
	return pull, err
}

func (g gitlab) account(ctx context.Context) (string, error) {
	user, err := g.get(ctx, "/user")
	return user.Get("username").Str, err
}

func (g gitlab) comments(ctx context.Context) (all []comment, err error) {
	discussions, err := g.list(ctx, g.path+"/discussions", "id")
	for _, discussion := range discussions {
		if note := discussion.Get("notes.0"); !note.Get("system").Bool() {
			all = append(all, comment{
				id: note.Get("id").Raw, author: note.Get("author.username").Str, body: note.Get("body").Str, inline: note.Get("position").IsObject(),
				thread: discussion.Get("id").Str, closed: note.Get("resolved").Bool(), closedBy: note.Get("resolved_by.username").Str,
			})
		}
	}
	return all, err
}

func (g gitlab) diff(ctx context.Context, _ *change.Change) (map[string]diffFile, error) {
	listed, err := g.list(ctx, g.path+"/diffs", "new_path")
	files := map[string]diffFile{}
	for _, file := range listed {
		files[file.Get("new_path").Str] = diffFile{file.Get("old_path").Str, parseHunks(file.Get("diff").Str)}
	}
	return files, err
}

// review publishes drafts, which gives people one notification. GitLab's review has no text of its own.
func (g gitlab) review(ctx context.Context, pull Pull, _ string, drafts []draft) error {
	if pull.mergeBase == "" {
		return g.Errorf("has no diff of this commit yet; run it again")
	}
	path := g.path + "/draft_notes"
	left, err := g.list(ctx, path, "id")
	if err != nil {
		return err
	}
	for _, note := range left {
		if !isMarked(note.Get("note").Str) {
			return errOwnDraft
		}
		if err := g.JSON(ctx, http.MethodDelete, path+"/"+note.Get("id").Raw, nil, nil); err != nil {
			return err
		}
	}
	for _, d := range drafts {
		position := object{
			"position_type": "text", "base_sha": pull.mergeBase, "start_sha": pull.Base, "head_sha": pull.Head,
			"old_path": cmp.Or(d.oldPath, d.Path), "new_path": d.Path,
		}
		// An unchanged line needs both its numbers, and a changed one must have only its own.
		for name, number := range map[string]int{"old_line": d.last.Old, "new_line": d.last.New} {
			if number > 0 {
				position[name] = number
			}
		}
		if err := g.JSON(ctx, http.MethodPost, path, object{"note": d.Body, "position": position}, nil); err != nil {
			return err
		}
	}
	return g.JSON(ctx, http.MethodPost, path+"/bulk_publish", nil, nil)
}

func (g gitlab) add(ctx context.Context, body string) error {
	return g.JSON(ctx, http.MethodPost, g.path+"/notes", object{"body": body}, nil)
}

func (g gitlab) edit(ctx context.Context, c comment, body string) error {
	return g.JSON(ctx, http.MethodPut, g.path+"/notes/"+c.id, object{"body": body}, nil)
}

func (g gitlab) resolve(ctx context.Context, c comment, resolved bool) error {
	return g.JSON(ctx, http.MethodPut, g.path+"/discussions/"+url.PathEscape(c.thread), object{"resolved": resolved}, nil)
}
