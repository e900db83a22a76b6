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
	"sync/atomic"
	"testing"
	"time"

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
	reply := <-replies
	if fault == "duplicated" && reply.Code == http.StatusServiceUnavailable {
		reply = <-replies // a replica that cannot reach Redis speaks only for its own copy
	}
	switch fault {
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

const faultyPage = `<!doctype html><script type="module" src="/tools.js"></script>
<form method="post" action="/form" toolname="write_by_form" tooldescription="Write once." toolautosubmit>
	<input type="number" name="id"><input type="checkbox" name="refuse"><input type="checkbox" name="slow">
</form>`

// startWorkers makes writes from 20 workers as a script would, from one as an agent does
// through the form, and from one as a person's double click does.
const startWorkers = `window.results = []; window.ended = 0; window.byForm = 0; window.byPerson = 0; let next = 0;
	const ordersFor = (id) => ({id, refuse: id %% 11 === 0 && id !== %[2]d, slow: id %% 97 === 0});
	const byScript = (id) => __webmcp.tools.write({...ordersFor(id), hang: id === %[2]d || undefined});
	const throughForm = async (id) => {
		if (id === %[2]d) return byScript(id);
		const tool = (await document.modelContext.getTools()).find(({name}) => name === "write_by_form");
		byForm++;
		return JSON.parse(await document.modelContext.executeTool(tool, ordersFor(id)));
	};
	const doubleClick = async (id) => {
		if (id === %[2]d) return byScript(id);
		const body = new URLSearchParams({...ordersFor(id), "webmcp-once": crypto.randomUUID()});
		const lost = {success: false, error: {code: "OUTCOME_UNKNOWN"}};
		const click = () => fetch("/form", {method: "POST", body}).then((reply) => reply.json()).catch(() => lost);
		byPerson++;
		let [, shown] = await Promise.all([click(), click()]);
		while (shown.error?.code === "UNAVAILABLE") shown = await click(); // the person tries again, as the page says
		return shown;
	};
	for (const write of [throughForm, doubleClick, ...Array(20).fill(byScript)]) (async () => {
		for (let id; (id = next++) < %[1]d; ended++) results[id] = await write(id);
	})(); 0`

// A replica waits for its store for a shorter time than usual. The tests that need no replica use the real timeout.
const (
	replicaStoreTimeout = time.Second
	pastStoreTimeout    = replicaStoreTimeout + 500*time.Millisecond
)

// TestFaults has the real runtime, in Chromium, write through the faulty proxy. Some packets
// to Redis are late, Redis is paused once, and a replica is killed.
func TestFaults(t *testing.T) {
	t.Parallel()
	redis, runs := startRedis(t), newRunLog(t)
	var packets, late atomic.Int64
	link := startSlowLink(t, redis, func([]byte) {
		switch n := packets.Add(1); {
		case n%400 == 0:
			late.Add(1)
			time.Sleep(pastStoreTimeout)
		case n%40 == 0:
			late.Add(1)
			time.Sleep(100 * time.Millisecond)
		}
	})
	one, killOne := startReplica(t, link, runs)
	two, _ := startReplica(t, link, runs)
	proxy := &faultyProxy{random: rand.New(rand.NewPCG(1, 2)), replicas: [2]string{one, two}, faults: map[string]int{}}
	page := webmcptest.Open(t, serveSite(t, proxy))
	page.Wait(`document.modelContext.getTools().then((tools) => tools.length === 2)`)
	ended := 0
	awaitEnded := func(goal int) {
		for ended < goal { // in steps, since each wait has a time limit
			ended = min(ended+100, goal)
			page.Wait(fmt.Sprint("ended >= ", ended))
		}
	}

	fatal := *writes / 4
	page.Eval(fmt.Sprintf(startWorkers, *writes, fatal))
	awaitEnded(fatal)
	wasKilled := killWhenRunning(page, runs, fatal, killOne)
	restarted, _ := startReplica(t, link, runs)
	proxy.mu.Lock()
	proxy.replicas[0] = restarted
	proxy.mu.Unlock()
	awaitEnded(*writes / 2)
	resume := redis.pause(t)
	time.Sleep(pastStoreTimeout)
	resume()
	awaitEnded(*writes)

	var results []webmcp.Result
	if err := json.Unmarshal([]byte(page.Eval("results")), &results); err != nil {
		t.Fatal(err)
	}
	counts, outcomes := runs.counts(), map[string]int{}
	for id, result := range results {
		outcome, truthful := judge(result, id, counts[id], id%11 == 0 && id != fatal)
		outcomes[outcome]++
		if !truthful {
			t.Errorf("write %d ran %d times, and the caller was told %s %v", id, counts[id], result.Data, result.Error)
		}
	}
	if results[fatal].Error == nil || outcomes["done"] < *writes/2 {
		t.Errorf("the killed write gave %s, and %d were done", results[fatal].Data, outcomes["done"])
	}
	proxy.mu.Lock()
	defer proxy.mu.Unlock()
	t.Logf("killed in mid-call: %v; by an agent's form and a person's: %s; late packets: %d; faults: %v; outcomes: %v",
		wasKilled, page.Eval("[byForm, byPerson]"), late.Load(), proxy.faults, outcomes)
}

// serveSite serves the page and the bundle, and leaves posts to the proxy.
func serveSite(t *testing.T, proxy http.Handler) (url string) {
	files, err := jsgen.Generate(tools(nil, "").Manifest())
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /", proxy)
	mux.Handle("GET /tools.js", http.FileServerFS(files))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, faultyPage) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// killWhenRunning kills a replica once the write has begun, or has been answered without
// running because its claim was late. It reports whether the write had begun.
func killWhenRunning(page *webmcptest.Page, runs runLog, id int, kill func()) (begun bool) {
	defer kill()
	for runs.counts()[id] == 0 {
		if page.Eval(fmt.Sprintf("%d in results", id)) == "true" {
			return false
		}
		time.Sleep(5 * time.Millisecond)
	}
	return true
}

// judge names what the caller of a write was told, and reports whether that was true.
func judge(result webmcp.Result, id, runs int, refused bool) (outcome string, truthful bool) {
	switch {
	case result.Error == nil:
		return "done", runs == 1 && !refused && string(result.Data) == fmt.Sprint(id)
	case result.Error.Code == "REFUSED":
		return "refused", runs == 1 && refused
	case result.Error.Code == webmcp.CodeUnavailable:
		return "unavailable", runs == 0
	}
	return fmt.Sprintf("unknown, run %d times", runs), result.Error.Code == webmcp.CodeOutcomeUnknown && runs <= 1
}
