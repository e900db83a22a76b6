package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/diff"
)

const maxManifestBytes = 64 << 20

// accepted is the verdict of a change that would have failed, had the file of --accept not listed it.
const accepted diff.Verdict = "accepted"

func (c *command) diff(ctx context.Context) error {
	before, err := c.readManifest(ctx, c.manifests[0])
	if err != nil {
		return err
	}
	after, err := c.readManifest(ctx, c.manifests[1])
	if err != nil {
		return err
	}
	changes, failing := append([]diff.Change{}, diff.Tools(before, after)...), 0
	for i, change := range changes {
		switch {
		case change.Verdict == diff.Compatible:
		case slices.Contains(c.accepted, change.String()):
			changes[i].Verdict = accepted
		default:
			failing++
		}
	}
	if c.json {
		err = c.print(map[string]any{"ok": failing == 0, "changes": changes})
	} else {
		c.printChanges(changes, failing)
	}
	if err == nil && failing > 0 {
		return errFault
	}
	return err
}

func (c *command) printChanges(changes []diff.Change, failing int) {
	labels := map[diff.Verdict]string{diff.Compatible: "compatible", diff.Breaking: "BREAKING", diff.Undecided: "CANNOT DECIDE", accepted: "accepted"}
	for _, change := range changes {
		say(c.stdout, "%-13s  %s", labels[change.Verdict], change)
	}
	switch {
	case len(changes) == 0:
		say(c.stdout, "No tool has changed.")
	case failing > 0:
		say(c.stdout, "%d of %d changes may break a caller. If one is meant, copy its words to a line of a file, and name that with --accept.", failing, len(changes))
	}
}

// accept reads the file of --accept. A change may be written as an item of a Markdown list, so that a changelog can serve.
func (c *command) accept(path string) error {
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		c.accepted = append(c.accepted, strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "- "), "`"))
	}
	return err
}

func (c *command) readManifest(ctx context.Context, source string) ([]diff.Tool, error) {
	var document []byte
	var err error
	if strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://") {
		document, source, err = c.download(ctx, source)
	} else {
		document, err = os.ReadFile(source)
	}
	if err != nil {
		return nil, err
	}
	tools, err := diff.Read(document)
	if err != nil {
		return nil, fmt.Errorf("%s is not a tools.json: %w", source, err)
	}
	return tools, nil
}

// download also returns the address without its password, for messages.
func (c *command) download(ctx context.Context, address string) (body []byte, shown string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, "", err
	}
	req.Header = c.header.Clone()
	for _, cookie := range c.cookies {
		req.AddCookie(cookie)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) >= 10 || len(c.header) > 0 && originOf(next.URL) != originOf(req.URL) { // the header is for one origin
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(req)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = response.Body.Close() }()
	if shown = req.URL.Redacted(); response.StatusCode != http.StatusOK {
		return nil, "", fmt.Errorf("%s answered %d; check the URL, and pass --cookie if it needs a login", shown, response.StatusCode)
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, maxManifestBytes))
	return body, shown, err
}
