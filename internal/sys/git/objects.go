package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Why an object cannot be read. Each costs that object and nothing else.
var (
	ErrMissing  = errors.New("content is missing from this clone")
	ErrTooLarge = errors.New("too large")
)

// errDied means that cat-file stopped, or said something that makes no sense.
var errDied = errors.New("git cat-file stopped")

// maxDrain is the size above which restarting cat-file costs less than reading past an object.
const maxDrain = 2 << 20

// objectReader is one long-lived `git cat-file --batch`, which callers take turns at.
type objectReader struct {
	turn     chan struct{} // full while in use
	cmd      *exec.Cmd     // nil while stopped
	requests io.WriteCloser
	replies  *bufio.Reader
	died     bool // it has stopped unasked before
}

// NewHash returns the hash that names this repository's objects.
func (r *Repo) NewHash() hash.Hash {
	if r.objectFormat == "sha256" {
		return sha256.New()
	}
	return sha1.New()
}

// Read returns the content of the object with the given full id, or
// ErrTooLarge, without loading it, if there are more than limit bytes.
func (r *Repo) Read(ctx context.Context, id string, limit int64) ([]byte, error) {
	if !isID(id) {
		return nil, ErrMissing
	}
	return r.read(ctx, id, limit)
}

// ReadFile is [Repo.Read] for a file as a commit has it.
func (r *Repo) ReadFile(ctx context.Context, commit, path string, limit int64) ([]byte, error) {
	if !isID(commit) || strings.ContainsAny(path, "\r\n") { // a request is one line
		return nil, ErrMissing
	}
	return r.read(ctx, commit+":"+path, limit)
}

func (r *Repo) read(ctx context.Context, id string, limit int64) ([]byte, error) {
	select {
	case r.objects.turn <- struct{}{}:
		defer func() { <-r.objects.turn }()
	case <-ctx.Done():
	}
	for range 2 {
		if ctx.Err() != nil {
			break
		}
		if err := r.startReader(ctx); err != nil {
			return nil, err
		}
		content, err := r.objects.ask(ctx, id, limit)
		if !errors.Is(err, errDied) {
			return content, err
		}
		r.objects.died = r.objects.died || ctx.Err() == nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, ErrMissing // a damaged object kills git every time
}

func isID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// startReader starts cat-file unless it is running. In a partial clone git dies
// on each object that it may not fetch, so after one death it is shown the
// objects alone, without the config that promises more, and answers "missing".
func (r *Repo) startReader(ctx context.Context) error {
	if r.objects.cmd != nil {
		return nil
	}
	lasting := context.WithoutCancel(ctx)
	if r.objects.died {
		if stub, err := os.MkdirTemp("", "dossier-objects-"); err == nil {
			defer os.RemoveAll(stub)
			variables := []string{"GIT_DIR=" + stub, "GIT_OBJECT_DIRECTORY=" + filepath.Join(r.CommonDir, "objects")}
			if r.initStubRepo(stub) == nil && r.objects.start(command(lasting, r.Root, variables, "cat-file", "--batch")) == nil {
				// Once it has answered, git has read all that it needs of the stub repository.
				if _, err := r.objects.ask(ctx, strings.Repeat("1", 2*r.NewHash().Size()), 0); !errors.Is(err, errDied) {
					return nil
				}
			}
		}
	}
	return r.objects.start(r.command(lasting, "cat-file", "--batch"))
}

// initStubRepo makes dir the least that git takes for a repository.
func (r *Repo) initStubRepo(dir string) error {
	config := "[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = " + r.objectFormat + "\n"
	return errors.Join(
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600),
	)
}

func (o *objectReader) start(cmd *exec.Cmd) error {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start git cat-file: %w", err)
	}
	o.cmd, o.requests, o.replies = cmd, requests, bufio.NewReaderSize(replies, 64<<10)
	return nil
}

func (o *objectReader) stop() {
	if o.cmd == nil {
		return
	}
	// It holds no lock and writes nothing, so how it ends does not matter.
	_ = o.cmd.Process.Kill()
	_ = o.cmd.Wait()
	o.cmd = nil
}

// ask reads one object, and stops the process if it cannot serve another.
func (o *objectReader) ask(ctx context.Context, id string, limit int64) (content []byte, err error) {
	process := o.cmd.Process
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() })
	defer func() {
		if !spare() || errors.Is(err, errDied) {
			o.stop()
		}
	}()
	size, err := o.request(id)
	switch {
	case err != nil:
		return nil, err
	case size > limit && size > maxDrain:
		o.stop()
		return nil, ErrTooLarge
	case size > limit:
		if _, err := o.replies.Discard(int(size) + 1); err != nil {
			return nil, errDied
		}
		return nil, ErrTooLarge
	}
	content = make([]byte, size+1) // a line feed follows
	if _, err := io.ReadFull(o.replies, content); err != nil {
		return nil, errDied
	}
	return content[:size], nil
}

// request returns the size of the content that git is about to send.
func (o *objectReader) request(id string) (int64, error) {
	if _, err := io.WriteString(o.requests, id+"\n"); err != nil {
		return 0, errDied
	}
	header, err := o.replies.ReadString('\n')
	fields := strings.Fields(header)
	if err == nil && strings.HasSuffix(header, " missing\n") {
		return 0, ErrMissing
	}
	if err != nil || len(fields) != 3 || isID(id) && fields[0] != id {
		return 0, errDied
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil || size < 0 {
		return 0, errDied
	}
	return size, nil
}
