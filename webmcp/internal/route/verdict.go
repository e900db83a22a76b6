package route

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/effect"
)

// This file has the one rule for what a route's response means. A write is done only on evidence
// that it was, and not run only on evidence that it was refused. With neither, its effect is unknown.

// A Verdict is what a response shows.
type Verdict struct {
	Effect effect.Effect
	// Err is nil for a success.
	Err error
	// Temporary reports a refusal that the same request may not get later, as after a sign-in.
	Temporary bool
	// Evidence says what showed a success, for a developer.
	Evidence string
}

func done(evidence string) Verdict { return Verdict{Effect: effect.Done, Evidence: evidence} }

func refused(code, format string, args ...any) Verdict {
	return Verdict{Err: errorf(code, format, args...)}
}

func unknown(format string, args ...any) Verdict {
	return Verdict{Effect: effect.Unknown, Err: errorf(CodeOutcomeUnknown, format, args...)}
}

// classify applies the rule. For a success, it leaves in r the body that the result is made from.
func (t *Target) classify(ctx context.Context, c Call, r *Response) Verdict {
	if r.Status != http.StatusNotFound && !t.hasAnswered.Load() {
		t.hasAnswered.Store(true)
	}
	switch {
	case r.panicked != nil:
		return Verdict{Effect: effect.Unknown, Err: r.panicked}
	case r.Interrupted && t.Writes && !errors.Is(ctx.Err(), context.DeadlineExceeded):
		return unknown("The call was stopped before the site answered.")
	case r.Interrupted:
		return Verdict{Effect: effect.Unknown, Err: ctx.Err()}
	}
	if t.Options.ReadReply != nil {
		if verdict, isDeclared := t.classifyAsDeclared(c, r); isDeclared {
			return verdict
		}
	}
	switch {
	case r.Status >= http.StatusBadRequest:
		return t.classifyFailure(c, r)
	case r.Status == http.StatusNotModified && t.Writes:
		c.Warn("The site answered 304 Not Modified: the call changed nothing.")
		return done("The status is 304.")
	case r.Status == http.StatusNotModified:
		c.Warn("The site answered 304 Not Modified: the copy that the call named is still current.")
		return done("The status is 304.")
	}
	if meaning, location := t.Options.Redirect(r); meaning != NoRedirect {
		return t.classifyRedirect(ctx, c, r, meaning, location)
	}
	if verdict := t.classifyComplaints(c, r); verdict.Err != nil {
		return verdict
	}
	if t.Writes {
		return t.classifyWrite(c, r)
	}
	return t.classifyRead(c, r)
}

// classifyAsDeclared leaves a response to the application's ReadReply.
func (t *Target) classifyAsDeclared(c Call, r *Response) (_ Verdict, isDeclared bool) {
	isSuccess := r.Status < http.StatusMultipleChoices
	if r.Truncated { // The function would take the start of the body for the whole.
		if t.Writes {
			return t.notUnderstood(c, r, t.tooLarge(c)), isSuccess
		}
		return Verdict{Err: t.tooLarge(c)}, isSuccess
	}
	data, err := t.Options.ReadReply(r)
	refusal, isRefusal := errors.AsType[Refusal](err)
	switch {
	case isRefusal && refusal.Code == CodeOutcomeUnknown:
		return Verdict{Effect: effect.Unknown, Err: err}, true
	case isRefusal:
		return Verdict{Err: err, Temporary: isTemporary(r.Status, r.RetryAfter())}, true
	case err != nil:
		c.Masker().Learn(r.Body, nil)
		return t.notUnderstood(c, r, fmt.Errorf("ReadReply: %w", err)), true
	case data == nil && !isSuccess:
		return Verdict{}, false
	}
	r.Status, r.Body, r.isDeclared = http.StatusOK, data, true
	if !t.Writes && !t.fits(r) {
		return t.notUnderstood(c, r, errors.New("that is what ReadReply returned, and it does not fit the tool's result")), true
	}
	return done("ReadReply accepted the reply."), true
}

