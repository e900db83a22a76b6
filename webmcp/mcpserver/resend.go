package mcpserver

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
)

// runningWrites are one tool's. A client whose stream breaks must send its call again, and MCP
// gives a call no idempotency key. So a call is taken for a repeat if the same sender's same
// input is still running, and the request for that has broken.
type runningWrites struct {
	mu    sync.Mutex
	calls map[[sha256.Size]byte][]*runningWrite
}

type runningWrite struct {
	request context.Context
	ended   chan struct{}
	result  webmcp.Result
}

// once calls run, unless the call is a repeat, which waits for the first one's result.
func (w *runningWrites) once(c webmcp.Call, run func() webmcp.Result) webmcp.Result {
	sum := sha256.New()
	sum.Write(idempotency.SenderOf(c.Request))
	sum.Write(c.Input)
	same := [sha256.Size]byte(sum.Sum(nil))

	mine := &runningWrite{request: c.Request.Context(), ended: make(chan struct{})}
	mine.result.Error = webmcp.Errorf(webmcp.CodeOutcomeUnknown, "It is not known whether the call took effect. Check before trying again.")
	if first := w.join(same, mine); first != mine {
		select {
		case <-first.ended:
			return first.result
		case <-mine.request.Done():
			return mine.result
		}
	}
	defer w.end(same, mine)
	mine.result = run()
	return mine.result
}

// join returns a running write whose request has broken, or else adds and returns mine.
func (w *runningWrites) join(same [sha256.Size]byte, mine *runningWrite) *runningWrite {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, other := range w.calls[same] {
		if other.request.Err() != nil {
			return other
		}
	}
	if w.calls == nil {
		w.calls = map[[sha256.Size]byte][]*runningWrite{}
	}
	w.calls[same] = append(w.calls[same], mine)
	return mine
}

func (w *runningWrites) end(same [sha256.Size]byte, mine *runningWrite) {
	w.mu.Lock()
	defer w.mu.Unlock()
	close(mine.ended)
	w.calls[same] = slices.DeleteFunc(w.calls[same], func(other *runningWrite) bool { return other == mine })
	if len(w.calls[same]) == 0 {
		delete(w.calls, same)
	}
}
