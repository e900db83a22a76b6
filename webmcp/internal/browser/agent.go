package browser

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/gowebmcp/sdk/webmcp"
)

const pollInterval = 25 * time.Millisecond

// Call calls a tool and waits for its result.
func (t *Tab) Call(ctx context.Context, name string, input any) (json.RawMessage, webmcp.Result, error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return nil, webmcp.Result{}, err
	}
	id, err := t.Invoke(ctx, name, encoded)
	if err != nil {
		return nil, webmcp.Result{}, err
	}
	return t.Outcome(ctx, id)
}

// OpenView calls open_view. If that loads another page, it waits for the page and the view's tools.
func (t *Tab) OpenView(ctx context.Context, name string) (webmcp.Result, error) {
	loads := locked(t, func() int { return t.loads })
	_, result, err := t.Call(ctx, "open_view", map[string]string{"view": name})
	var opened struct {
		Loading bool
		Tools   []string
	}
	if err != nil || result.Error != nil {
		return result, err
	}
	_ = json.Unmarshal(result.Data, &opened) // another library's tool may answer anything
	if !opened.Loading {
		return result, nil
	}
	if err := t.Await(ctx, func() bool { return locked(t, func() bool { return t.loads > loads }) }); err != nil {
		return result, err
	}
	// The page may turn out not to have them all, as when it asks for a sign-in.
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, tool := range opened.Tools {
		_ = t.Await(brief, func() bool { return t.tool(tool) != nil })
	}
	return result, nil
}

func locked[T any](t *Tab, read func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return read()
}

// A Progress is one webmcp:progress event.
type Progress struct {
	Tool        string
	Done, Total int
	Message     string
}

// progressMark is the first argument of the console messages that progress.ts writes.
const progressMark = `"webmcp:progress"`

func progressIn(event *runtime.EventConsoleAPICalled) (report Progress, ok bool) {
	if event.Type != "debug" || len(event.Args) != 2 || string(event.Args[0].Value) != progressMark {
		return report, false
	}
	return report, json.Unmarshal([]byte(describe(event.Args[1])), &report) == nil
}

// Progress returns the reports that the page has had since it was last called.
func (t *Tab) Progress() []Progress {
	return locked(t, func() []Progress {
		reports := t.progress
		t.progress = nil
		return reports
	})
}
