package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gowebmcp/sdk/schema"
)

// run takes a call from any entry point through the stages, which this file has in order:
//
//	admit     identify the caller → limit the rate → read the input → find the tool
//	          → the application's middleware
//	dispatch  authorise → check the input → check that the page is up to date
//	settle    within the timeout, replay an earlier result, or refuse, or
//	execute   run the handler, once for each idempotency key
//	trace
func (r *Registry) run(ctx context.Context, call Call, from entry) Result {
	var start time.Time
	if len(r.traces) > 0 {
		start = time.Now()
	}
	c := r.begin(ctx, call, from)
	result := r.admit(c)
	if c.outcomeOnly {
		result = asOutcome(result)
	}
	noted := c.notes.read()
	result.Cookies = slices.Clip(append(result.Cookies, noted.cookies...))
	r.warnOfLateCookies(c, result)
	if noted.running.Sign != "" {
		*from.running = noted.running
		return result // Waiting asks about once a second, and only its last answer is traced.
	}
	result.forPerson = c.Source == SourceHuman
	c.masker.Learn(result.Data)
	if len(r.traces) > 0 {
		r.trace(c, start, result)
	}
	return result
}

// admit holds the stages up to and including the middleware.
func (r *Registry) admit(c *activeCall) (result Result) {
	defer r.rescue(c, &result)
	r.identifyCaller(c)
	if refusal := r.limitRate(c); refusal != nil {
		return Result{Error: refusal}
	}
	readInput(c)
	if c.tool == nil {
		return Result{Error: r.unknownTool(c)}
	}
	c.Hints = c.tool.Hints
	return r.vetMiddleware(c, r.chain(&c.ctx, c.Call))
}

// dispatch holds the stages that the middleware wraps.
func (r *Registry) dispatch(ctx context.Context, call Call) (result Result) {
	c := activeCallFrom(ctx)
	if c == nil {
		panic("webmcp: middleware must pass on a context derived from the one it was given")
	}
	defer r.noteRefusal(c, &result)
	defer r.rescue(c, &result)
	c.Input, c.Caller = call.Input, call.Caller
	c.masker.Learn(c.Input)

	if refusal := r.authorize(ctx, c); refusal != nil {
		return Result{Error: refusal}
	}
	if refusal := r.checkRequest(c); refusal != nil {
		return Result{Error: cmp.Or(c.overLimit, refusal)}
	}
	if c.cancels {
		r.ledger.RequestCancel(ctx, writeOf(c, c.Caller, nil))
	}
	checked, refusal := r.checkInput(c)
	refusal = checkPage(c, refusal)
	if refusal != nil && !isKeyedWrite(c) {
		return Result{Error: refusal}
	}
	if c.tool.writes() {
		if ctx.Err() != nil && c.outer == nil && c.IdempotencyKey == "" {
			return Result{Error: Errorf(CodeCancelled, "The call was cancelled before it began.")}
		}
		// A cancelled call looks the same as a dropped connection, and half a write helps no one.
		ctx = context.WithoutCancel(ctx)
	}
	return r.settleInTime(ctx, c, checked, refusal)
}

// identifyCaller fills in who is calling, from the outer call or from the request.
func (r *Registry) identifyCaller(c *activeCall) {
	if outer := c.outer; outer != nil {
		c.Source, c.Caller, c.Request = cmp.Or(c.Source, outer.Source), cmp.Or(c.Caller, outer.Caller), cmp.Or(c.Request, outer.Request)
		// A route passes on the outer call's headers, but what they say is not about this tool.
		c.page = pageView{}
		if keyIsHeld(outer, c.IdempotencyKey) {
			c.IdempotencyKey = ""
		}
	}
	if c.Caller == (Caller{}) && c.Request != nil && r.identify != nil {
		c.Caller = r.identify(c.Request)
	}
	c.arrivedAs = c.Caller
}

// readInput has the entry point read the input, unless that has been done.
func readInput(c *activeCall) {
	if c.read != nil {
		c.unreadable, c.read = c.read(&c.Call), nil
	}
	c.masker.Learn(c.Input)
}

func (r *Registry) unknownTool(c *activeCall) *Error {
	switch {
	case r.mayBeRepeat(c):
		// A deploy has removed the tool, and with it the checks that guarded its result.
		return cmp.Or(c.overLimit, outcomeUnknown())
	case c.page.version != "":
		return r.toolOfAnotherBundle(c)
	}
	return Errorf(CodeUnknownTool, "There is no tool named %q.", c.toolName)
}

// authorize runs the tool's checks, and returns the first refusal.
func (r *Registry) authorize(ctx context.Context, c *activeCall) *Error {
	for _, check := range c.tool.authorize {
		if err := check(ctx); err != nil {
			return r.explain(ctx, c, err)
		}
	}
	return nil
}

