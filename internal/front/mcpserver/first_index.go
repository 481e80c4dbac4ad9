package mcpserver

import "context"

// awaitIndex lets the first call that needs a checkout's index build it alone. Others wait for
// that call to end, and then find it in the cache.
func (c *call) awaitIndex(ctx context.Context) error {
	own := make(chan struct{})
	first, isLater := c.server.indexing.LoadOrStore(c.repo.Root(), own)
	if !isLater {
		c.indexing = own
		return nil
	}
	select {
	case <-first.(chan struct{}):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// endIndexing lets waiting calls go on. After a failure the next call counts as the first.
func (c *call) endIndexing(failure error) {
	if c.indexing == nil {
		return
	}
	if failure != nil {
		c.server.indexing.Delete(c.repo.Root())
	}
	close(c.indexing)
}
