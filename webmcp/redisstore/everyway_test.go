package redisstore_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

var mixedWrites = flag.Int("mixed", 1000, "how many writes TestFaultsByEveryWayIn makes with each store")

// A plan is one write: which way it goes in, what runs it, and what goes wrong.
type plan struct {
	id                   int
	way, tool, behaviour string
	// fault is what the network does with the first request.
	fault           string
	cancels, upload bool
}

func planFor(id int) plan {
	random := rand.New(rand.NewPCG(uint64(id), 22))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	p := plan{id: id, way: pick("page", "script", "form", "mcp"), tool: pick("plain", "route", "steps") + pick("", "_timed", "_cancellable")}
	p.behaviour = pick("works", "works", "works", "works", "refuses", "busy once", "fails after", "slow", "falls silent", "gateway gives up", "page", "flag")
	if random.IntN(200) == 0 {
		p.behaviour = "large result"
	}
	p.fault = pick("none", "none", "reply lost", "request lost", "duplicated", "sent again later")
	p.cancels = strings.HasSuffix(p.tool, "cancellable") && p.way != "form" && random.IntN(2) == 0
	p.upload = p.way != "form" && random.IntN(4) == 0
	return p
}

type (
	job struct {
		ID   int          `json:"id"`
		File *webmcp.File `json:"file,omitempty"`
	}
	receipt struct {
		ID   int          `json:"id"`
		File *webmcp.File `json:"file,omitempty"`
	}
)

// A backend counts what really took effect.
type backend struct {
	effects, tries []atomic.Int32
}

const (
	shortTimeout = 15 * time.Millisecond
	slowWork     = 30 * time.Millisecond
)

var largeFile = &webmcp.File{Name: "a.bin", Data: bytes.Repeat([]byte{0xff}, 1700<<10)}

// work does what the plan says, and returns the status that a route would answer with, or 0 for none.
func (b *backend) work(ctx context.Context, id int) int {
	switch behaviour := planFor(id).behaviour; {
	case behaviour == "refuses" || behaviour == "flag" || behaviour == "page":
		return http.StatusConflict
	case behaviour == "busy once" && b.tries[id].Add(1) == 1:
		return http.StatusTooManyRequests
	case behaviour == "falls silent":
		select {
		case <-ctx.Done():
			return 0
		case <-time.After(slowWork):
		}
	case behaviour == "slow":
		time.Sleep(slowWork)
	case behaviour == "fails after":
		b.effects[id].Add(1)
		return http.StatusInternalServerError
	case behaviour == "gateway gives up":
		b.effects[id].Add(1)
		return http.StatusServiceUnavailable
	}
	b.effects[id].Add(1)
	return http.StatusOK
}

func receiptFor(id int) receipt {
	if planFor(id).behaviour == "large result" {
		return receipt{id, largeFile}
	}
	return receipt{ID: id}
}

func (b *backend) handle(ctx context.Context, in job) (receipt, error) {
	switch b.work(ctx, in.ID) {
	case http.StatusOK:
		return receiptFor(in.ID), nil
	case http.StatusConflict, http.StatusTooManyRequests:
		return receipt{}, webmcp.Errorf(webmcp.CodeConflict, "No.")
	case 0:
		return receipt{}, ctx.Err()
	}
	return receipt{}, io.ErrUnexpectedEOF
}

func (b *backend) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var id int
	_, _ = fmt.Sscanf(req.URL.Path, "/jobs/%d", &id)
	switch status, behaviour := b.work(req.Context(), id), planFor(id).behaviour; {
	case status == 0:
	case behaviour == "flag":
		_, _ = io.WriteString(w, `{"success":false,"error":"Out of stock"}`)
	case behaviour == "page":
		_, _ = io.WriteString(w, "<html>Sign in")
	default:
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(receiptFor(id))
	}
}

