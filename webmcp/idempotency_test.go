package webmcp_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

const key = "Idempotency-Key"

func TestRepeatReturnsTheFirstResult(t *testing.T) {
	r, c := newCounter()
	declare[Comment](r)
	first := post(r, "/call/add", `{"n":1,"note":"<é>"}`, key, "k")
	again := post(r, "/call/add", `{ "note": "<\u00e9>", "n": "1" }`, key, "k")
	equal(t, again.Body.String(), first.Body.String())
	equal(t, first.Header().Get("Idempotent-Replayed")+"|"+again.Header().Get("Idempotent-Replayed"), "|true")
	post(r, "/call/add", `{"n":2}`, key, "k").want(t, 422, "IDEMPOTENCY_KEY_REUSED")
	post(r, "/call/task.comment", `{"text":"x","taskId":1}`, key, "k").want(t, 422, "IDEMPOTENCY_KEY_REUSED")
	post(r, "/call/add", `{"n":2}`, key, string(make([]byte, 256))).want(t, 400, "BAD_REQUEST", "255")
	equal(t, c.runs.Load(), 1)
}

func TestFailureIsReplayedAndRefusalIsNot(t *testing.T) {
	runs, allowed := 0, false
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Add) (int, error) {
		runs++
		return 0, &webmcp.Error{Code: "PAY", Status: 402}
	}, webmcp.Authorize(func(context.Context) error {
		if !allowed {
			return webmcp.Errorf(webmcp.CodeForbidden, "No.")
		}
		return nil
	}))
	post(r, "/call/add", `{"n":1}`, key, "k").want(t, 403, "FORBIDDEN")
	allowed = true
	post(r, "/call/add", `{"n":999}`, key, "k").want(t, 400, "INVALID_INPUT")
	post(r, "/call/add", `{"n":1}`, key, "k").want(t, 402, "PAY")
	post(r, "/call/add", `{"n":1}`, key, "k").want(t, 402, "PAY")
	allowed = false
	post(r, "/call/add", `{"n":1}`, key, "k").want(t, 403, "FORBIDDEN")
	post(r, "/outcome/add", `{"n":1}`, key, "k").want(t, 502, "OUTCOME_UNKNOWN")
	equal(t, runs, 1)
}

func TestRecordsBelongToTheirCaller(t *testing.T) {
	r, _ := newCounter(byHeader)
	call := func(h http.Handler, path string, headers ...string) reply {
		return post(h, path, `{"n":1}`, append(headers, key, "k")...)
	}
	call(r, "/a/call/add", "User", "ada").want(t, 200, "", `"total":1`)
	call(r, "/a/call/add", "User", "ada", "Cookie", "renewed=1").want(t, 200, "", `"total":1`)
	call(r, "/b/call/add", "User", "ada").want(t, 422, "IDEMPOTENCY_KEY_REUSED")
	call(r, "/a/call/add", "User", "bob").want(t, 200, "", `"total":2`)
	call(r, "/a/call/add", "User", "ada", "Tenant", "other").want(t, 200, "", `"total":3`)

	r, _ = newCounter()
	call(r, "/a/call/add", "Cookie", "s=ada").want(t, 200, "", `"total":1`)
	call(r, "/a/call/add", "Cookie", "s=bob").want(t, 200, "", `"total":2`)
	call(r, "/a/call/add", "Authorization", "Bearer x").want(t, 200, "", `"total":3`)
	call(http.StripPrefix("/b", r), "/b/a/call/add", "Cookie", "s=ada").want(t, 200, "", `"total":4`)
	call(r, "/a/call/add", "Cookie", "s=ada").want(t, 200, "", `"total":1`)
}

func TestOutcomeNeverRuns(t *testing.T) {
	r, c := newCounter()
	post(r, "/outcome/add", `{"n":1}`, key, "k").want(t, 502, "OUTCOME_UNKNOWN", "Check")
	post(r, "/outcome/add", `{"n":1}`).want(t, 502, "OUTCOME_UNKNOWN")
	post(r, "/outcome/add", `{"n":999}`, key, "k").want(t, 400, "INVALID_INPUT")
	post(r, "/outcome/add", `{"n":999}`, key, "k", "Webmcp-Version", "old").want(t, 502, "OUTCOME_UNKNOWN")
	equal(t, c.runs.Load(), 0)
	post(r, "/call/add", `{"n":1}`, key, "k")
	post(r, "/outcome/add", `{"n":1}`, key, "k").want(t, 200, "", `"total":1`)
}

// A mapStore stands for one that replicas share.
type mapStore struct {
	records   sync.Map
	claimErr  error
	forgetful bool
}

func (m *mapStore) Claim(_ context.Context, key string, record []byte) ([]byte, error) {
	if existing, taken := m.records.LoadOrStore(key, record); taken {
		return existing.([]byte), m.claimErr
	}
	return nil, m.claimErr
}

func (m *mapStore) Load(_ context.Context, key string) ([]byte, error) {
	value, _ := m.records.Load(key)
	record, _ := value.([]byte)
	return record, nil
}

func (m *mapStore) Save(_ context.Context, key string, record []byte) error {
	if m.forgetful {
		return errors.New("down")
	}
	m.records.Store(key, record)
	return nil
}

func TestConcurrentRepeatsWaitForASlowWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, store := &counter{}, &mapStore{}
		var clients sync.WaitGroup
		for range 3 {
			replica := webmcp.New(webmcp.WithStore(store))
			webmcp.Handle(replica, func(ctx context.Context, in Add) (Total, error) {
				time.Sleep(time.Minute)
				return c.add(ctx, in)
			})
			for range 10 {
				clients.Go(func() { post(replica, "/call/add", `{"n":1}`, key, "k").want(t, 200, "", `"total":1`) })
			}
		}
		clients.Wait()
		equal(t, c.runs.Load(), 1)
	})
}

func TestStoreFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &mapStore{claimErr: errors.New("down")}
		r, c := newCounter(quiet, webmcp.WithStore(store))
		post(r, "/call/add", `{"n":1}`, key, "a").want(t, 503, "UNAVAILABLE", "was not run")
		equal(t, c.runs.Load(), 0)

		synctest.Wait() // for the note that the claim was abandoned
		store.claimErr, store.forgetful = nil, true
		post(r, "/call/add", `{"n":1}`, key, "b").want(t, 200, "")
		post(r, "/call/add", `{"n":1}`, key, "b").want(t, 502, "OUTCOME_UNKNOWN")
		equal(t, c.runs.Load(), 1)
	})
}

// Replicas of two releases share a store, so this record must stay readable under this key.
func TestRecordFormat(t *testing.T) {
	store := &mapStore{}
	r, _ := newCounter(byHeader, webmcp.WithStore(store))
	post(r, "/webmcp/call/add", `{"n":1}`, key, "k", "User", "ada")
	for name, record := range store.records.Range {
		equal(t, name.(string)+" "+string(record.([]byte)), firstReleaseKey+" "+firstReleaseResult)
	}
}
