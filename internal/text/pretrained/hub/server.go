package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// server is Hugging Face or a mirror of it.
type server struct {
	endpoint, token string
	patience        time.Duration // with a connection that brings nothing
}

func serverFromEnvironment() server {
	s := server{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:    strings.TrimSpace(os.Getenv("HF_TOKEN")),
		patience: 30 * time.Second,
	}
	if seconds, err := strconv.ParseFloat(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 64); err == nil && seconds > 0 {
		s.patience = time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	return s
}

// address is one file of one revision.
type address struct{ name, revision, file string }

// description is what the server says of a file. It may leave any part out.
type description struct {
	commit, tag string
	sha256      string
	size        int64
}

func (s server) describe(ctx context.Context, at address) (d description, err error) {
	err = s.exchange(ctx, http.MethodHead, at, func(response *http.Response, _ io.Reader) error {
		linkedTag := unquoteTag(firstHeader(response, "X-Linked-Etag"))
		d.commit, d.tag = firstHeader(response, "X-Repo-Commit"), cmp.Or(linkedTag, unquoteTag(response.Header.Get("Etag")))
		d.size, _ = strconv.ParseInt(cmp.Or(firstHeader(response, "X-Linked-Size"), response.Header.Get("Content-Length")), 10, 64)
		if isHex(linkedTag, 2*sha256.Size) {
			d.sha256 = linkedTag
		}
		return nil
	})
	return d, err
}

// download copies a file to w, and fails unless it fits its description.
func (s server) download(ctx context.Context, at address, d description, w io.Writer) error {
	return s.exchange(ctx, http.MethodGet, at, func(_ *http.Response, body io.Reader) error {
		sum := sha256.New()
		size, err := io.Copy(io.MultiWriter(w, sum), body)
		if err == nil && (d.size > 0 && size != d.size || d.sha256 != "" && hex.EncodeToString(sum.Sum(nil)) != d.sha256) {
			return errors.New("the download has the wrong size or checksum; try again")
		}
		return err
	})
}

// exchange makes one request, and gives a good response to use.
func (s server) exchange(ctx context.Context, method string, at address, use func(*http.Response, io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout := time.AfterFunc(s.patience, func() { cancel(fmt.Errorf("nothing came for %v", s.patience)) })
	defer timeout.Stop()
	response, err := s.request(ctx, method, at)
	if err != nil {
		return fmt.Errorf("cannot reach %s for %s: %w; check the network and HF_ENDPOINT, or give a folder that holds the model",
			s.endpoint, at.file, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK && (method != http.MethodHead || !describesLinkedFile(response)) {
		return s.refusal(response, at)
	}
	return use(response, watchedBody{response.Body, func() { timeout.Reset(s.patience) }})
}

type watchedBody struct {
	io.Reader
	alive func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.alive()
	n, err := b.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("the download broke off: %w; try again", err)
	}
	return n, err
}

func (s server) request(ctx context.Context, method string, at address) (*http.Response, error) {
	target := s.endpoint + "/" + at.name + "/resolve/" + url.PathEscape(at.revision) + "/" + at.file
	request, err := http.NewRequestWithContext(ctx, method, target, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "lacuna")
	request.Header.Set("Accept-Encoding", "identity") // keeps the size and the tag
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	client := http.Client{CheckRedirect: followRedirection}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the address, which may be long and signed
	}
	return response, err
}

// followRedirection is stricter than net/http, which would pass the token on to subdomains and other ports.
func followRedirection(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirections")
	}
	if next.Method == http.MethodHead && describesLinkedFile(next.Response) {
		return http.ErrUseLastResponse
	}
	if home := via[0].URL; next.URL.Host != home.Host || next.URL.Scheme != home.Scheme {
		next.Header.Del("Authorization")
	}
	return nil
}

// describesLinkedFile holds for the hub's redirection to a large file, whose own host has nothing to add.
func describesLinkedFile(response *http.Response) bool {
	return response.StatusCode/100 == 3 && response.Header.Get("X-Linked-Size") != ""
}

// firstHeader looks through the redirections too, the earliest first.
func firstHeader(response *http.Response, key string) (value string) {
	for ; response != nil; response = response.Request.Response {
		value = cmp.Or(response.Header.Get(key), value)
	}
	return value
}

func unquoteTag(tag string) string { return strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) }

func (s server) refusal(response *http.Response, at address) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	switch {
	case code == "GatedRepo":
		return fmt.Errorf("it is gated; accept its terms at %s and set HF_TOKEN", s.endpoint)
	case code == "RevisionNotFound":
		return fmt.Errorf("it has no revision %s", at.revision)
	case code == "EntryNotFound", status == http.StatusNotFound && code == "" && isCommit(at.revision):
		return Lacks(at.file) // mirrors give no code
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusNotFound:
		return fmt.Errorf("it is no folder, and %s has no such model (%s); check the name, and set HF_TOKEN if the model is private",
			s.endpoint, response.Status)
	}
	return fmt.Errorf("%s answers %s for %s; try again later", s.endpoint, response.Status, at.file)
}