// classifyWrite takes a 2xx that is no redirect.
func (t *Target) classifyWrite(c Call, r *Response) Verdict {
	switch {
	case r.Status == http.StatusCreated || r.Status == http.StatusNoContent:
		return done("The status is 201 or 204.")
	case r.Status == http.StatusMultiStatus:
		return t.notUnderstood(c, r, errors.New("some of its parts may have failed; say how to tell with webmcp.ReadReply"))
	case r.Status == http.StatusAccepted && (r.IsPage() || r.IsPlainText()): // No notice or sign-in page has this status.
		return done("The body is a word of success.")
	case r.IsPage():
		return t.classifyPage(r)
	case r.IsPlainText() && wordOfSuccess.Match(r.Body):
		return done("The reply fits the tool's result, and has no sign of failure.")
	case r.IsPlainText() && r.Status == http.StatusOK && (t.Options.AcceptsRedirect || !t.takesAnyBody()):
		return unknown("The call was answered with plain text (%.200q).", excerpt(c, string(r.Body)))
	}
	switch t.signsIn(r) {
	case saysRefused:
		return t.refusedInBody(c, r)
	case saysFailed, mayHaveFailed:
		return t.notUnderstood(c, r, errors.New("it has a sign of failure; if the API wraps its replies, describe that with webmcp.ReadReply"))
	}
	if !t.fits(r) {
		return t.notUnderstood(c, r, errMisfit)
	}
	return done("The reply fits the tool's result.")
}

var errMisfit = errors.New("it does not fit the tool's result; match the result's type or document to the route's JSON, or unwrap that with webmcp.ReadReply")

// classifyRead takes a 2xx that is no redirect. Where the result has a field for a sign of failure,
// that is data which the agent asked for, such as a job's state.
func (t *Target) classifyRead(c Call, r *Response) Verdict {
	if !t.takesAnyBody() && !t.AnswersWithPage && r.AsksForPassword() {
		return refused(CodeUnauthenticated, "The site answered with a page that asks for a password. The person must sign in.")
	}
	if !t.showsSigns && t.signsIn(r) >= saysFailed {
		return t.refusedInBody(c, r)
	}
	if !t.fits(r) {
		return t.notUnderstood(c, r, errMisfit)
	}
	return done("The status is 202.")
}

func (t *Target) refusedInBody(c Call, r *Response) Verdict {
	return refused(CodeInvalidInput, "%s", cmp.Or(excerpt(c, t.errorReader().Message(r.Body)), "The site refused the call."))
}

// notUnderstood gives the agent a response's message, and the log its outline and the remedy.
func (t *Target) notUnderstood(c Call, r *Response, why error) Verdict {
	failure := errorf(CodeOutcomeUnknown, "The site's answer does not show how the call ended.")
	if !t.Writes {
		failure = cannotReturn(r)
	}
	if r.Status < http.StatusInternalServerError && r.isJSON() {
		if message := excerpt(c, t.errorReader().Message(r.Body)); message != "" {
			failure.Message += fmt.Sprintf(" It said %q.", message)
		}
	}
	failure.Cause = fmt.Errorf("%s answered %s: %w", t.Mapping, r.outline(), why)
	return Verdict{Effect: effect.Unknown, Err: failure}
}

// classifyPage takes a page for a write's success only if the declaration knows of one. Sign-in pages
// and forms with errors come with the status 200 too.
func (t *Target) classifyPage(r *Response) Verdict {
	switch o := t.Options; {
	case r.AsksForPassword():
		return unknown("The call was answered with a page that asks for a password.")
	case !o.AcceptsRedirect && (o.Refusal != nil || t.AnswersWithPage || o.Text != nil && o.Text.Match(r.Body)):
		return done("The declaration expects a page, and this one shows no refusal.")
	}
	failure := errorf(CodeOutcomeUnknown, "The site answered with a page, which may mean that it refused the form or wants the person to sign in.")
	failure.Cause = fmt.Errorf("%s answered %s; say what its pages mean with webmcp.RefusedWhen, ReturnText or ReadReply", t.Mapping, r.outline())
	return Verdict{Effect: effect.Unknown, Err: failure}
}

func (t *Target) classifyRedirect(ctx context.Context, c Call, r *Response, meaning Redirect, location string) Verdict {
	shown, _, _ := strings.Cut(c.Masker().Text(location), "?")
	switch accepts := t.Options.AcceptsRedirect; {
	case meaning == ToSignIn, meaning == LikeSignIn && !accepts:
		verdict := refused(CodeUnauthenticated, "The site redirected to its sign-in page, %.200s. The person must sign in.", shown)
		if meaning == LikeSignIn { // That is a guess, and a route that signs the person out leads there too.
			verdict.Effect = effect.Unknown
		}
		return verdict
	case !t.Writes && (!t.OnlyRedirects || location == ""):
		return refused(CodeUnauthenticated, "The site redirected to %.200s, which usually means that the person must sign in.", shown)
	case !t.Writes:
	case meaning != WithinSite || !accepts:
		return unknown("The call was redirected to %.200s.", shown)
	case t.Options.Refusal != nil:
		if verdict := t.classifyNextPage(ctx, c, r, location); verdict.Err != nil {
			return verdict
		}
	}
	r.Location, r.Body, r.Truncated = location, nil, false
	return done("The route redirected as a success does.")
}

