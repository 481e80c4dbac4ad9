package safefile_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

func TestLockAdmitsOneHolder(t *testing.T) {
	root := t.TempDir()
	unlock, err := safefile.Lock(t.Context(), root, "state/lock", nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, giveUp := context.WithCancel(t.Context())
	if _, err := safefile.Lock(ctx, root, "state/lock", giveUp); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second holder got %v", err)
	}
	unlockAgain, err := safefile.Lock(t.Context(), root, "state/lock", unlock)
	if err != nil {
		t.Fatal(err)
	}
	unlockAgain()
}

func TestAppendEndsATornLine(t *testing.T) {
	root := t.TempDir()
	err := errors.Join(
		safefile.Write(root, "logs/a", []byte("one\r\ntw")),
		safefile.Append(root, "logs/a", []byte("three\n")),
		safefile.EnsureLines(root, "logs/a", "one", "four", "three"))
	if got, _ := safefile.Read(root, "logs/a"); err != nil || string(got) != "one\r\ntw\nthree\nfour\n" {
		t.Fatalf("got %q, %v", got, err)
	}
	if names, err := safefile.List(root, "logs"); err != nil || !slices.Equal(names, []string{"a"}) {
		t.Fatalf("listed %q, %v", names, err)
	}
}

func TestLockAppendAndListFollowNoSymlink(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	linktest.Symlink(t, outside, filepath.Join(root, "state"))
	_, lockErr := safefile.Lock(t.Context(), root, "state/lock", nil)
	_, listErr := safefile.List(root, "state")
	for _, err := range []error{lockErr, listErr, safefile.Append(root, "state/log", []byte("x\n"))} {
		if !errors.Is(err, safefile.ErrSymlink) {
			t.Errorf("got %v", err)
		}
	}
}