const maxKeyBytes = 255

// checkRequest refuses what is wrong with a call whatever its tool.
func (r *Registry) checkRequest(c *activeCall) *Error {
	switch limit := r.inputOptions(c.tool).MaxBytes; {
	case c.unreadable != nil:
		return c.unreadable
	case len(c.Input) > limit:
		return inputTooLarge(limit)
	case len(c.IdempotencyKey) > maxKeyBytes:
		return Errorf(CodeBadRequest, "The idempotency key is longer than the limit of %d bytes.", maxKeyBytes)
	}
	return nil
}

// checkInput repairs, validates and decodes the input.
func (r *Registry) checkInput(c *activeCall) (invocation, *Error) {
	checked, err := c.tool.decode(c.Input)
	if invalid, ok := errors.AsType[*schema.Error](err); ok {
		return invocation{}, r.invalidInput(c, invalid)
	}
	c.masker.Learn(checked.input)
	if faults := c.tool.inputFiles.Check(checked.input); len(faults) > 0 {
		return invocation{}, r.invalidInput(c, &schema.Error{Faults: faults})
	}
	if len(r.traces) > 0 {
		c.notes.update(func(n *notes) { n.checked, n.repairs = checked.input, checked.repairs })
	}
	return checked, nil
}

// settleInTime answers at the tool's deadline, if it has one. A write that ends later still
// stores its result.
func (r *Registry) settleInTime(ctx context.Context, c *activeCall, checked invocation, refusal *Error) Result {
	if c.tool.writes() {
		r.runningWrites.Add(1) // here and not in settle, whose goroutine may start after the reply
	}
	if c.tool.timeout <= 0 {
		return r.settle(ctx, c, checked, refusal)
	}
	limited, cancel := context.WithTimeout(ctx, c.tool.timeout)
	defer cancel()
	done := make(chan Result, 1)
	go func() {
		result := Result{Error: outcomeUnknown()} // stands if the handler ends its goroutine
		defer func() { done <- result }()
		defer r.rescue(c, &result)
		result = r.settle(limited, c, checked, refusal)
	}()
	select {
	case result := <-done:
		return result
	case <-limited.Done():
		return Result{Error: r.explain(limited, c, limited.Err())}
	}
}

// settle decides between replaying, refusing and running. A keyed write's refusal has waited
// until now because a repeat gets the first result even if its input would no longer be accepted.
func (r *Registry) settle(ctx context.Context, c *activeCall, checked invocation, refusal *Error) Result {
	if c.tool.writes() {
		defer r.runningWrites.Add(-1)
	}
	switch {
	case refusal != nil || c.outcomeOnly || c.overLimit != nil:
		return r.replayOrRefuse(c, checked, refusal)
	case isKeyedWrite(c):
		return r.executeOnce(ctx, c, checked)
	}
	return r.execute(ctx, c, checked)
}

// execute runs the handler. A write that was done is never reported as failed.
func (r *Registry) execute(ctx context.Context, c *activeCall, checked invocation) (result Result) {
	defer r.rescue(c, &result)
	if c.tool.Cancellable {
		var stop context.CancelFunc
		ctx, stop = r.watchForCancel(ctx, c)
		defer stop()
		if errors.Is(ctx.Err(), context.Canceled) {
			return Result{Error: Errorf(CodeCancelled, "The call was cancelled before it began.")}
		}
	}
	data, err := checked.run(ctx)
	warning, isWarning := errors.AsType[resultWarning](err)
	if isWarning {
		err = nil
	}
	if faults := c.tool.resultFiles.Check(data); len(faults) > 0 && !c.tool.Page {
		err = unsendableError{fmt.Errorf("a file in the result breaks its tags: %w", faults[0])}
	}
	_, unsendable := errors.AsType[unsendableError](err)
	switch limit := r.maxResultBytes + c.tool.resultFiles.Room(); {
	case unsendable && c.tool.writes():
		return Result{Warning: "The call was done, but its result could not be encoded (ID " + r.report(c, err) + "). Do not repeat it."}
	case unsendable:
		return Result{Error: r.internal(c, err)}
	case err != nil:
		return Result{Error: r.explain(ctx, c, err)}
	case c.tool.Page:
		return Result{Data: data, Warning: "The input was only checked. This tool runs in the page."}
	case len(data) > limit && c.tool.writes():
		return Result{Warning: fmt.Sprintf("The call was done, but its result is larger than the limit of %d bytes. Do not repeat it.", limit)}
	case len(data) > limit:
		return Result{Error: Errorf(CodeResultTooLarge, "The result is larger than the limit of %d bytes. Ask for less.", limit)}
	}
	return Result{Data: data, Warning: string(warning)}
}
