package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// This file has the one rule for what a route's response means. A write is reported as done only
// on evidence that it was, and as not done only on evidence that it was not. With neither, the
// agent is told that the outcome is unknown.

// judge returns nil if a response shows success, and otherwise what it means.
func (target *routeTarget) judge(ctx context.Context, c *activeCall, response *route.Response) error {
	if response.Status != http.StatusNotFound {
		target.hasAnswered.Store(true)
	}
	switch {
	case response.Interrupted && target.writes && !errors.Is(ctx.Err(), context.DeadlineExceeded):
		return unknownBecause("The call was stopped before the site answered")
	case response.Interrupted:
		return ctx.Err()
	case response.Status >= http.StatusBadRequest:
		return target.judgeFailure(c, response)
	case response.Status == http.StatusNotModified && target.writes:
		c.warn("The site answered 304 Not Modified: the call changed nothing.")
		return nil
	case response.Status == http.StatusNotModified:
		c.warn("The site answered 304 Not Modified: the copy that the call named is still current.")
		return nil
	}
	if meaning, location := target.options.Redirect(response); meaning != route.NoRedirect {
		return target.judgeRedirect(ctx, c, response, meaning, location)
	}
	if err := target.judgeComplaints(c, response); err != nil {
		return err
	}
	if response.IsPage() {
		return target.judgePage(response)
	}
	if target.writes && response.IsNotice() && target.result.Kind() != "string" && !files.Is(target.result) && !response.IsUnwanted(target.options, target.result) {
		return unknownBecause("The call was answered with plain text (%q)", cut(c.excerpt(string(response.Body)), 200))
	}
	return target.judgeClaim(c, response)
}

func unknownBecause(format string, args ...any) *Error {
	return Errorf(CodeOutcomeUnknown, format+", which does not show whether it took effect. Check with a read-only tool or on the page before trying again.", args...)
}

func (target *routeTarget) judgeRedirect(ctx context.Context, c *activeCall, response *route.Response, meaning route.Redirect, location string) error {
	shown, _, _ := strings.Cut(c.masker.Text(location), "?")
	switch accepts := target.options.AcceptsRedirect; {
	case meaning == route.ToSignIn, meaning == route.LikeSignIn && !accepts:
		return Errorf(CodeUnauthenticated, "The site redirected to its sign-in page, %.200s. The person must sign in. Check the page before trying again.", shown)
	case !target.writes && (!target.OnlyRedirects || location == ""):
		return Errorf(CodeUnauthenticated, "The site redirected to %.200s, which usually means that the person must sign in.", shown)
	case !target.writes:
	case meaning != route.WithinSite || !accepts:
		return unknownBecause("The call was redirected to %.200s", shown)
	case target.options.Refusal != nil:
		if err := target.judgeNextPage(ctx, c, response, location); err != nil {
			return err
		}
	}
	response.Location, response.Body, response.Truncated = location, nil, false
	return nil
}

// maxRedirects ends a chain that leads back to itself.
const maxRedirects = 5

// judgeNextPage reads the page that a write's redirect leads to, where a site shows its flash messages.
func (target *routeTarget) judgeNextPage(ctx context.Context, c *activeCall, response *route.Response, location string) error {
	for range maxRedirects {
		response = target.send(ctx, c, response.Follow(location, c.sender()))
		meaning, next := target.options.Redirect(response)
		switch status := response.Status; {
		case next == location, status == http.StatusNotFound, status == http.StatusMethodNotAllowed: // the handler does not serve that page
			return nil
		case meaning == route.WithinSite, meaning == route.Unclear && strings.HasPrefix(next, "/") && !strings.HasPrefix(next, "//"):
			location = next
			continue
		case meaning == route.NoRedirect && status < http.StatusBadRequest && !response.Interrupted:
			return target.judgeComplaints(c, response)
		}
		break
	}
	return unknownBecause("The call was redirected to a page that could not be read")
}

// judgeComplaints looks for what [RefusedWhen] describes.
func (target *routeTarget) judgeComplaints(c *activeCall, response *route.Response) error {
	switch complaints, isRefused := target.options.Complaints(response.Body); {
	case !isRefused:
		return nil
	case complaints == "" && target.options.Refusal.NumSubexp() > 0 && target.writes:
		// Many templates have an empty place for errors on every page, that of a success too.
		return unknownBecause("The call was answered with a page that has a place for errors but names none")
	default:
		return Errorf(CodeInvalidInput, "%s", cmp.Or(c.excerpt(complaints), "The site refused the input."))
	}
}

