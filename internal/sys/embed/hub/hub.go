// Package hub takes the name of a model on Hugging Face, and gives a folder with its files. They go into the cache
// that Hugging Face's own clients use, so that a model is fetched once for all of them.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/webapi"
)

const defaultEndpoint = "https://huggingface.co"

// Repo is a model's repository at a branch, tag or commit.
type Repo struct{ Name, Revision string }

// Progress hears how many of a file's bytes have arrived.
type Progress func(file string, done, total int64)

// remoteFile is what the hub says about a file before it is downloaded.
type remoteFile struct {
	name, commit string
	checksum     string // SHA-256, or for a small file its git blob id
	size         int64
}

// Parse reads OWNER/NAME or OWNER/NAME@REVISION, or the address of a model's page.
func Parse(name string) (Repo, error) {
	const part = `\w[\w.-]*`
	match := regexp.MustCompile(`^(` + part + `/` + part + `)/?(?:@(` + part + `))?$`).FindStringSubmatch(strings.TrimPrefix(name, defaultEndpoint+"/"))
	if match == nil {
		return Repo{}, errors.New("not the name of a model")
	}
	return Repo{match[1], cmp.Or(match[2], "main")}, nil
}

// Cached returns the folder of the revision as last downloaded, or "".
func (r Repo) Cached() string {
	root, err := r.root()
	if err != nil {
		return ""
	}
	ref, _ := os.ReadFile(filepath.Join(root, "refs", r.Revision)) // a commit has none
	commit := cmp.Or(strings.TrimSpace(string(ref)), r.Revision)
	dir := filepath.Join(root, "snapshots", commit)
	if _, err := os.Stat(dir); err != nil || !isHex(commit, 40) {
		return ""
	}
	return dir
}

// Download gets the first of the lists of files that the repository has in
// full, and returns their folder. Files already there are verified and kept.
func (r Repo) Download(ctx context.Context, choices [][]string, progress Progress) (string, error) {
	root, err := r.root()
	if err != nil {
		return "", err
	}
	if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))) {
		if dir := r.Cached(); dir != "" {
			return dir, nil
		}
		return "", fmt.Errorf("%s is not in the cache and HF_HUB_OFFLINE is set; unset it, or give a folder", r.Name)
	}
	client, err := webapi.New("the model hub", cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint), webapi.Options{
		Credentials: map[string]string{"Authorization": webapi.Bearer(token())},
		Header:      map[string]string{"Accept-Encoding": "identity"}, // or sizes and checksums go missing
	})
	if err != nil {
		return "", err
	}
	files, err := r.choose(ctx, client, choices)
	if err != nil {
		return "", err
	}
	commit := files[0].commit
	dir := filepath.Join(root, "snapshots", commit)
	for _, file := range files {
		blob := filepath.Join(root, "blobs", file.checksum)
		if !file.matches(blob) {
			if err := file.download(ctx, client, r.path(commit, file.name), blob, progress); err != nil {
				return "", err
			}
		}
		if err := link(blob, filepath.Join(dir, file.name)); err != nil {
			return "", cacheError(err)
		}
	}
	if r.Revision != commit {
		err = cacheError(safefile.Write(root, "refs/"+r.Revision, []byte(commit)))
	}
	return dir, err
}

func (r Repo) choose(ctx context.Context, client *webapi.Client, choices [][]string) ([]remoteFile, error) {
	for _, names := range choices {
		files, err := r.describe(ctx, client, names)
		switch code, _ := webapi.Status(err); code {
		case http.StatusNotFound:
		case http.StatusUnauthorized, http.StatusForbidden: // the hub says this of a misspelt name too
			return nil, client.Errorf("refuses %s (%d); check the name, and set HF_TOKEN if the model is private", r.Name, code)
		default:
			return files, err
		}
	}
	return nil, client.Errorf("has no %s@%s with %s; check the name, and that it is a Model2Vec model", r.Name, r.Revision, strings.Join(choices[0], ", "))
}

// describe asks for the later files by the first one's commit, so that all belong together.
func (r Repo) describe(ctx context.Context, client *webapi.Client, names []string) ([]remoteFile, error) {
	var files []remoteFile
	commit := ""
	for _, name := range names {
		header, err := client.Head(ctx, r.path(cmp.Or(commit, r.Revision), name))
		if err != nil {
			return nil, err
		}
		commit = cmp.Or(commit, header.Get("X-Repo-Commit"))
		checksum := strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
		size, err := strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
		if err != nil || !isHex(commit, 40) || !isHex(checksum, 40) && !isHex(checksum, 64) {
			return nil, client.Errorf("gives no commit, size and checksum for %s; check HF_ENDPOINT", name)
		}
		files = append(files, remoteFile{name, commit, checksum, size})
	}
	return files, nil
}

func (r Repo) path(revision, file string) string {
	return "/" + r.Name + "/resolve/" + revision + "/" + file
}

func isHex(text string, length int) bool {
	return len(text) == length && strings.Trim(text, "0123456789abcdef") == ""
}
