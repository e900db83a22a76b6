package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A routeTarget is a route that calls are sent to, as a browser would send them.
type routeTarget struct {
	route.Operation
	options       *route.Options
	handler       http.Handler
	input, result *shape.Shape
	roomForFiles  int
	// writes reports that a request may change something, so that its outcome needs evidence.
	writes bool
	// isWholeTool reports that the route is all that its tool does, and not one step of a handler.
	isWholeTool bool

	// record is the route that an update reads first, or nil.
	record *routeTarget
	// checkWhole, if it is not nil, holds an input to the rules for a whole record, and fills in its defaults.
	checkWhole func(input []byte) (invocation, error)

	errorReader func() *route.ErrorReader
	// showsClaim reports that the result has a field in which a response would say that it failed.
	showsClaim bool
	// hasAnswered reports that the route is known to exist.
	hasAnswered      atomic.Bool
	warnOfCookiePath sync.Once
}

// fit completes the target from what the declaration says.
func (target *routeTarget) fit(options *route.Options, input, result *shape.Shape, secrets []string) error {
	target.options, target.input, target.result = options, input, result
	target.showsClaim = route.ShowsClaim(result)
	target.errorReader = sync.OnceValue(func() *route.ErrorReader { return route.NewErrorReader(input, result, secrets) })
	if options.Text != nil && result.Kind() != "string" {
		return errors.New("ReturnText gives a string, and the result is not one; make it a string, or remove the option")
	}
	if files.Is(result) {
		target.Mapping.Accept = cmp.Or(target.Mapping.Accept, "*/*")
	}
	if merge := target.Mapping.Merge; merge != nil {
		merge.Secrets = secrets
		target.record = &routeTarget{
			Operation: route.Operation{Mapping: merge.Read}, options: &route.Options{SignInPages: options.SignInPages},
			handler: target.handler, result: &shape.Shape{}, showsClaim: true, errorReader: target.errorReader,
		}
	}
	return nil
}

// call sends the route an input that has been validated. It returns a response that means success.
func (target *routeTarget) call(ctx context.Context, c *activeCall, input json.RawMessage) (*route.Response, error) {
	if target.handler == nil { // webmcp-gen declares the tools with none, so only a call can tell
		return nil, fmt.Errorf("the handler of %s is nil; pass the application's router", target.Mapping)
	}
	update := update{input: input}
	if target.record != nil {
		var err error
		if update, err = target.merge(ctx, c, input); err != nil {
			target.noteNothingDone(c)
			return nil, err
		}
	}
	from := c.sender()
	if target.writes {
		from.Key = c.keyForRoute()
	}
	request, err := target.request(from, update)
	if err != nil {
		return nil, err
	}
	if update.etag != "" && request.Header.Get("If-Match") == "" {
		request.Header.Set("If-Match", update.etag)
	}
	response := target.send(ctx, c, request)
	if err := target.judge(ctx, c, response); err != nil {
		return nil, &routeFailure{response, err}
	}
	if target.writes && !target.isWholeTool {
		c.noteWrite()
	}
	if response.Truncated {
		return nil, target.tooLarge(c)
	}
	return response, nil
}

func (target *routeTarget) request(from route.Sender, update update) (_ *route.Request, err error) {
	// An input that is merged into a record is only a part of the body. If it needs a mask, merge has added that.
	if target.Prepare != nil && target.record == nil {
		if update.input, err = target.Prepare(update.input); err != nil {
			return nil, err
		}
	}
	return target.Mapping.Request(from, update.input, update.body)
}

func (c *activeCall) sender() route.Sender {
	return route.Sender{Request: c.Request, Cookies: c.outermostOfRequest().notes.read().cookies}
}