// judgePage takes a page for success only if the declaration knows of one. Sign-in pages and
// forms with errors come with the status 200 too.
func (target *routeTarget) judgePage(response *route.Response) error {
	options := target.options
	switch wantsText := target.result.Kind() == "string" || target.AnswersWithPage; {
	case !target.writes && !wantsText && response.AsksForPassword():
		return Errorf(CodeUnauthenticated, "The site answered with a page that asks for a password. The person must sign in.")
	case !target.writes, response.Status == http.StatusCreated, response.Status == http.StatusAccepted:
		return nil
	case response.AsksForPassword():
		return unknownBecause("The call was answered with a page that asks for a password")
	case options.Refusal != nil:
		return nil
	case !options.AcceptsRedirect && (target.AnswersWithPage || options.Text != nil && options.Text.Match(response.Body)):
		return nil
	}
	return Errorf(CodeOutcomeUnknown, "The site answered with a page, which may mean that it refused the form or wants the person to sign in. Check the page before trying again.")
}

// judgeClaim believes JSON that says that the request failed, whatever its status.
func (target *routeTarget) judgeClaim(c *activeCall, response *route.Response) error {
	if !target.writes && target.showsClaim {
		return nil // It is data that the agent asked for, such as a job's state.
	}
	switch claim := response.Claim(target.result); {
	case claim == route.ClaimsFailure:
		return Errorf(CodeInvalidInput, "%s", cmp.Or(c.excerpt(target.errorReader().Message(response.Body)), "The site refused the call."))
	case claim == route.ClaimsTrouble && target.writes:
		return unknownBecause("The call was answered with what may be a failure (%s)", cmp.Or(c.excerpt(target.errorReader().Message(response.Body)), "it has no message"))
	}
	return nil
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

// judgeFailure words a response whose status is 400 or more.
func (target *routeTarget) judgeFailure(c *activeCall, response *route.Response) error {
	status, isOwnCode := response.StatusMeant()
	wait := response.RetryAfter()
	answer := fmt.Sprintf("%d %s", status, http.StatusText(status))
	if target.writes {
		// These come from what stands in front of a route and has stopped waiting for it.
		switch status {
		case http.StatusServiceUnavailable:
			if wait > 0 || isOwnCode {
				break
			}
			fallthrough
		case http.StatusRequestTimeout, http.StatusBadGateway, statuses[CodeCancelled]:
			return unknownBecause("The call was answered with %s", answer)
		}
	}
	if status == http.StatusUnauthorized || status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable && wait > 0 {
		target.noteNothingDone(c)
	}
	isAbsent, mayBeAbsent := response.ShowsNoRoute(target.handler)
	switch {
	case isAbsent:
		return fmt.Errorf("the handler has no route %s", target.Mapping)
	case mayBeAbsent && target.hasAnswered.CompareAndSwap(false, true):
		c.report(fmt.Errorf("%s answered as a router does for a route that it does not have; check that it is still there", target.Mapping))
	case status >= http.StatusInternalServerError && routeCodes[status] == "", status == http.StatusMethodNotAllowed:
		c.masker.Learn(response.Body, nil)
		return fmt.Errorf("%s answered %d: %s", target.Mapping, status, c.excerpt(string(response.Body)))
	}
	refusal := &Error{Code: cmp.Or(routeCodes[status], CodeBadRequest), Message: "The site answered " + answer + ".", Status: status, RetryAfterSeconds: wait}
	if status < http.StatusInternalServerError {
		complaints, _ := target.options.Complaints(response.Body)
		refusal.Message = cmp.Or(c.excerpt(cmp.Or(complaints, target.errorReader().Message(response.Body))), refusal.Message)
	} else if target.writes && wait == 0 {
		refusal.Message += mayHaveTakenEffect
	}
	return refusal
}

// excerpt returns the start of what a route said. It masks text before cutting it, or the
// cut could leave a part of a secret that is not recognised.
func (c *activeCall) excerpt(text string) string {
	return strings.TrimSpace(fmt.Sprintf("%.500s", c.masker.Text(text)))
}

// A routeFailure is a response together with what it means.
type routeFailure struct {
	answer  *route.Response
	meaning error
}

// Error leaves out what only the log may have, since a handler may show the text to the agent.
func (f *routeFailure) Error() string {
	if told, ok := errors.AsType[*Error](f.meaning); ok {
		return told.Error()
	}
	return f.Unwrap()[0].Error()
}

func (f *routeFailure) Unwrap() []error {
	return []error{&RouteError{Status: f.answer.Status, Body: f.answer.Body}, f.meaning}
}
