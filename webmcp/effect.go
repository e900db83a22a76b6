package webmcp

import (
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/effect"
)

// This file turns what is known of a call's writes into what its caller is told.

// noteStep tells the call, which may be nil, and those around it the effect of a write within them.
func (c *activeCall) noteStep(e effect.Effect) {
	for ; c != nil && e != effect.NotRun; c = c.outer {
		c.notes.update(func(n *notes) { n.steps = max(n.steps, e) })
	}
}

// effectOf returns the effect of a call that has ended with a result.
func (c *activeCall) effectOf(result Result) effect.Effect {
	switch {
	case result.Error != nil:
		return result.Error.effect
	case c.tool.writes():
		return effect.Done
	}
	return effect.NotRun
}

// effectOfCrash returns the effect of a failure that the application did not word. A route's tool
// has a record of each request, but a handler may have done anything first.
func (c *activeCall) effectOfCrash() effect.Effect {
	if c.hasBegun.Load() && c.tool.writes() && c.tool.target == nil {
		return effect.Unknown
	}
	return min(c.notes.read().steps, effect.Unknown)
}

// fail returns the result of a call that has failed, with the effect of the steps that it made. An
// application may give a step's unknown outcome a meaning by returning an error of its own.
func (c *activeCall) fail(failure *Error) Result {
	noted := c.notes.read()
	e := failure.effect
	switch {
	case noted.steps >= effect.Partial:
		e = effect.Partial
	case failure.Code == CodeOutcomeUnknown, noted.steps == effect.Unknown && len(failure.Faults) > 0:
		e = max(e, effect.Unknown)
	}
	result := resultOf(e, failure)
	result.Error.mayRetry = e == effect.NotRun && c.tool != nil && c.tool.target != nil && !noted.wasRefused
	return result
}

func outcomeUnknown() Result { return resultOf(effect.Unknown, &Error{Code: CodeOutcomeUnknown}) }

// resultOf words the result of a call that has no data to give, from its effect and its failure.
func resultOf(e effect.Effect, failure *Error) Result {
	if e == effect.Done { // A write that was done is never reported as failed.
		lost := "could not be encoded (ID " + failure.ID + ")"
		if failure.Code == CodeResultTooLarge {
			lost = "was too large to keep"
		}
		return Result{Warning: "The call was done, but its result " + lost + ". Do not repeat it."}
	}
	worded := *failure
	if worded.effect = e; e != effect.NotRun {
		worded.Message = strings.TrimSpace(reasonOf(failure) + " " + adviceOn(e, failure.Code))
		worded.Faults = nil // They would invite the caller to correct the input and call again.
	}
	return Result{Error: &worded}
}

// reasonOf returns a failure's message without its advice, which that of an inner call has already.
func reasonOf(failure *Error) string {
	return strings.TrimSpace(strings.TrimSuffix(failure.Message, adviceOn(failure.effect, failure.Code)))
}

func adviceOn(e effect.Effect, code Code) string {
	const check = " Check with a read-only tool or on the page before trying again."
	switch {
	case e == effect.NotRun:
		return ""
	case e == effect.Partial:
		return "Part of the work was done before this. Check what has changed before trying again."
	case code == CodeOutcomeUnknown:
		return "It is not known whether the call took effect." + check
	case code == CodeTimeout:
		return "It may still have taken effect." + check
	case code == CodeCancelled:
		return "What it had done by then may remain."
	}
	return "The call may have taken effect." + check
}
