package outcomes

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type store struct{ records sync.Map }

func (s *store) Claim(_ context.Context, key string, record []byte) ([]byte, error) {
	if existing, isTaken := s.records.LoadOrStore(key, record); isTaken {
		return existing.([]byte), nil
	}
	return nil, nil
}

func (s *store) Load(_ context.Context, key string) ([]byte, error) {
	found, _ := s.records.Load(key)
	record, _ := found.([]byte)
	return record, nil
}

func (s *store) Save(_ context.Context, key string, record []byte) error {
	s.records.Store(key, record)
	return nil
}

// credentialHeader makes up the name of the header in which a site keeps who is calling.
func credentialHeader(g generator) string {
	if g.oneIn(5) {
		return pick(g, "Cookie", "Authorization")
	}
	return pick(g, "X", "Content", "Mcp", "Sec", "Hx", "Webmcp", "Accept", "Cdn", "X-Forwarded", "X-Trace", "Acme") + "-" +
		pick(g, "Api-Key", "Token", "Who", "Retry-Pass", "Member-Ip", "Zebra")
}

// A key is an idempotency key, or the token of a form.
type key struct {
	text string
	// A key that names its write does so whatever happens to the cookies. No other caller has a secret one.
	namesWrite, isSecret, isForm bool
}

func newKey(g generator) key {
	hex := fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64())
	uuid := hex[:8] + "-" + hex[8:12] + "-" + pick(g, "4", "7") + hex[13:16] + "-9" + hex[17:20] + "-" + hex[20:]
	return pick(g, key{text: pick(g, "1", "order-7", "form-1", hex)}, key{text: uuid, namesWrite: true},
		key{text: "page-" + hex, namesWrite: true, isSecret: true}, key{text: hex, namesWrite: true, isSecret: true, isForm: true})
}

// A shop has replicas, and counts each caller's orders.
type shop struct {
	credential string
	replicas   []http.Handler
	mu         sync.Mutex
	orders     map[string]int
}

func (s *shop) callerOf(req *http.Request) string {
	name, _, _ := strings.Cut(req.Header.Get(s.credential), ";")
	return name
}

func newShop(g generator, knowsCallers bool) *shop {
	s, options, count := &shop{credential: credentialHeader(g), orders: map[string]int{}}, []webmcp.Option{quiet}, 1
	if g.oneIn(2) {
		options, count = append(options, webmcp.WithStore(new(store))), 2
	}
	if knowsCallers {
		options = append(options, webmcp.WithCaller(func(req *http.Request) webmcp.Caller { return webmcp.Caller{User: s.callerOf(req)} }))
	}
	for range count {
		r, mux := webmcp.New(options...), http.NewServeMux()
		webmcp.Handle(r, func(ctx context.Context, _ order) (string, error) {
			caller := s.callerOf(webmcp.CallFrom(ctx).Request)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.orders[caller]++
			return "the receipt of " + caller, nil
		}, webmcp.Named("order", "Place an order."))
		mux.Handle("/call/", r)
		mux.Handle("/form", r.FormHandler("order", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) { result.ServeHTTP(w, req) }))
		s.replicas = append(s.replicas, mux)
	}
	return s
}

// request returns one attempt, with the headers that differ in each.
func (s *shop) request(g generator, caller string, k key, cookie string) *http.Request {
	req := httptest.NewRequest(http.MethodPost, "/call/order", strings.NewReader(`{"item":"tea"}`))
	req.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {k.text}}
	if k.isForm {
		req = httptest.NewRequest(http.MethodPost, "/form", strings.NewReader("item=tea&webmcp-once="+k.text))
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	req.Header.Set(s.credential, caller)
	if cookie != "" {
		req.Header.Add("Cookie", cookie)
	}
	req.Header.Set(pick(g, "X-Request-Id", "Traceparent", "X-Forwarded-For", "X-Amzn-Trace-Id"), fmt.Sprint(g.Int()))
	return req
}

func TestAWriteRunsOnceAndOnlyItsCallerLearnsItsResult(t *testing.T) {
	for seed := range 1000 {
		g := newGenerator(seed)
		knowsCallers := g.oneIn(4)
		s, k := newShop(g, knowsCallers), newKey(g)
		fail := func(format string, args ...any) {
			t.Helper()
			t.Errorf("seed %d: with the key %+v and the credential in %s, %s", seed, k, s.credential, fmt.Sprintf(format, args...))
		}
		var attempts sync.WaitGroup
		send := func(caller, cookie string, mustSucceed bool) {
			req, replica := s.request(g, caller, k, cookie), pick(g, s.replicas...)
			attempts.Go(func() {
				w := httptest.NewRecorder()
				replica.ServeHTTP(w, req)
				if body := w.Body.String(); strings.Contains(body, "receipt") && !strings.Contains(body, "of "+caller) {
					fail("%s got another's result: %s", caller, body)
				} else if mustSucceed && w.Code != http.StatusOK {
					fail("%s got no result: %s", caller, body)
				}
			})
		}

		for range 1 + g.IntN(3) { // A proxy, or a double click, may send these at once.
			send("u=ada", "", true)
		}
		attempts.Wait()
		if k.namesWrite || knowsCallers {
			send("u=ada", pick(g, "flash=Saved", "_ga=2"), k.isSecret || knowsCallers)
		}
		if !k.isSecret || knowsCallers {
			send("u=eve", "", knowsCallers)
		}
		attempts.Wait()
		if s.orders["u=ada"] != 1 || s.orders["u=eve"] > 1 {
			fail("the write did not run once: %v", s.orders)
		}
	}
}
