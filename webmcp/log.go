package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
)

// LogCalls returns a hook for [WithTrace] that logs one line for each call: who called
// what, how long it took, and the code and ID of any error. It logs no input, result or
// message, so it is safe whatever those hold.
//
// The level is Info, or Error where the fault is the server's. A nil logger means [slog.Default].
func LogCalls(logger *slog.Logger) func(context.Context, Trace) {
	return logHook(logger, func(t Trace) []slog.Attr {
		failure := cmp.Or(t.Result.Error, &Error{})
		return []slog.Attr{
			slog.Int("status", t.Result.Status()), slog.String("code", string(failure.Code)), slog.String("id", failure.ID),
			slog.Bool("replayed", t.Result.Replayed), slog.Duration("duration", t.Duration),
		}
	})
}

// LogTrace is like [LogCalls], but logs the whole input and result, and the repairs. Only
// fields that are tagged secret are masked, so use it where you know all that tools take
// and return, such as in development.
func LogTrace(logger *slog.Logger) func(context.Context, Trace) {
	return logHook(logger, func(t Trace) []slog.Attr {
		return []slog.Attr{
			slog.Any("input", t.Input), slog.Any("result", json.RawMessage(t.Result.encode())),
			slog.Bool("replayed", t.Result.Replayed), slog.Duration("duration", t.Duration), slog.Any("repairs", t.Repairs),
		}
	})
}

func logHook(logger *slog.Logger, details func(Trace) []slog.Attr) func(context.Context, Trace) {
	logger = cmp.Or(logger, slog.Default())
	return func(ctx context.Context, t Trace) {
		level := slog.LevelInfo
		if t.Result.Status() >= 500 {
			level = slog.LevelError
		}
		attrs := []slog.Attr{
			slog.String("tool", t.Tool), slog.String("source", string(t.Source)),
			slog.String("user", t.Caller.User), slog.String("tenant", t.Caller.Tenant),
		}
		logger.LogAttrs(ctx, level, "webmcp call", append(attrs, details(t)...)...)
	}
}
