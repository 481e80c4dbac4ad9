// Package forgetest takes a repository with a branch, and gives a forge on a loopback port that has it as a pull
// request. It speaks GitHub's, GitLab's and Gitea's APIs, in small pages, and refuses what their documents say they do.
package forgetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// The pull request, the only token that is accepted, and the accounts.
const (
	Pull   = "acme/shop#7"
	Token  = "forgetest-token-81c4"
	Author = "contributor"
	Bot    = "reviewer[bot]"
)

const pageSize = 2

// Comment stands in the conversation, or with a path on a line.
type Comment struct {
	ID           int
	Author, Body string
	Path         string
	Line         int // negative on the old side
	Resolver     string
	Pending      bool // part of a review that is not published
}

// Server is a running forge. A test may use its fields between runs of the client.
type Server struct {
	URL                string
	Title, Description string
	Comments           []*Comment
	Writes             int // requests that are no GET or query
	// Intercept may answer a request itself, before or after it lets the forge serve it.
	Intercept func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter))

	repo       *gittest.Repo
	head, base string
	patches    map[string]string
	lastID     int
	mu         sync.Mutex
	mux        *http.ServeMux
}

// New serves what is checked out as a pull request against main.
func New(t testing.TB, repo *gittest.Repo) *Server {
	s := &Server{repo: repo, mux: http.NewServeMux()}
	s.routeGitHub()
	s.routeGitea()
	s.routeGitLab()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		serve := func(w http.ResponseWriter) { s.mux.ServeHTTP(w, r) }
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		case s.Intercept != nil:
			s.Intercept(w, r, serve)
		default:
			serve(w)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	s.Push()
	return s
}

// Push makes HEAD the pull request's head.
func (s *Server) Push() {
	s.head, s.base, s.patches = s.repo.Git("rev-parse", "HEAD"), s.repo.Git("rev-parse", "main"), map[string]string{}
	for _, file := range strings.Split("\n"+s.repo.Git("diff", "main...HEAD"), "\ndiff --git ")[1:] {
		header, _, _ := strings.Cut(file, "\n")
		s.patches[header[strings.LastIndex(header, " b/")+3:]] = file[max(strings.Index(file, "\n@@")+1, 0):]
	}
}

// Add stores a comment.
func (s *Server) Add(c Comment) *Comment {
	s.lastID++
	c.ID = s.lastID
	s.Comments = append(s.Comments, &c)
	return &c
}

type object = map[string]any

// refusal is an answer that is no success.
type refusal struct {
	status  int
	message string
}

type request struct {
	*http.Request
	body gjson.Result
}

func (s *Server) handle(pattern string, answer func(request) any) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		body := gjson.ParseBytes(raw)
		s.Writes += convert.Bit(r.Method != http.MethodGet && !strings.HasPrefix(body.Get("query").Str, "query"))
		var result any = refusal{http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)"}
		if len(body.Get("body").Str) <= 65536 {
			result = answer(request{r, body})
		}
		if refused, is := result.(refusal); is {
			w.WriteHeader(refused.status)
			result = object{"message": refused.message}
		}
		_ = json.NewEncoder(w).Encode(result) // the client may have gone
	})
}

func page[T any](r request, all []T) []T {
	number, _ := strconv.Atoi(r.FormValue("page"))
	from := min(max(number-1, 0)*pageSize, len(all))
	return convert.OrEmpty(all[from:min(from+pageSize, len(all))])
}

func (s *Server) where(wanted func(*Comment) bool) []*Comment {
	return convert.Filter(s.Comments, wanted)
}

func (s *Server) drop(unwanted func(*Comment) bool) {
	s.Comments = slices.DeleteFunc(s.Comments, unwanted)
}

// update changes the comment with an id.
func (s *Server) update(id string, change func(*Comment)) any {
	for _, c := range s.Comments {
		if strconv.Itoa(c.ID) == id {
			change(c)
			return object{}
		}
	}
	return refusal{http.StatusNotFound, "Not Found"}
}

func (s *Server) editBody(r request) any {
	return s.update(r.PathValue("id"), func(c *Comment) { c.Body = r.body.Get("body").Str })
}

func (s *Server) addBody(r request) any {
	return object{"id": s.Add(Comment{Author: Bot, Body: r.body.Get("body").Str}).ID}
}

var hunkStart = regexp.MustCompile(`^@@ -(\d+)\S* \+(\d+)`)

// shows reports whether the diff has a line that fits. One that a side lacks has 0 there.
func (s *Server) shows(path string, fits func(old, now int) bool) bool {
	var old, now int
	for row := range strings.Lines(s.patches[path]) {
		if start := hunkStart.FindStringSubmatch(row); start != nil {
			old, _ = strconv.Atoi(start[1])
			now, _ = strconv.Atoi(start[2])
			continue
		}
		hasOld, hasNew := convert.Bit(row[0] != '+'), convert.Bit(row[0] != '-')
		if fits(old*hasOld, now*hasNew) {
			return true
		}
		old, now = old+hasOld, now+hasNew
	}
	return false
}
