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

// Call runs a tool by the path that every other call takes. Inside a handler it
// inherits the outer call's Source, Caller and Request where it has none.
func (r *Registry) Call(ctx context.Context, call Call) Result {
	return r.run(ctx, call, arrival{})
}

func (r *Registry) run(ctx context.Context, call Call, how arrival) Result {
	s := &callState{Context: ctx, arrival: how, registry: r, parent: stateFrom(ctx), call: call, tool: r.lookup(call.Tool)}
	if s.name = call.Tool; s.tool == nil {
		s.name = fmt.Sprintf("%.128s", call.Tool)
	}
	var start time.Time
	if len(r.traces) > 0 {
		start = time.Now()
	}
	result := s.finish(s.admit())
	if len(r.traces) > 0 {
		s.trace(start, result)
	}
	return result
}

// admit identifies the caller and takes the call through the rate limit and the middleware.
func (s *callState) admit() (result Result) {
	defer s.rescue(&result)
	r, call := s.registry, &s.call
	if s.parent != nil {
		outer := s.parent.call
		call.Source, call.Caller, call.Request = cmp.Or(call.Source, outer.Source), cmp.Or(call.Caller, outer.Caller), cmp.Or(call.Request, outer.Request)
	}
	if call.Caller == (Caller{}) && call.Request != nil && r.identify != nil {
		call.Caller = r.identify(call.Request)
	}
	if r.limiter != nil && s.parent == nil {
		// A repeat of a write is let through: refusing it would report as failed what was done.
		if refusal := r.limiter.take(*call); refusal != nil && !s.isRepeat() {
			return Result{Error: refusal}
		}
	}
	if s.tool == nil {
		return Result{Error: Errorf(CodeUnknownTool, "There is no tool named %q.", s.name)}
	}
	call.Hints = s.tool.Hints
	return r.chain(s, *call)
}

// dispatch is what the middleware wraps.
func (r *Registry) dispatch(ctx context.Context, call Call) (result Result) {
	s := stateFrom(ctx)
	if s == nil {
		panic("webmcp: middleware must pass on a context derived from the one it was given")
	}
	defer s.rescue(&result)
	s.call.Input, s.call.Caller = call.Input, call.Caller
	for _, check := range s.tool.authorize {
		if err := check(ctx); err != nil {
			return s.failure(ctx, err)
		}
	}
	if refusal := s.check(call.Input); refusal != nil {
		return Result{Error: refusal}
	}
	if s.tool.writes() {
		if ctx.Err() != nil && s.parent == nil && s.call.IdempotencyKey == "" {
			return Result{Error: Errorf(CodeCancelled, "The call was cancelled before it began.")}
		}
		// A cancelled call looks the same as a dropped connection, and half a write helps no one.
		ctx = context.WithoutCancel(ctx)
	}
	if s.tool.timeout > 0 {
		return s.executeInTime(ctx)
	}
	return s.executeOnce(ctx)
}

func (s *callState) check(input []byte) *Error {
	switch limit := s.registry.input.MaxBytes; {
	case s.refusal != nil:
		return s.refusal
	case len(input) > limit:
		return tooLarge(limit)
	case len(s.call.IdempotencyKey) > maxKeyBytes:
		return Errorf(CodeBadRequest, "The idempotency key is longer than the limit of %d bytes.", maxKeyBytes)
	}
	var err error
	if s.checked, err = s.tool.decode(input); err != nil {
		invalid, _ := errors.AsType[*schema.Error](err)
		return &Error{Code: CodeInvalidInput, Message: invalid.Error(), Faults: invalid.Faults}
	}
	s.accepted.Store(true)
	return nil
}

func tooLarge(limit int) *Error {
	return Errorf(CodeInputTooLarge, "The input is larger than the limit of %d bytes. Send less at a time.", limit)
}

// executeInTime answers at the deadline. A write that ends later still stores its result.
func (s *callState) executeInTime(ctx context.Context) Result {
	ctx, cancel := context.WithTimeout(ctx, s.tool.timeout)
	defer cancel()
	done := make(chan Result, 1)
	go func() {
		result := Result{Error: outcomeUnknown()} // stands if the handler ends its goroutine
		defer func() { done <- result }()
		defer s.rescue(&result)
		result = s.executeOnce(ctx)
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return s.failure(ctx, ctx.Err())
	}
}

// execute runs the handler.
func (s *callState) execute(ctx context.Context) (result Result) {
	defer s.rescue(&result)
	data, err := s.checked.run(ctx)
	_, unsendable := errors.AsType[unsendableError](err)
	switch limit := s.registry.maxResultBytes; {
	case unsendable && s.tool.writes():
		return Result{Warning: "The call was done, but its result could not be encoded (ID " + s.report(err) + "). Do not repeat it."}
	case unsendable:
		return s.internal(err)
	case err != nil:
		return s.withoutSecrets(s.failure(ctx, err))
	case s.tool.Page:
		return Result{Data: data, Warning: "The input was only checked. This tool runs in the page."}
	case len(data) > limit && s.tool.writes():
		return Result{Warning: fmt.Sprintf("The call was done, but its result is larger than the limit of %d bytes. Do not repeat it.", limit)}
	case len(data) > limit:
		return Result{Error: Errorf(CodeResultTooLarge, "The result is larger than the limit of %d bytes. Ask for less.", limit)}
	}
	return Result{Data: data}
}

// finish words the result for the way the call arrived.
func (s *callState) finish(result Result) Result {
	if result.Error != nil && !result.Replayed {
		code := result.Error.Code
		stale := s.version != "" && (s.tool == nil && code == CodeUnknownTool || code == CodeInvalidInput && s.version != s.tool.Version)
		switch {
		case s.lookupOnly && (stale || code != CodeInvalidInput):
			// Whatever stops the lookup says nothing about the call that it asks after.
			result.Error = outcomeUnknown()
		case stale:
			result.Error = Errorf(CodeStaleTool, "The tool %s has changed since this page was loaded, and the call was not run. Reload the page, then read its tools again.", s.name)
		case code != CodeInvalidInput: // package schema keeps secrets out of those
			result = s.withoutSecrets(result)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	result.Cookies = slices.Clip(append(result.Cookies, s.cookies...))
	return result
}
