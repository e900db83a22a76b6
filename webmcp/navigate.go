package webmcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Navigate has the page go to an address once the caller has the result of the call that ctx belongs
// to, if that is a success. The address is a path, or an http or https URL. The page first waits for
// the agent's other calls, and stays if leaving would erase what the person has typed. A form's
// post is redirected there. Any other caller finds the address in [Result.Location].
//
// Any other kind of address, such as javascript:, is an error. It is also logged, and the result
// then has a warning.
func Navigate(ctx context.Context, address string) error {
	c := activeCallFrom(ctx)
	if c == nil {
		return errors.New("webmcp: Navigate needs the context of a call")
	}
	if !isPageAddress(address) {
		err := fmt.Errorf("webmcp: Navigate: %.100q is neither a path nor an http or https URL", address)
		c.warn("The page was not taken to the next one, because of a fault in the site (ID " + c.report(err) + ").")
		return err
	}
	c.notes.update(func(n *notes) { n.location = address })
	return nil
}

func isPageAddress(address string) bool {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || address == "" || strings.TrimSpace(address) != address:
		return false
	case parsed.Scheme == "":
		// A browser takes two slashes, of either kind, for the start of another site's address.
		return !strings.HasPrefix(strings.ReplaceAll(address, `\`, "/"), "//")
	}
	return (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}
