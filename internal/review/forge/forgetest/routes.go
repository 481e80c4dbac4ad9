package forgetest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
)

func inConversation(c *Comment) bool { return c.Path == "" }
func isPublished(c *Comment) bool    { return !c.Pending }
func isPending(c *Comment) bool      { return c.Pending }
func onLine(c *Comment) bool         { return c.Path != "" && !c.Pending }

func listed(c *Comment) object {
	return object{
		"id": c.ID, "body": c.Body, "user": object{"login": c.Author},
		"path": c.Path, "position": max(c.Line, 0), "resolver": object{"login": c.Resolver},
	}
}

// routeShared has what GitHub and Gitea have in common.
func (s *Server) routeShared(root string) {
	s.handle("GET "+root+"/pulls/7", func(request) any {
		return object{
			"title": s.Title, "body": s.Description, "html_url": s.URL + "/acme/shop/pull/7", "user": object{"login": Author},
			"head": object{"sha": s.head}, "base": object{"sha": s.base, "ref": "main"},
		}
	})
	s.handle("POST "+root+"/issues/7/comments", s.addBody)
	s.handle("PATCH "+root+"/issues/comments/{id}", s.editBody)
}

func (s *Server) routeGitHub() {
	const root = "/api/v3/repos/acme/shop"
	s.routeShared(root)
	s.handle("GET /api/v3/user", func(request) any { return refusal{http.StatusForbidden, "Resource not accessible by integration"} })
	s.handle("GET "+root+"/issues/7/comments", func(r request) any { return convert.All(page(r, s.where(inConversation)), listed) })
	s.handle("GET "+root+"/pulls/7/comments", func(r request) any { return convert.All(page(r, s.where(onLine)), listed) })
	s.handle("PATCH "+root+"/pulls/comments/{id}", s.editBody)
	s.handle("GET "+root+"/pulls/7/files", func(r request) any {
		return convert.All(page(r, slices.Sorted(maps.Keys(s.patches))), func(path string) object { return object{"filename": path, "patch": s.patches[path]} })
	})
	s.handle("POST "+root+"/pulls/7/reviews", func(r request) any {
		var added []Comment
		for _, c := range r.body.Get("comments").Array() {
			path, isOld := c.Get("path").Str, c.Get("side").Str == "LEFT"
			line := int(c.Get("line").Int())
			for _, end := range []int{line, cmp.Or(int(c.Get("start_line").Int()), line)} {
				if !s.shows(path, func(old, now int) bool { return isOld && old == end || !isOld && now == end }) || r.body.Get("commit_id").Str != s.head {
					return refusal{http.StatusUnprocessableEntity, "Line could not be resolved"}
				}
			}
			added = append(added, Comment{Author: Bot, Body: c.Get("body").Str, Path: path, Line: line * (1 - 2*convert.Bit(isOld))})
		}
		return convert.All(added, s.Add)
	})
	s.handle("POST /api/graphql", func(r request) any {
		query := r.body.Get("query").Str
		switch {
		case strings.Contains(query, "viewer"):
			return object{"data": object{"viewer": object{"login": Bot}}}
		case strings.HasPrefix(query, "mutation"):
			return s.update(r.body.Get("variables.id").Str, func(c *Comment) { c.Resolver = map[bool]string{false: Bot}[strings.Contains(query, "unresolve")] })
		}
		all, from := s.where(onLine), int(r.body.Get("variables.after").Int())
		nodes := convert.All(all[from:min(from+pageSize, len(all))], func(c *Comment) object {
			id := strconv.Itoa(c.ID)
			return object{"id": id, "isResolved": c.Resolver != "", "resolvedBy": object{"login": c.Resolver}, "comments": object{"nodes": []object{{"fullDatabaseId": id}}}}
		})
		threads := object{"nodes": nodes, "pageInfo": object{"hasNextPage": from+pageSize < len(all), "endCursor": strconv.Itoa(from + pageSize)}}
		return object{"data": object{"repository": object{"pullRequest": object{"reviewThreads": threads}}}}
	})
}

