package redisstore_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

var writes = flag.Int("writes", 600, "how many writes TestFaults makes")

// A faultyProxy spreads requests over replicas, and drops and duplicates some.
type faultyProxy struct {
	mu       sync.Mutex
	random   *rand.Rand
	replicas [2]string
	faults   map[string]int
}

func (p *faultyProxy) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	p.mu.Lock()
	fault := []string{"reply cut", "reply replaced", "request dropped", "duplicated", "duplicated", "none"}[min(p.random.IntN(20), 5)]
	replicas, first := p.replicas, p.random.IntN(2)
	if bytes.Contains(body, []byte("hang")) && req.URL.Path == "/webmcp/call/write" {
		fault, first = "killed", 0
	}
	p.faults[fault]++
	p.mu.Unlock()

	replies := make(chan *httptest.ResponseRecorder, 2)
	forward := func(replica string) {
		reply := httptest.NewRecorder()
		defer func() { replies <- reply }()
		onward, _ := http.NewRequest("POST", replica+req.URL.Path, bytes.NewReader(body))
		onward.Header = req.Header.Clone()
		response, err := http.DefaultClient.Do(onward)
		if reply.Code = http.StatusBadGateway; err == nil {
			reply.Code = response.StatusCode
			maps.Copy(reply.Header(), response.Header)
			_, _ = reply.Body.ReadFrom(response.Body)
			_ = response.Body.Close()
		}
	}
	if fault == "request dropped" {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	go forward(replicas[first])
	if fault == "duplicated" {
		go forward(replicas[1-first])
	}
	switch reply := <-replies; fault {
	case "reply cut":
		panic(http.ErrAbortHandler)
	case "reply replaced":
		http.Error(w, "<html>", http.StatusGatewayTimeout)
	default:
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	}
}

// TestFaults has the real runtime, in Chromium, write through the faulty proxy.
func TestFaults(t *testing.T) {
	client, _ := startRedis(t)
	one, killOne := startReplica(t, client)
	two, _ := startReplica(t, client)
	proxy := &faultyProxy{random: rand.New(rand.NewPCG(1, 2)), replicas: [2]string{one, two}, faults: map[string]int{}}
	files, err := jsgen.Generate(tools(client).Manifest())
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /", proxy)
	mux.Handle("GET /tools.js", http.FileServerFS(files))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><script type="module" src="/tools.js"></script>`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	page, fatal := webmcptest.Open(t, server.URL), *writes/2
	page.Eval(fmt.Sprintf(`window.results = []; window.ended = 0; let next = 0;
		for (let worker = 0; worker < 20; worker++) (async () => {
			for (let id; (id = next++) < %d; ended++) {
				results[id] = await __webmcp.tools.write({id, refuse: id %% 11 === 0 && id !== %d, hang: id === %[2]d || undefined});
			}
		})(); 0`, *writes, fatal))
	awaitRun(t, client, fatal)
	killOne()
	restarted, _ := startReplica(t, client)
	proxy.mu.Lock()
	proxy.replicas[0] = restarted
	proxy.mu.Unlock()
	for goal := fatal; goal < *writes; {
		goal = min(goal+200, *writes)
		page.Wait(fmt.Sprint("ended >= ", goal))
	}

	var results []webmcp.Result
	if err := json.Unmarshal([]byte(page.Eval("results")), &results); err != nil {
		t.Fatal(err)
	}
	runs, outcomes := client.HGetAll(t.Context(), "runs").Val(), map[string]int{}
	for id, result := range results {
		ran, refused := runs[fmt.Sprint(id)], id%11 == 0 && id != fatal
		outcome, truthful := "done", ran == "1" && !refused && string(result.Data) == fmt.Sprint(id)
		switch {
		case result.Error == nil:
		case result.Error.Code == "REFUSED":
			outcome, truthful = "refused", ran == "1" && refused
		default:
			outcome, truthful = map[string]string{"": "unknown, not run", "1": "unknown, run"}[ran], result.Error.Code == webmcp.CodeOutcomeUnknown && (ran == "" || ran == "1")
		}
		if outcomes[outcome]++; !truthful {
			t.Errorf("write %d ran %q times, and the caller was told %s %v", id, ran, result.Data, result.Error)
		}
	}
	if results[fatal].Error == nil || outcomes["done"] < *writes/2 {
		t.Errorf("the killed write gave %s, and %d were done", results[fatal].Data, outcomes["done"])
	}
	proxy.mu.Lock()
	defer proxy.mu.Unlock()
	t.Logf("faults: %v; outcomes: %v", proxy.faults, outcomes)
}
