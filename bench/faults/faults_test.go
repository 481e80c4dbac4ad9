//go:build integration && unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const drafts = "*.dossier-draft"

// signalWhen starts a run and signals it once due says so. It reports whether the run was still going.
func signalWhen(t *testing.T, r *run, signal os.Signal, due func() bool) bool {
	must(t, r.Start())
	ended := make(chan error)
	go func() { ended <- r.Wait() }()
	for !due() {
		select {
		case err := <-ended:
			must(t, err)
			return false
		case <-time.After(50 * time.Microsecond):
		}
	}
	_ = r.Process.Signal(signal) // it may just have ended
	return <-ended != nil
}

// TestKills takes turns between cold runs and warm ones, which merge segments,
// and between a random moment and the writing of a segment.
func TestKills(t *testing.T) {
	random, fresh, lasting := rand.New(rand.NewPCG(1, 2)), t.TempDir(), t.TempDir()
	scratch := filepath.Join(checkout, "scratch-of-a-test.txt")
	defer os.Remove(scratch)
	killed, inWriting := 0, 0
	for round := 0; killed < *kills && !t.Failed(); round++ {
		cache, longest := lasting, coldTime/5
		if round%2 == 0 {
			cache, longest = fresh, coldTime
			must(t, os.RemoveAll(cache))
		}
		must(t, os.WriteFile(scratch, fmt.Append(nil, "round ", round), 0o644))
		before, moment := filesIn(cache, drafts), time.Now().Add(time.Duration(random.Int64N(int64(longest))))
		isWriting := func() bool {
			return slices.ContainsFunc(filesIn(cache, drafts), func(draft string) bool { return !slices.Contains(before, draft) })
		}
		due := isWriting
		if round%4 < 2 {
			due = func() bool { return time.Now().After(moment) }
		}
		if signalWhen(t, newRun(cache, "index"), os.Kill, due) {
			if killed++; isWriting() {
				inWriting++
			}
		}
		must(t, os.Remove(scratch))
		wantCold(t, cache, nil)
		if round > 20**kills {
			t.Fatal("the runs end before they can be killed")
		}
	}
	t.Logf("%d runs were killed, %d of them while writing a segment", killed, inWriting)
}

func TestDamagedCache(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"truncated": func(segment []byte) []byte { return segment[:len(segment)/2] },
		"newer":     func(segment []byte) []byte { return append(segment[:len(segment)-1], '9') },
		"garbage": func(segment []byte) []byte {
			_, _ = rand.NewChaCha8([32]byte{}).Read(segment) // it never fails
			return segment
		},
		"torn": func(segment []byte) []byte {
			clear(segment[len(segment)/8 : len(segment)/2])
			return segment
		},
		"flipped bits": func(segment []byte) []byte {
			for range 200 {
				segment[random.IntN(len(segment)*3/4)] ^= 4
			}
			return segment
		},
	} {
		t.Run(name, func(t *testing.T) {
			cache := t.TempDir()
			wantCold(t, cache, nil)
			segments := filesIn(cache, "*.dossier-cache")
			if len(segments) == 0 {
				t.Fatal("there is nothing to damage")
			}
			for _, segment := range segments {
				content, err := os.ReadFile(segment)
				must(t, err)
				must(t, os.WriteFile(segment, damage(content), 0o644))
			}
			wantCold(t, cache, nil)
			must(t, newRun(cache, "index").Run()) // an answer mends only the records that it needs
			wantCold(t, cache, nil)
			wantWarm(t, cache)
		})
	}
}

// TestFullDisk limits the size of files, unless there is a small file system.
func TestFullDisk(t *testing.T) {
	cache, limit := t.TempDir(), func(r *run) {
		r.Path, r.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 64 && exec "$0" "$@"`}, r.Args...)
	}
	if *small != "" {
		cache, limit = filepath.Join(*small, "cache"), nil
		defer os.RemoveAll(cache)
	}
	notes := wantCold(t, cache, limit)
	if t.Log(notes); !strings.Contains(notes, "the cache was not saved") || len(filesIn(cache, drafts)) > 0 {
		t.Errorf("the failure went unsaid, or left %v", filesIn(cache, drafts))
	}
	wantCold(t, cache, nil)
}

func TestReadOnlyCheckout(t *testing.T) {
	shell := func(script string) { must(t, exec.Command("sh", "-c", script, checkout).Run()) }
	home := filepath.Join(filepath.Dir(checkout), "home")
	must(t, os.Mkdir(home, 0o755))
	defer os.RemoveAll(home)
	var user *syscall.SysProcAttr
	if os.Geteuid() == 0 { // root may write anywhere
		const nobody = 65534
		user = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		must(t, os.Chown(home, nobody, nobody))
		must(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[safe]\ndirectory = *\n"), 0o644))
	}
	shell(`chmod -R a-w "$0"`)
	defer shell(`chmod -R u+w "$0"`)
	inHome := func(r *run) {
		r.Env, r.SysProcAttr = append(r.Env, "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home), user
	}
	wantCold(t, "", inHome)
	if len(filesIn(home, "dossier/projects/*/*.dossier-cache"))+len(filesIn(home, "Library/Caches/dossier/projects/*/*")) == 0 {
		t.Error("nothing is cached in the user's folder")
	}

	must(t, os.RemoveAll(filepath.Join(home, "dossier")))
	must(t, os.RemoveAll(filepath.Join(home, "Library")))
	must(t, os.Chmod(home, 0o555))
	defer shell(`chmod u+w "$0/../home"`)
	if notes := wantCold(t, "", inHome); !strings.Contains(notes, "no cache folder can be written") {
		t.Errorf("with nowhere to write it said %q", notes)
	}
}

func TestSixteenProcesses(t *testing.T) {
	cache := t.TempDir()
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			if notes := wantCold(t, cache, nil); strings.Contains(notes, "cache") {
				t.Errorf("one said %q", notes)
			}
		})
	}
	all.Wait()
	wantCold(t, cache, nil)
	wantWarm(t, cache)
}

func TestCtrlC(t *testing.T) {
	interrupted := 0
	for step := range 6 {
		cache := filepath.Join(t.TempDir(), "cache")
		r := newRun(cache, questions[0]...)
		// The cache's folder shows that the signal's handler is in place.
		var moment time.Time
		if signalWhen(t, r, os.Interrupt, func() bool {
			if _, err := os.Stat(cache); err != nil {
				moment = time.Now().Add(coldTime * time.Duration(step) / 10)
				return false
			}
			return time.Now().After(moment)
		}) {
			if interrupted++; r.ProcessState.ExitCode() != 130 || r.out.Len() > 0 || !strings.HasSuffix(r.notes.String(), "interrupted\n") {
				t.Errorf("%v after %d bytes of an answer: %s", r.ProcessState, r.out.Len(), &r.notes)
			}
		} else if !strings.HasPrefix(cold, r.out.String()) || r.out.Len() == 0 {
			t.Error("a run that outlived the signal gave another answer")
		}
		wantCold(t, cache, nil)
	}
	if interrupted == 0 {
		t.Error("no run was interrupted")
	}
}

func TestClosedPipe(t *testing.T) {
	cache := t.TempDir()
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	reader.Close()
	for _, question := range questions {
		r := newRun(cache, question...)
		r.Stdout = writer
		err := r.Run()
		if status, _ := r.ProcessState.Sys().(syscall.WaitStatus); err != nil && status.Signal() != syscall.SIGPIPE || strings.Contains(r.notes.String(), "pipe") {
			t.Errorf("%v: %s", err, &r.notes)
		}
	}
	wantWarm(t, cache)
	wantCold(t, cache, nil)
}