// routeGitea gives each comment a review of its own.
func (s *Server) routeGitea() {
	const root = "/api/v1/repos/acme/shop"
	s.routeShared(root)
	s.handle("GET /api/v1/user", func(request) any { return object{"login": Bot} })
	s.handle("GET "+root+"/issues/7/comments", func(request) any { return convert.All(s.where(inConversation), listed) }) // it has no pages
	s.handle("GET "+root+"/pulls/7/reviews", func(r request) any {
		return convert.All(page(r, s.where(func(c *Comment) bool { return c.Path != "" })), func(c *Comment) object {
			return object{"id": c.ID, "user": object{"login": c.Author}, "state": map[bool]string{true: "PENDING", false: "COMMENT"}[c.Pending]}
		})
	})
	hasID := func(r request) func(*Comment) bool {
		return func(c *Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") }
	}
	s.handle("GET "+root+"/pulls/7/reviews/{id}/comments", func(r request) any { return convert.All(s.where(hasID(r)), listed) })
	s.handle("DELETE "+root+"/pulls/7/reviews/{id}", func(r request) any { s.drop(hasID(r)); return nil })
	s.handle("POST "+root+"/pulls/7/reviews", func(r request) any {
		for _, c := range s.where(isPending) {
			c.Pending = false
		}
		for _, c := range r.body.Get("comments").Array() {
			s.Add(Comment{Author: Bot, Body: c.Get("body").Str, Path: c.Get("path").Str, Line: int(c.Get("new_position").Int() - c.Get("old_position").Int())})
		}
		return object{}
	})
}

func (s *Server) routeGitLab() {
	const root = "/api/v4/projects/acme%2Fshop/merge_requests/7"
	s.handle("GET /api/v4/user", func(request) any { return object{"username": Bot} })
	s.handle("GET "+root, func(request) any {
		return object{
			"title": s.Title, "description": s.Description, "web_url": s.URL + "/acme/shop/-/merge_requests/7", "author": object{"username": Author},
			"sha": s.head, "target_branch": "main", "diff_refs": object{"base_sha": s.base, "start_sha": s.base, "head_sha": s.head},
		}
	})
	s.handle("GET "+root+"/diffs", func(r request) any {
		return convert.All(page(r, slices.Sorted(maps.Keys(s.patches))), func(path string) object {
			return object{"old_path": path, "new_path": path, "diff": s.patches[path]}
		})
	})
	s.handle("GET "+root+"/discussions", func(r request) any {
		return convert.All(page(r, s.where(isPublished)), func(c *Comment) object {
			note := object{"id": c.ID, "body": c.Body, "author": object{"username": c.Author}, "resolved": c.Resolver != "", "resolved_by": object{"username": c.Resolver}}
			if c.Path != "" {
				note["position"] = object{"new_path": c.Path}
			}
			return object{"id": strconv.Itoa(c.ID), "notes": []object{note}}
		})
	})
	s.handle("PUT "+root+"/discussions/{id}", func(r request) any {
		return s.update(r.PathValue("id"), func(c *Comment) { c.Resolver = map[bool]string{true: Bot}[r.body.Get("resolved").Bool()] })
	})
	s.handle("POST "+root+"/notes", s.addBody)
	s.handle("PUT "+root+"/notes/{id}", s.editBody)
	s.handle("GET "+root+"/draft_notes", func(r request) any {
		return convert.All(page(r, s.where(isPending)), func(c *Comment) object { return object{"id": c.ID, "note": c.Body} })
	})
	s.handle("DELETE "+root+"/draft_notes/{id}", func(r request) any {
		s.drop(func(c *Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
		return nil
	})
	s.handle("POST "+root+"/draft_notes", func(r request) any {
		at := r.body.Get("position")
		path, oldLine, newLine := at.Get("new_path").Str, int(at.Get("old_line").Int()), int(at.Get("new_line").Int())
		// A draft that fits no line is accepted, and never published.
		if s.shows(path, func(old, now int) bool { return old == oldLine && now == newLine }) && at.Get("head_sha").Str == s.head {
			s.Add(Comment{Author: Bot, Body: r.body.Get("note").Str, Path: path, Line: cmp.Or(newLine, -oldLine), Pending: true})
		}
		return object{}
	})
	s.handle("POST "+root+"/draft_notes/bulk_publish", func(request) any {
		for _, c := range s.where(isPending) {
			c.Pending = false
		}
		return nil
	})
}
