package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// run takes a call from any entry point through the stages, which this file has in order:
//
//	admit     identify the caller → limit the rate → read the input → find the tool
//	          → the application's middleware
//	dispatch  authorise → check the input → check that the page is up to date
//	settle    within the timeout: answer a repeat (repeat.go) → refuse, or have the person asked (approval.go), or
//	execute   run the handler
//	trace
func (r *Registry) run(ctx context.Context, call Call, from entry) Result {
	var start time.Time
	if len(r.traces) > 0 {
		start = time.Now()
	}
	c := r.begin(ctx, call, from)
	result := c.admit()
	if c.outcomeOnly {
		result = asOutcome(result)
	}
	noted := c.notes.read()
	result.Cookies = slices.Clip(append(result.Cookies, noted.cookies...))
	result.clearSiteData = noted.clearSiteData
	c.warnOfLateCookies(result)
	if noted.running.Sign != "" {
		*from.running = noted.running
		return result // Waiting asks about once a second, and only its last answer is traced.
	}
	if result.Error != nil && result.Error.Code == CodeNeedsApproval {
		if result.isQuestion = c.page.confirm != ""; c.checkOnly && result.Error.Question == nil {
			return result // The call itself is yet to come.
		}
	}
	result.forPerson = c.Source == SourceHuman || c.tool != nil && len(c.tool.PersonFields) > 0
	if c.tool != nil {
		c.masker.Learn(result.Data, c.tool.resultShape())
	}
	if len(r.traces) > 0 {
		c.trace(start, result)
	}
	if c.page.version != "" && c.tool != nil && c.tool.hasMaskedFields() {
		result.body = c.bodyForPage(result, noted.checked)
	}
	return result
}

// admit holds the stages up to and including the middleware.
func (c *activeCall) admit() (result Result) {
	defer c.rescue(&result)
	c.identifyCaller()
	if refusal := c.limitRate(); refusal != nil {
		return Result{Error: refusal}
	}
	c.readInput()
	if c.tool == nil {
		return Result{Error: c.unknownTool()}
	}
	c.Hints = c.tool.Hints
	return c.vetMiddleware(c.registry.chain(&c.ctx, c.Call))
}

// dispatch holds the stages that the middleware wraps.
func dispatch(ctx context.Context, call Call) (result Result) {
	c := activeCallFrom(ctx)
	if c == nil {
		panic("webmcp: middleware must pass on a context derived from the one it was given")
	}
	defer c.noteRefusal(&result)
	defer c.rescue(&result)
	c.Input, c.Caller = call.Input, call.Caller
	c.learnInput()

	if refusal := c.authorize(ctx); refusal != nil {
		return Result{Error: refusal}
	}
	if refusal := c.checkRequest(); refusal != nil {
		return Result{Error: cmp.Or(c.overLimit, refusal)}
	}
	checked, refusal := c.checkInput()
	refusal = cmp.Or(c.overLimit, c.checkPage(refusal))
	if c.checkOnly {
		return Result{Error: c.answerCheck(ctx, checked, refusal)}
	}
	if !c.tool.writes() {
		return c.settleInTime(ctx, checked, refusal)
	}
	if ctx.Err() != nil && c.outer == nil && c.IdempotencyKey == "" {
		refusal = cmp.Or(refusal, cancelledEarly())
	}
	// The count starts here and not in settle, whose goroutine may start after the reply.
	if c.tool.runningWrites.Add(1) > int64(c.registry.maxRunningWrites) {
		refusal = cmp.Or(refusal, &Error{
			Code: CodeUnavailable, RetryAfterSeconds: 5,
			Message: "The call was not run, because too many earlier ones have yet to end. Try again shortly.",
		})
	}
	// A cancelled call looks the same as a dropped connection, and half a write helps no one.
	return c.settleInTime(context.WithoutCancel(ctx), checked, refusal)
}

// identifyCaller fills in who is calling, from the outer call or from the request.
func (c *activeCall) identifyCaller() {
	if c.outer != nil && c.outer.holds(c.IdempotencyKey) {
		c.IdempotencyKey = ""
	}
	if outer := c.outer; c.isPartOfOuter {
		c.Source, c.Caller, c.Request = cmp.Or(c.Source, outer.Source), cmp.Or(c.Caller, outer.Caller), cmp.Or(c.Request, outer.Request)
	}
	if identify := c.registry.identify; c.Caller == (Caller{}) && c.Request != nil && identify != nil {
		c.Caller = identify(c.Request)
	}
	c.arrivedAs = c.Caller
}

// readInput has the entry point read the input, unless that has been done.
func (c *activeCall) readInput() {
	if c.read != nil {
		c.unreadable, c.read = c.read(&c.Call), nil
	}
	c.learnInput()
}

func (c *activeCall) unknownTool() *Error {
	switch {
	case c.mayBeRepeat():
		// A deploy has removed the tool, and with it the checks that guarded its result.
		return cmp.Or(c.overLimit, outcomeUnknown())
	case c.page.version != "":
		return c.toolOfAnotherBundle()
	}
	return Errorf(CodeUnknownTool, "There is no tool named %q.", c.toolName)
}

