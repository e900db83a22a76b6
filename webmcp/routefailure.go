package webmcp

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/mask"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// judge returns a response as a reply if it means success, and otherwise the error that it means.
func (target *routeTarget) judge(c *activeCall, req *http.Request, response *recorder.Response) (route.Reply, error) {
	options := target.options
	if response.Status() == http.StatusNotModified {
		return route.Reply{}, resultWarning("The site answered 304 Not Modified: the copy that the call named is still current.")
	}
	if response.Status() >= 400 {
		return route.Reply{}, target.failure(response, c.masker)
	}
	redirect, location := options.Redirect(req, response)
	shown, _, _ := strings.Cut(c.masker.Text(location), "?")
	switch {
	case redirect == route.NoRedirect, redirect == route.AfterSuccess && c.tool.writes():
	case redirect == route.ToSignIn:
		return route.Reply{}, Errorf(CodeUnauthenticated, "The site redirected to its sign-in page, %.200s. The person must sign in.", shown)
	case target.returnsLocation && !c.tool.writes() && location != "":
	case redirect == route.Unclear && c.tool.writes():
		return route.Reply{}, Errorf(CodeOutcomeUnknown, "The site redirected to %.200s, which does not show whether the call took effect. Check the page before trying again.", shown)
	default:
		// After a write this may mean success, as with a form, so it must not read as "nothing happened".
		return route.Reply{}, Errorf(CodeUnauthenticated, "The site redirected to %.200s, which usually means that the person must sign in. Check the page before trying again.", shown)
	}
	reply, err := route.NewReply(response, location)
	if err != nil {
		return reply, target.unreadable(err)
	}
	if complaints, isRefused := options.Complaints(reply.Body); isRefused {
		// Many templates have an empty place for errors on every page, that of a success too.
		if complaints == "" && options.Refusal.NumSubexp() > 0 && c.tool.writes() {
			return reply, Errorf(CodeOutcomeUnknown, "The site answered with a page that has a place for errors but names none. Check the page before trying again.")
		}
		return reply, Errorf(CodeInvalidInput, "%s", cmp.Or(excerpt(complaints, c.masker), "The site refused the input."))
	}
	if options.AcceptsRedirect && options.Refusal == nil && c.tool.writes() && reply.IsPage() {
		return reply, Errorf(CodeOutcomeUnknown, "The site answered with a page and not a redirect, which usually means that it refused the form. Check the page before trying again.")
	}
	return reply, nil
}

var routeCodes = map[int]Code{
	http.StatusBadRequest:            CodeInvalidInput,
	http.StatusUnauthorized:          CodeUnauthenticated,
	http.StatusForbidden:             CodeForbidden,
	http.StatusNotFound:              CodeNotFound,
	http.StatusConflict:              CodeConflict,
	http.StatusGone:                  CodeNotFound,
	http.StatusPreconditionFailed:    CodeConflict,
	http.StatusRequestEntityTooLarge: CodeInputTooLarge,
	http.StatusUnprocessableEntity:   CodeInvalidInput,
	http.StatusTooManyRequests:       CodeRateLimited,
	http.StatusServiceUnavailable:    CodeUnavailable,
	http.StatusGatewayTimeout:        CodeTimeout,
}

// failure words a response whose status is 400 or more.
func (target *routeTarget) failure(response *recorder.Response, masker *mask.Masker) error {
	status, code := response.Status(), routeCodes[response.Status()]
	if status >= 500 && code == "" || status == http.StatusMethodNotAllowed {
		return fmt.Errorf("%s answered %d: %s", target.mapping, status, excerpt(string(response.Body), masker))
	}
	message := ""
	if status < 500 {
		complaints, _ := target.options.Complaints(response.Body)
		message = excerpt(cmp.Or(complaints, route.Message(response.Body)), masker)
	}
	message = cmp.Or(message, "The site answered "+strconv.Itoa(status)+" "+http.StatusText(status)+".")
	seconds, _ := strconv.Atoi(response.Header().Get("Retry-After"))
	return &Error{Code: cmp.Or(code, CodeBadRequest), Message: message, Status: status, RetryAfterSeconds: max(seconds, 0)}
}

// excerpt returns the start of what a route said. It masks text before cutting it, or the
// cut could leave a part of a secret that is not recognised.
func excerpt(text string, masker *mask.Masker) string {
	return strings.TrimSpace(fmt.Sprintf("%.500s", masker.Text(text)))
}
