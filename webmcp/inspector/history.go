package inspector

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

const (
	maxCalls = 500
	maxBytes = 16 << 20
	// maxTextBytes bounds an input or a result.
	maxTextBytes = 32 << 10
)

// A summary is a call's row in the list. web/src/api.ts has the same types.
type summary struct {
	ID           int           `json:"id"`
	Time         time.Time     `json:"time"`
	Tool         string        `json:"tool"`
	Source       webmcp.Source `json:"source"`
	Code         string        `json:"code"`
	HasWarning   bool          `json:"hasWarning"`
	Replayed     bool          `json:"replayed"`
	Milliseconds float64       `json:"milliseconds"`
}

// details has the rest of a call. JSON is indented here and sent as text, since a browser would round its long numbers.
type details struct {
	Caller      string            `json:"caller"`
	Input       string            `json:"input"`
	Repairs     []string          `json:"repairs"`
	Exchanges   []webmcp.Exchange `json:"exchanges"`
	Result      string            `json:"result"`
	Message     string            `json:"message"`
	ResultBytes int               `json:"resultBytes"`
}

type call struct {
	summary
	// Details is encoded, so that its size is known and it holds on to nothing of the trace.
	Details json.RawMessage `json:"details"`
}

// history has the latest calls, and statistics of all that there have been.
type history struct {
	mu     sync.Mutex
	calls  []*call
	bytes  int
	lastID int
	stats  map[string]*toolStats
}

func (h *history) add(trace webmcp.Trace) {
	c := callOf(trace)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID++
	c.ID = h.lastID
	h.calls, h.bytes = append(h.calls, c), h.bytes+len(c.Details)
	for len(h.calls) > maxCalls || h.bytes > maxBytes {
		h.bytes -= len(h.calls[0].Details)
		h.calls[0], h.calls = nil, h.calls[1:]
	}
	name := trace.Tool
	if trace.UnknownTool { // Any client can make up any number of names.
		name = "(unknown tools)"
	}
	if h.stats == nil {
		h.stats = map[string]*toolStats{}
	}
	h.stats[name] = h.stats[name].with(trace)
}

func callOf(trace webmcp.Trace) *call {
	failure := cmp.Or(trace.Result.Error, &webmcp.Error{})
	result, _ := trace.Result.MarshalJSON() // it never fails
	d := details{
		Caller: strings.Trim(trace.Caller.Tenant+" / "+trace.Caller.User, " /"), Input: indented(withoutCredentials(trace.Input)), Repairs: trace.Repairs,
		Exchanges: trace.Exchanges(), Result: indented(withoutCredentials(result)), Message: cmp.Or(failure.Message, trace.Result.Warning), ResultBytes: trace.ResultBytes,
	}
	for i, x := range d.Exchanges {
		d.Exchanges[i].RequestBody, d.Exchanges[i].ReplyBody = indented([]byte(x.RequestBody)), indented([]byte(x.ReplyBody))
	}
	encoded, _ := json.Marshal(d) // strings and numbers always encode
	return &call{Details: encoded, summary: summary{
		Time: trace.Time, Tool: trace.Tool, Source: trace.Source, Code: string(failure.Code), HasWarning: trace.Result.Warning != "",
		Replayed: trace.Result.Replayed, Milliseconds: trace.Duration.Seconds() * 1000,
	}}
}

// indented returns text for reading, which it leaves as it is unless it is JSON of a moderate size.
func indented(text []byte) string {
	if len(text) > maxTextBytes {
		return fmt.Sprintf("%s… (%d bytes in all)", bytes.ToValidUTF8(text[:maxTextBytes], nil), len(text))
	}
	var out bytes.Buffer
	if json.Indent(&out, text, "", "  ") != nil || out.Len() > 4*maxTextBytes {
		return string(text)
	}
	return out.String()
}

// news is the reply to the page's poll: the calls after the last one that it has, and the present statistics.
type news struct {
	// Started tells the page that the server is a new process, whose IDs begin again.
	Started time.Time             `json:"started"`
	FirstID int                   `json:"firstId"`
	Calls   []summary             `json:"calls"`
	Stats   map[string]*toolStats `json:"stats"`
}

var started = time.Now()

func (h *history) since(id int) news {
	h.mu.Lock()
	defer h.mu.Unlock()
	n := news{Started: started, FirstID: h.lastID + 1 - len(h.calls), Stats: maps.Clone(h.stats)}
	for _, c := range h.calls {
		if c.ID > id {
			n.Calls = append(n.Calls, c.summary)
		}
	}
	return n
}

// call returns nil for a call that is not kept.
func (h *history) call(id int) *call {
	h.mu.Lock()
	defer h.mu.Unlock()
	if id <= h.lastID-len(h.calls) || id > h.lastID {
		return nil
	}
	return h.calls[len(h.calls)-1-(h.lastID-id)]
}
