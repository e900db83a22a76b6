package webmcp

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"
)

// A Trace is the record of one call, refused or not. Secret fields are masked in it.
type Trace struct {
	Time   time.Time `json:"time"`
	Tool   string    `json:"tool"`
	Source Source    `json:"source,omitempty"`
	Caller Caller    `json:"caller,omitzero"`
	// Input is always valid JSON: the input as the handler got it. Where a secret may
	// be out of place, in a refused input to a tool that has secrets or to an unknown
	// one, every value is masked. Text that is not JSON becomes a string, cut short.
	Input json.RawMessage `json:"input"`
	// Result has no cookies.
	Result   Result        `json:"result"`
	Duration time.Duration `json:"durationNanoseconds"`
	// Repairs describes what was corrected in the input.
	Repairs []string `json:"repairs,omitempty"`
}

// WithTrace calls hook after each call and before its reply, so it should be
// quick. Its context is the last that middleware passed on. It may be given more than once.
func WithTrace(hook func(context.Context, Trace)) Option {
	return func(r *Registry) { r.traces = append(r.traces, hook) }
}

// LogTrace returns a hook for [WithTrace] that logs one line for each call: at
// level Info, or Error where the fault is the server's. A nil logger means [slog.Default].
func LogTrace(logger *slog.Logger) func(context.Context, Trace) {
	if logger == nil {
		logger = slog.Default()
	}
	return func(ctx context.Context, t Trace) {
		level := slog.LevelInfo
		if t.Result.Status() >= 500 {
			level = slog.LevelError
		}
		logger.LogAttrs(ctx, level, "webmcp call",
			slog.String("tool", t.Tool), slog.String("source", string(t.Source)),
			slog.String("user", t.Caller.User), slog.String("tenant", t.Caller.Tenant),
			slog.Any("input", t.Input), slog.Any("result", json.RawMessage(t.Result.encode())),
			slog.Bool("replayed", t.Result.Replayed), slog.Duration("duration", t.Duration), slog.Any("repairs", t.Repairs))
	}
}

func noteContext(next CallFunc) CallFunc {
	return func(ctx context.Context, call Call) Result {
		if s := stateFrom(ctx); s != nil {
			s.mu.Lock()
			s.deepest = ctx
			s.mu.Unlock()
		}
		return next(ctx, call)
	}
}

func (s *callState) trace(start time.Time, result Result) {
	t := Trace{Time: start, Duration: time.Since(start), Tool: s.name, Source: s.call.Source, Caller: s.call.Caller, Input: s.maskedInput()}
	if s.accepted.Load() {
		t.Repairs = s.checked.repairs
	}
	result.Cookies, result.Data = nil, s.masked(result.Data)
	t.Result = result
	s.mu.Lock()
	ctx := s.deepest
	s.mu.Unlock()
	if ctx == nil {
		ctx = s
	}
	for _, hook := range s.registry.traces {
		func() {
			defer s.rescue(new(Result)) // a broken hook must not lose the result
			hook(ctx, t)
		}()
	}
}