// replica serves every tool by every way in.
func (b *backend) replica(store webmcp.Store) (http.Handler, *webmcp.Registry) {
	r := webmcp.New(webmcp.WithStore(store), webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	mux := http.NewServeMux()
	step := webmcp.NewRoute[job, receipt]("POST /jobs/{id}", b)
	for suffix, option := range map[string]webmcp.ToolOption{"": webmcp.Timeout(0), "_timed": webmcp.Timeout(shortTimeout), "_cancellable": webmcp.Cancellable()} {
		webmcp.Handle(r, b.handle, option, webmcp.Named("plain"+suffix, "Work."))
		webmcp.HandleRoute[job, receipt](r, "POST /jobs/{id}", b, option, webmcp.Named("route"+suffix, "Work."))
		webmcp.Handle(r, step.Call, option, webmcp.Named("steps"+suffix, "Work."))
		for _, kind := range []string{"plain", "route", "steps"} {
			mux.Handle("/form/"+kind+suffix, r.FormHandler(kind+suffix, func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
				result.ServeHTTP(w, req)
			}))
		}
	}
	mux.Handle("/webmcp/", r)
	mux.Handle("/mcp", mcpserver.Handler(r, &mcp.Implementation{Name: "faults", Version: "1"}, nil))
	return mux, r
}

// request returns a write's request. The route is the registry's, and only a page or a script has one.
func (p plan) request(ctx context.Context, route string, made int64) *http.Request {
	in := job{ID: p.id}
	if p.upload {
		in.File = &webmcp.File{Name: "a.txt", Data: bytes.Repeat([]byte("x"), 5000)}
	}
	input, _ := json.Marshal(in)
	path, body := "/webmcp/"+route+"/"+p.tool, string(input)
	header := http.Header{"Content-Type": {"application/json"}, "Cookie": {fmt.Sprint("user=", p.id%50)}, "Idempotency-Key": {fmt.Sprint(p.id)}}
	switch p.way {
	case "page":
		header.Set("Idempotency-Key", fmt.Sprintf("page-%032d", p.id))
		header.Set("Webmcp-Made", fmt.Sprint(made))
		header.Add("Cookie", fmt.Sprint("analytics=", rand.Int()))
	case "form":
		path, body = "/form/"+p.tool, url.Values{"id": {fmt.Sprint(p.id)}, "webmcp-once": {fmt.Sprintf("%026d", p.id)}}.Encode()
		header.Set("Content-Type", "application/x-www-form-urlencoded")
		header.Del("Idempotency-Key")
	case "mcp":
		path, body = "/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, p.tool, input)
		header["Accept"], header["Mcp-Protocol-Version"] = []string{"application/json, text/event-stream"}, []string{"2026-07-28"}
		header["Mcp-Method"], header["Mcp-Name"] = []string{"tools/call"}, []string{p.tool}
	}
	req := httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(body))
	req.Header = header
	return req
}

// carryOut makes a write as its way in would, and returns every result that its caller was given.
func (p plan) carryOut(t *testing.T, replicas []http.Handler, later func(func())) (told []webmcp.Result) {
	var mu sync.Mutex
	var sent atomic.Int64
	made := time.Now().UnixMilli()
	send := func(ctx context.Context, route string, isHeard bool) {
		reply := httptest.NewRecorder()
		replicas[int(sent.Add(1))%len(replicas)].ServeHTTP(reply, p.request(ctx, route, made))
		body := reply.Body.Bytes()
		if p.way == "mcp" {
			var message struct {
				Result struct{ Content []struct{ Text string } }
			}
			if _ = json.Unmarshal(body, &message); len(message.Result.Content) > 0 {
				body = []byte(message.Result.Content[0].Text)
			}
		}
		var result webmcp.Result
		if err := result.UnmarshalJSON(body); err != nil && ctx.Err() == nil {
			t.Errorf("%+v was answered with %.200s", p, body)
		} else if isHeard && ctx.Err() == nil {
			mu.Lock()
			defer mu.Unlock()
			told = append(told, result)
		}
	}
	var requests sync.WaitGroup
	first, closeFirst := context.WithCancel(t.Context())
	defer closeFirst()
	if p.cancels && p.way == "mcp" {
		time.AfterFunc(time.Duration(p.id%10)*time.Millisecond, closeFirst)
	} else if p.cancels {
		requests.Go(func() {
			time.Sleep(time.Duration(p.id%10) * time.Millisecond)
			send(t.Context(), "cancel", true)
		})
	}
	if p.fault == "duplicated" {
		requests.Go(func() { send(t.Context(), "call", true) })
	}
	if p.fault != "request lost" {
		send(first, "call", p.fault != "reply lost")
	}
	requests.Wait()
	if strings.HasSuffix(p.fault, "lost") && p.way == "page" {
		send(t.Context(), "outcome", true)
	} else if len(told) == 0 || webmcp.CodeOf(told[0].Error) == webmcp.CodeRateLimited {
		send(t.Context(), "call", true)
	}
	if p.fault == "sent again later" {
		later(func() { send(t.Context(), "call", false) })
	}
	return told
}