// authorize runs the tool's checks, and returns the first refusal.
func (c *activeCall) authorize(ctx context.Context) *Error {
	for _, check := range c.tool.authorize {
		if err := check(ctx); isFailure(err) {
			return c.explain(ctx, err)
		}
	}
	return nil
}

const maxKeyBytes = 255

// checkRequest refuses what is wrong with a call whatever its tool.
func (c *activeCall) checkRequest() *Error {
	switch limit := c.registry.inputOptions(c.tool).MaxBytes; {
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
func (c *activeCall) checkInput() (invocation, *Error) {
	checked, err := c.tool.decode(c.Input)
	if invalid, ok := errors.AsType[*schema.Error](err); ok {
		return invocation{}, c.invalidInput(invalid)
	}
	c.masker.Learn(checked.own, c.tool.input)
	if faults := c.tool.inputFiles.Check(checked.input); len(faults) > 0 {
		return invocation{}, c.invalidInput(&schema.Error{Faults: faults})
	}
	if c.traced {
		c.notes.update(func(n *notes) { n.checked, n.repairs = checked.input, checked.repairs })
	}
	return checked, nil
}

// settleInTime answers at the tool's deadline, if it has one. A write that ends later still
// stores its result.
func (c *activeCall) settleInTime(ctx context.Context, checked invocation, refusal *Error) Result {
	if c.tool.timeout <= 0 || refusal != nil && !c.isKeyedWrite() {
		return c.settle(ctx, checked, refusal)
	}
	limited, cancel := context.WithTimeout(ctx, c.tool.timeout)
	defer cancel()
	done := make(chan Result, 1)
	go func() {
		result := Result{Error: outcomeUnknown()} // stands if the handler ends its goroutine
		defer func() { done <- result }()
		defer c.rescue(&result)
		result = c.settle(limited, checked, refusal)
	}()
	select {
	case result := <-done:
		return result
	case <-limited.Done():
		return Result{Error: c.explain(limited, limited.Err())}
	}
}

// settle decides between replaying, refusing and running. A refusal has waited until now because
// a repeat gets the first result, even if it would no longer be accepted.
func (c *activeCall) settle(ctx context.Context, checked invocation, refusal *Error) Result {
	if c.tool.writes() {
		defer c.tool.runningWrites.Add(-1)
	}
	if refusal == nil && !c.outcomeOnly && c.needsApproval(ctx) {
		if earlier, isRepeat := c.earlierResult(checked); isRepeat {
			return earlier
		}
		if refusal = c.approve(ctx, checked); refusal != nil {
			return Result{Error: refusal}
		}
	}
	switch {
	case c.isKeyedWrite() || c.outcomeOnly:
		return c.once(ctx, checked, refusal)
	case refusal != nil:
		return Result{Error: refusal}
	}
	return c.execute(ctx, checked)
}

// execute runs the handler.
func (c *activeCall) execute(ctx context.Context, checked invocation) (result Result) {
	defer c.conclude(&result)
	defer c.rescue(&result)
	if c.tool.Cancellable {
		var stop context.CancelFunc
		ctx, stop = c.watchForCancel(ctx)
		defer stop()
		if errors.Is(ctx.Err(), context.Canceled) {
			return Result{Error: cancelledEarly()}
		}
	}
	c.hasBegun.Store(true)
	data, err := checked.run(ctx)
	if faults := c.tool.resultFiles.Check(data); len(faults) > 0 && !c.tool.Page {
		err = unsendableError{fmt.Errorf("a file in the result breaks its tags: %w", faults[0])}
	}
	// A write that was done is never reported as failed.
	_, unsendable := errors.AsType[unsendableError](err)
	switch limit := c.registry.maxResultBytes + c.tool.resultFiles.Room(); {
	case unsendable && c.tool.writes():
		return Result{Warning: "The call was done, but its result could not be encoded (ID " + c.report(err) + "). Do not repeat it."}
	case unsendable:
		return Result{Error: c.internal(err)}
	case err != nil:
		return Result{Error: c.withoutQuestion(c.explain(ctx, err))}
	case c.tool.Page:
		return Result{Data: data, Warning: inspect.PageWarning}
	case len(data) > limit && c.tool.writes():
		return Result{Warning: fmt.Sprintf("The call was done, but its result is larger than the limit of %d bytes. Do not repeat it.", limit)}
	case len(data) > limit:
		return Result{Error: Errorf(CodeResultTooLarge, "The result is larger than the limit of %d bytes. Ask for less.", limit)}
	}
	return Result{Data: data, Warning: c.notes.read().warning}
}

// conclude, when deferred, gives a success the address to go to, and keeps a failure from hiding
// the writes that the handler made before it.
func (c *activeCall) conclude(result *Result) {
	switch noted := c.notes.read(); {
	case result.Error == nil:
		result.Location = noted.location
		if c.tool.writes() {
			c.outer.noteWrite()
		}
	case noted.hasWritten:
		result.Error.Message += " Part of the work was done before this. Check what has changed before trying again."
	}
}