// keyForRoute returns an idempotency key for a route's write, if the call has one. The first write
// gets the caller's own, and each later one a key made from that.
func (c *activeCall) keyForRoute() string {
	for c.IdempotencyKey == "" && c.isPartOfOuter {
		c = c.outer
	}
	if earlier := c.routeWrites.Add(1) - 1; earlier > 0 && c.IdempotencyKey != "" {
		return digest([]byte(c.IdempotencyKey + " " + strconv.FormatInt(earlier, 10)))
	}
	return c.IdempotencyKey
}

// responseLimit is larger than a result's, since that may keep only a part of the response.
func (target *routeTarget) responseLimit(c *activeCall) int {
	return 8*c.registry.maxResultBytes + target.roomForFiles
}

// send makes one request, and passes on what its response tells the browser to keep or to drop.
func (target *routeTarget) send(ctx context.Context, c *activeCall, request *route.Request) *route.Response {
	response := request.Send(ctx, target.handler, target.responseLimit(c))
	var set []*http.Cookie
	if response.Header["Set-Cookie"] != nil {
		set = cookies.SetBy(response.Header, request.URL.EscapedPath())
	}
	c.tellBrowser(set, response.Header[headerClearSiteData])
	for _, cookie := range set {
		if c.Request == nil || cookies.IsExpired(cookie) || cookies.IsSentTo(cookie, cmp.Or(c.Request.RequestURI, c.Request.URL.Path)) {
			continue
		}
		target.warnOfCookiePath.Do(func() {
			c.registry.log().WarnContext(ctx, "webmcp: a route set a cookie for a path that the tools are not under, so the browser will not send it "+
				"with calls; give it Path=/, or mount the registry under its path", "tool", c.toolName, "cookie", cookie.Name, "path", cookie.Path)
		})
	}
	return response
}

// contentOf returns the response, or the text that the options pick out of its page.
func (target *routeTarget) contentOf(c *activeCall, response *route.Response) *route.Response {
	if target.options.Text == nil || response.Location != "" {
		return response
	}
	content, found := response.AsText(target.options)
	if !found {
		c.warn("The site's page has nothing of what this tool reads. There may be nothing to show, or it may be another page, such as one to sign in.")
	}
	return content
}

// warnOfMisfit logs the fields that a response's JSON fails to give, and tells the agent not to trust them.
func (target *routeTarget) warnOfMisfit(c *activeCall, body []byte) {
	missing := route.Missing(body, cmp.Or(target.Response, target.result))
	if len(missing) == 0 {
		return
	}
	fields := cut(strings.Join(missing, ", "), 200)
	id := c.report(fmt.Errorf("the response of %s does not fit the tool's result: it has no %s. "+
		"Match the result's type or document to the route's JSON, and mark with omitempty what the route may leave out", target.Mapping, fields))
	c.warn("The call succeeded, but the site's reply did not have these fields, so do not rely on them: " + fields + " (ID " + id + ").")
}

// unreadable is the error for a response that means success, and cannot be made into a result.
func (target *routeTarget) unreadable(response *route.Response, cause error) error {
	cause = fmt.Errorf("the response of %s, which is %s: %w", target.Mapping, response.MediaType(), cause)
	if target.writes && target.isWholeTool {
		return unsendableError{cause}
	}
	message := fmt.Sprintf("The site answered with %.80s, in a form that this tool cannot return. Only the site can mend that.", response.MediaType())
	return &Error{Code: CodeInternal, Message: message, Cause: cause}
}

func (target *routeTarget) tooLarge(c *activeCall) error {
	limit := target.responseLimit(c)
	if target.writes && target.isWholeTool {
		return unsendableError{fmt.Errorf("the response of %s is larger than the limit of %d bytes", target.Mapping, limit)}
	}
	return Errorf(CodeResultTooLarge, "The site's reply is larger than the limit of %d bytes. Ask for less.", limit)
}

// noteNothingDone lets the caller try again under the same idempotency key. A handler that
// calls a route may have done something else first, so its failure stands.
func (target *routeTarget) noteNothingDone(c *activeCall) {
	if target.isWholeTool {
		c.notes.update(func(n *notes) { n.mayRetry = true })
	}
}