// verdict names what a caller was told, and reports whether that was true.
func (p plan) verdict(result webmcp.Result, effects int32) (outcome string, truthful bool) {
	failure := result.Error
	switch {
	case failure == nil:
		return "done", effects == 1 && (result.Warning != "" || bytes.HasPrefix(result.Data, fmt.Appendf(nil, `{"id":%d`, p.id)))
	case failure.Code == webmcp.CodeRateLimited: // That attempt did nothing, and the next may have.
		return "told to try again", p.behaviour == "busy once"
	case failure.Code == webmcp.CodeOutcomeUnknown || strings.Contains(failure.Message, " may "):
		return "told that it may have run", true
	}
	return "not done", effects == 0
}

// TestFaultsByEveryWayIn compares what each caller was told with what took effect, for seeded
// mixtures of ways in, kinds of tool, cancels, timeouts, files, and lost or repeated requests. Large
// results keep the default store full, and so do keys in a run of more than 50,000.
func TestFaultsByEveryWayIn(t *testing.T) {
	t.Parallel()
	t.Run("the default store", func(t *testing.T) { mixFaults(t, nil) })
	t.Run("two replicas and Redis", func(t *testing.T) {
		store := redisstore.New(newClient(t, startRedis(t).socket), redisstore.Options{})
		mixFaults(t, store, store)
	})
}

func mixFaults(t *testing.T, stores ...webmcp.Store) {
	b := &backend{effects: make([]atomic.Int32, *mixedWrites), tries: make([]atomic.Int32, *mixedWrites)}
	var replicas []http.Handler
	var registries []*webmcp.Registry
	for _, store := range stores {
		handler, r := b.replica(store)
		replicas, registries = append(replicas, handler), append(registries, r)
	}
	told := make([][]webmcp.Result, *mixedWrites)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range 40 {
		workers.Go(func() {
			var delayed []func() // Each is sent after this worker's next 20, by when some 5,000 writes have come between.
			for id := int(next.Add(1) - 1); id < len(told); id = int(next.Add(1) - 1) {
				told[id] = planFor(id).carryOut(t, replicas, func(send func()) { delayed = append(delayed, send) })
				for i := range told[id] {
					told[id][i].Data = bytes.Clone(told[id][i].Data[:min(len(told[id][i].Data), 32)])
				}
				if len(delayed) > 20 {
					delayed[0]()
					delayed = delayed[1:]
				}
			}
			for _, send := range delayed {
				send()
			}
		})
	}
	workers.Wait()
	for _, r := range registries {
		if err := r.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	outcomes, effects := map[string]int{}, 0
	for id, results := range told {
		p, count := planFor(id), b.effects[id].Load()
		if effects += int(count); count > 1 {
			t.Errorf("%+v ran %d times", p, count)
		}
		for _, result := range results {
			outcome, truthful := p.verdict(result, count)
			if outcomes[outcome]++; !truthful {
				t.Errorf("%+v took effect %d times, and its caller was told %s %v", p, count, result.Data, result.Error)
			}
		}
	}
	if t.Logf("%d writes, of which %d took effect; callers were %v", len(told), effects, outcomes); outcomes["done"] < len(told)/10 {
		t.Error("too few were done")
	}
}