// maxRedirects ends a chain that leads back to itself.
const maxRedirects = 5

// classifyNextPage reads the page that a write's redirect leads to, where a site shows its flash messages.
func (t *Target) classifyNextPage(ctx context.Context, c Call, r *Response, location string) Verdict {
	for range maxRedirects {
		r = t.send(ctx, c, r.Follow(location, c.Sender()))
		meaning, next := t.Options.Redirect(r)
		switch status := r.Status; {
		case next == location, status == http.StatusNotFound, status == http.StatusMethodNotAllowed: // the handler does not serve that page
			return done("The route redirected as a success does.")
		case meaning == WithinSite, meaning == Unclear && strings.HasPrefix(next, "/") && !strings.HasPrefix(next, "//"):
			location = next
			continue
		case meaning == NoRedirect && status < http.StatusBadRequest && !r.Interrupted:
			return t.classifyComplaints(c, r)
		}
		break
	}
	return unknown("The call was redirected to a page that could not be read.")
}

// classifyComplaints looks for what RefusedWhen describes. A verdict with no error means that it is not there.
func (t *Target) classifyComplaints(c Call, r *Response) Verdict {
	switch complaints, isRefused := t.Options.Complaints(r.Body); {
	case !isRefused:
		return done("The reply does not match RefusedWhen.")
	case complaints == "" && t.Options.Refusal.NumSubexp() > 0 && t.Writes:
		// Many templates have an empty place for errors on every page, that of a success too.
		return unknown("The call was answered with a page that has a place for errors but names none.")
	default:
		return refused(CodeInvalidInput, "%s", cmp.Or(excerpt(c, complaints), "The site refused the input."))
	}
}

const statusClientClosedRequest = 499

var statusCodes = map[int]string{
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

func isTemporary(status, retryAfter int) bool {
	return status == http.StatusUnauthorized || status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable && retryAfter > 0
}

// classifyFailure takes a response whose status is 400 or more.
func (t *Target) classifyFailure(c Call, r *Response) Verdict {
	status, isOwnCode := t.Mapping.Protocol.status(r)
	wait := r.RetryAfter()
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
	// These come from what stands in front of a route and has stopped waiting for it.
	gaveUp := status == http.StatusRequestTimeout || status == http.StatusBadGateway || status == statusClientClosedRequest ||
		status == http.StatusServiceUnavailable && wait == 0 && !isOwnCode
	if gaveUp && t.Writes {
		return unknown("The call was answered with %s.", answer)
	}
	verdict := Verdict{Temporary: isTemporary(status, wait)}
	if status >= http.StatusInternalServerError && !verdict.Temporary {
		verdict.Effect = effect.Unknown
	}
	isAbsent, mayBeAbsent := r.ShowsNoRoute(t.Handler)
	switch {
	case isAbsent:
		return Verdict{Err: fmt.Errorf("the handler has no route %s", t.Mapping)}
	case mayBeAbsent && t.hasAnswered.CompareAndSwap(false, true):
		c.Report(fmt.Errorf("%s answered as a router does for a route that it does not have; check that it is still there", t.Mapping))
	case status >= http.StatusInternalServerError && statusCodes[status] == "", status == http.StatusMethodNotAllowed:
		c.Masker().Learn(r.Body, nil)
		verdict.Err = fmt.Errorf("%s answered %d: %s", t.Mapping, status, excerpt(c, string(r.Body)))
		return verdict
	}
	failure := &Error{Code: cmp.Or(statusCodes[status], CodeBadRequest), Message: "The site answered " + answer + ".", Status: status, RetryAfter: wait}
	if status < http.StatusInternalServerError {
		complaints, _ := t.Options.Complaints(r.Body)
		failure.Message = cmp.Or(excerpt(c, cmp.Or(complaints, t.errorReader().Message(r.Body))), failure.Message)
	}
	verdict.Err = failure
	return verdict
}

// excerpt returns the start of what a route said. It masks text before cutting it, or the
// cut could leave a part of a secret that is not recognised.
func excerpt(c Call, text string) string {
	return strings.TrimSpace(fmt.Sprintf("%.500s", c.Masker().Text(text)))
}
