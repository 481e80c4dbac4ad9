// Package measure runs programs for the benchmarks and reports what they took.
package measure

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Sample is what one run took.
type Sample struct {
	Wall, CPU time.Duration
	PeakMB    float64 // of the largest process; 0 where the platform does not say
}

func (s Sample) String() string {
	return fmt.Sprintf("%6.3f s wall  %6.3f s CPU  %4.0f MB", s.Wall.Seconds(), s.CPU.Seconds(), s.PeakMB)
}

// Times is s's wall time as a multiple of other's.
func (s Sample) Times(other Sample) float64 { return s.Wall.Seconds() / other.Wall.Seconds() }

// Run runs a program in dir, with further environment variables, and returns its stdout.
func Run(dir string, env []string, program string, args ...string) (Sample, []byte, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return Sample{}, nil, fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	state := command.ProcessState
	return Sample{time.Since(start), state.UserTime() + state.SystemTime(), peakMB(state)}, stdout.Bytes(), nil
}

// Git runs git in dir and returns its output without the last line end.
func Git(dir string, args ...string) (string, error) {
	_, out, err := Run(dir, nil, "git", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Clone makes a scratch checkout of repo's HEAD at dir, so that a benchmark never edits the original.
func Clone(repo, dir string) error {
	if _, err := Git("", "clone", "--quiet", "--shared", "--no-checkout", repo, dir); err != nil {
		return err
	}
	return Checkout(dir, "HEAD")
}

// Checkout makes dir a clean checkout of rev. Files whose content the
// repository lacks stay absent, as in a sparse checkout.
func Checkout(dir, rev string) error {
	for _, args := range [][]string{{"update-ref", "--no-deref", "HEAD", rev}, {"read-tree", "--reset", "HEAD"}, {"clean", "-fdq"}} {
		if _, err := Git(dir, args...); err != nil {
			return err
		}
	}
	_, _ = Git(dir, "checkout-index", "--all", "--force", "-u") // it goes on past missing content, then fails
	absent, err := Git(dir, "ls-files", "--deleted", "-z")
	if err == nil && absent != "" {
		_, err = Git(dir, append([]string{"update-index", "--skip-worktree", "--"}, strings.Split(strings.TrimSuffix(absent, "\x00"), "\x00")...)...)
	}
	if err == nil {
		_, err = Git(dir, "update-index", "-q", "--refresh") // having failed, it noted no file's time
	}
	return err
}

// Build compiles the dossier command into dir and returns its path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "dossier")
	_, _, err := Run("", nil, "go", "build", "-o", binary, "github.com/dossier/dossier/cmd/dossier")
	return binary, err
}

// Scratch makes a temporary folder with the command built in it. The caller removes the folder.
func Scratch() (dir, binary string, err error) {
	if dir, err = os.MkdirTemp("", "dossier-bench"); err != nil {
		return "", "", err
	}
	if binary, err = Build(dir); err != nil {
		return "", "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, binary, nil
}

// Median takes each figure's median on its own.
func Median(samples []Sample) Sample {
	return Sample{
		Wall:   middle(samples, func(s Sample) time.Duration { return s.Wall }),
		CPU:    middle(samples, func(s Sample) time.Duration { return s.CPU }),
		PeakMB: middle(samples, func(s Sample) float64 { return s.PeakMB }),
	}
}

func middle[T cmp.Ordered](samples []Sample, figure func(Sample) T) T {
	figures := make([]T, len(samples))
	for i, sample := range samples {
		figures[i] = figure(sample)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}

// Write saves files below dir, by their paths.
func Write(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
