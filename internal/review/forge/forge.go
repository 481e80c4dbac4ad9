// Package forge takes the remarks on a change, and posts them to its pull request on GitHub, GitLab or Gitea. It keeps
// its state in its own comments, and from that gives the part of a change that has not been reviewed yet.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/webapi"
)

// Pull is a pull request, or GitLab's merge request.
type Pull struct {
	Title, Description string
	URL                string
	Head               string // a commit id
	Base               string // the commit id of the target's tip, as the forge last saw it
	BaseBranch         string
	Ref                string // under which the forge serves Head

	author    string
	mergeBase string // GitLab's alone
}

// A comment stands in the conversation, or starts a thread on a line.
type comment struct {
	id, author, body string
	inline           bool
	thread           string // what the forge resolves it by
	closed           bool   // resolved, hidden or dismissed
	closedBy         string // empty if only a maintainer can have done it
}

// A service is one forge's API, for one pull request.
type service interface {
	pull(context.Context) (Pull, error)
	// account names the user whom the token stands for.
	account(context.Context) (string, error)
	// comments lists everyone's, oldest first.
	comments(context.Context) ([]comment, error)
	// diff gives the lines that take a comment, by path. The forge's diff need not be ours.
	diff(ctx context.Context, ours *change.Change) (map[string]diffFile, error)
	// review posts comments on lines, all at once.
	review(ctx context.Context, pull Pull, body string, drafts []draft) error
	add(ctx context.Context, body string) error
	edit(ctx context.Context, c comment, body string) error
	resolve(ctx context.Context, c comment, resolved bool) error
}

// A kind is what differs between forges, besides their APIs.
type kind struct {
	name, title string
	open        func(address) (service, error)
	// suggestion gives the word after a fence that lets a block replace so many lines; nil if the forge has none.
	suggestion func(lines int) string
	files      string // what stands between a repository and a commit in the address of a file
	tokens     []string
	access     string // what a token needs
}

var kinds = []kind{githubKind, gitlabKind, giteaKind}

// Client is for one pull request.
type Client struct {
	address
	service
	scope string
	self  string // the token's account, once it is known
}

// Open finds the pull request in the target or else in the CI's variables. It contacts nothing.
// Runs with different scopes keep out of each other's comments.
func Open(target Target, scope string, notify func(...string)) (*Client, error) {
	at, err := target.locate()
	if err != nil {
		return nil, err
	}
	at.notify = notify
	c := &Client{address: at}
	if scope != "" {
		c.scope = digest(scope)
	}
	c.service, err = at.kind.open(at)
	return c, err
}

// Name is the pull request as OWNER/NAME#N.
func (c *Client) Name() string { return c.repository + "#" + c.number }

var commitID = text.Pattern(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// Pull reads the pull request as it stands.
func (c *Client) Pull(ctx context.Context) (Pull, error) {
	pull, err := c.pull(ctx)
	if err == nil && !commitID().MatchString(pull.Head) {
		err = fmt.Errorf("%s names no commit for %s; check --forge and --forge-url", c.kind.title, c.Name())
	}
	if !commitID().MatchString(pull.Base) {
		pull.Base = ""
	}
	return pull, err
}

// explain adds what a refusal means for someone who posts.
func (c *Client) explain(err error) error {
	if status, _ := webapi.Status(err); status == http.StatusForbidden && !webapi.RateLimited(err) {
		return fmt.Errorf("%w: it needs %s, and that of a pull request from a fork can only read", err, c.kind.access)
	}
	return err
}

// mostPages bounds a list, against a server that never ends one.
const mostPages = 500

// api is a forge's JSON service.
type api struct{ *webapi.Client }

func newAPI(at address, root string, header map[string]string) (api, error) {
	client, err := webapi.New(at.kind.title, root, webapi.Options{
		Credentials: map[string]string{"Authorization": webapi.Bearer(at.token)}, Header: header, EscapedPaths: true, PostOnce: true,
	})
	return api{client}, err
}

// reply is a JSON answer that is read by paths.
type reply struct{ gjson.Result }

func (r *reply) UnmarshalJSON(data []byte) error {
	r.Result = gjson.Parse(string(data))
	return nil
}

func (a api) get(ctx context.Context, path string) (gjson.Result, error) {
	var answer reply
	err := a.JSON(ctx, http.MethodGet, path, nil, &answer)
	return answer.Result, err
}

// list reads every page. A server may give fewer than it is asked for, or ignore the page, so only a page with nothing new ends it.
func (a api) list(ctx context.Context, path, key string) (all []gjson.Result, err error) {
	seen := map[string]bool{}
	for page := 1; page <= mostPages; page++ {
		found, err := a.get(ctx, fmt.Sprintf("%s?per_page=100&limit=100&page=%d", path, page))
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, element := range found.Array() {
			if id := element.Get(key).Raw; !seen[id] {
				seen[id], all = true, append(all, element)
			}
		}
		if len(all) == before {
			return all, nil
		}
	}
	return nil, a.Errorf("lists more than %d pages of %s", mostPages, path[strings.LastIndex(path, "/")+1:])
}

// errOwnDraft keeps a person's unfinished review from being published with ours.
var errOwnDraft = errors.New("the token's account has an unfinished review there")

type object = map[string]any
