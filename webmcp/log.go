package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// LogCalls returns a hook for [WithTrace] that logs one line for each call: who called
// what, how long it took, the code and ID of any error, which fields were at fault, and whether
// the result has a warning. It logs no input, result or message, so it is safe whatever those hold.
//
// The level is Info, or Error where the fault is the server's. A nil logger means [slog.Default].
func LogCalls(logger *slog.Logger) func(context.Context, Trace) {
	return logHook(logger, func(ctx context.Context, t Trace) []slog.Attr {
		failure := cmp.Or(t.Result.Error, &Error{})
		attrs := []slog.Attr{
			slog.Int("status", t.Result.Status()), slog.String("code", string(failure.Code)), slog.String("id", failure.ID),
			slog.Bool("replayed", t.Result.Replayed), slog.Duration("duration", t.Duration),
		}
		if c := activeCallFrom(ctx); len(failure.Faults) > 0 && c != nil && c.tool != nil {
			attrs = append(attrs, slog.Any("fields", fieldsAtFault(c.tool.input, failure.Faults)))
		}
		if t.Result.Warning != "" {
			attrs = append(attrs, slog.Bool("warning", true))
		}
		return attrs
	})
}

// pathStep matches one step of a fault's path: a quoted name, an index or a plain name.
var pathStep = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]|\[\d+\]|[^.[]+`)

// fieldsAtFault returns the faults' paths, as in lines[].qty. A name that the tool does not
// declare is the caller's own text, such as a key of a map, and so becomes *.
func fieldsAtFault(input *shape.Shape, faults []schema.Fault) (paths []string) {
	declared := map[string]bool{}
	for s := range input.All() {
		for _, field := range s.Fields {
			declared[field.Name] = true
		}
	}
	for _, fault := range faults {
		path := ""
		for _, step := range pathStep.FindAllString(fault.Path, -1) {
			if name, err := strconv.Unquote(strings.Trim(step, "[]")); err == nil {
				step = name
			} else if step[0] == '[' {
				path += "[]"
				continue
			}
			if !declared[step] {
				step = "*"
			}
			path += "." + step
		}
		if path = strings.TrimPrefix(path, "."); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// LogTrace is like [LogCalls], but logs the whole input and result, and the repairs. Only
// fields that are tagged secret are masked, so use it where you know all that tools take
// and return, such as in development.
func LogTrace(logger *slog.Logger) func(context.Context, Trace) {
	return logHook(logger, func(_ context.Context, t Trace) []slog.Attr {
		return []slog.Attr{
			slog.Any("input", t.Input), slog.Any("result", json.RawMessage(t.Result.encode())),
			slog.Bool("replayed", t.Result.Replayed), slog.Duration("duration", t.Duration), slog.Any("repairs", t.Repairs),
		}
	})
}

func logHook(logger *slog.Logger, details func(context.Context, Trace) []slog.Attr) func(context.Context, Trace) {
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
		logger.LogAttrs(ctx, level, "webmcp call", append(attrs, details(ctx, t)...)...)
	}
}
