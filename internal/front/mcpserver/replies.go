package mcpserver

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier"
)

const (
	// replyMark starts a reply's name, which no path does.
	replyMark = "#"
	// keptReplies bounds the dossiers that a caller can say it has.
	keptReplies = 256
)

// replyStore remembers what the latest dossiers showed.
type replyStore struct {
	mu      sync.Mutex
	replies []keptReply // the oldest first
}

type keptReply struct {
	name  string
	items []dossier.Item
}

// keep names a dossier so that no other client can guess it.
func (s *replyStore) keep(d *dossier.Dossier) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := replyMark + strings.ToLower(rand.Text()[:8])
	s.replies = append(slices.Delete(s.replies, 0, max(len(s.replies)+1-keptReplies, 0)), keptReply{name, d.Items})
	return name
}

// hold sorts what a caller has into paths and the items of earlier replies. One that is forgotten is only sent again.
func (s *replyStore) hold(c *call, have []string, req *dossier.ContextRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range have {
		if i := slices.IndexFunc(s.replies, func(r keptReply) bool { return r.name == name }); i >= 0 {
			req.Seen = append(req.Seen, s.replies[i].items...)
		} else if strings.HasPrefix(name, replyMark) {
			c.note(fmt.Sprintf("the reply %s is no longer known, so its lines may be repeated", name))
		} else {
			req.Have = append(req.Have, name)
		}
	}
}
