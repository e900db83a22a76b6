package webmcp_test

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

// A stallingStore takes a minute to save while it is stalled, and ignores its context.
type stallingStore struct {
	mapStore
	stalled atomic.Bool
}

func (s *stallingStore) Save(ctx context.Context, key string, record []byte) error {
	if s.stalled.Load() {
		time.Sleep(time.Minute)
	}
	return s.mapStore.Save(ctx, key, record)
}

func TestStalledStoreDelaysAReplyOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &stallingStore{}
		store.stalled.Store(true)
		s := newSite(entryPoints[0], []webmcp.Option{webmcp.WithStore(store)}, nil)
		s.takes(1200 * time.Millisecond)
		start := time.Now()
		s.expect(t, s.call(keyed), 1, firstResult)
		// It waits three seconds for the heartbeat, and one for each copy of the result.
		equal(t, time.Since(start), 6*time.Second)

		store.stalled.Store(false)
		time.Sleep(2 * time.Minute) // every stalled request arrives
		s.expect(t, s.call(keyed), 1, firstResult)
	})
}

// These are what the first release stores when ada calls add with {"n":1} and the key k.
const (
	firstReleaseKey     = "36ff965c7f5f9c14cde9e13f102990c9"
	firstReleaseCall    = "df289d031500e51586383e77b5e344a6"
	firstReleasePending = `{"call":"` + firstReleaseCall + `","owner":"ZQ3ZJ7XK2M4N6P2R3T4V5W3Y5B","beat":1}` + "\n"
	firstReleaseResult  = `{"call":"` + firstReleaseCall + `","result":{"success":true,"data":{"total":1}},"status":200}` + "\n"
)

func TestRepeatOfAWriteThatTheFirstReleaseRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &mapStore{}
		store.records.Store(firstReleaseKey, []byte(firstReleasePending))
		time.AfterFunc(time.Second, func() { store.records.Store(firstReleaseKey, []byte(firstReleaseResult)) })
		r, c := newCounter(byHeader, webmcp.WithStore(store))
		post(r, "/webmcp/call/add", `{"n":"1"}`, key, "k", "User", "ada").want(t, 200, "", `"total":1`)
		post(r, "/webmcp/call/add", `{"n":2}`, key, "k", "User", "ada").want(t, 422, "IDEMPOTENCY_KEY_REUSED")
		equal(t, c.runs.Load(), 0)
	})
}

func TestFirstReleaseCanFollowAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &mapStore{}
		// read decodes the record as the first release does.
		read := func() (record struct {
			Call, Owner  string
			Beat, Status int
			Result       *webmcp.Result
		}) {
			data, _ := store.Load(t.Context(), firstReleaseKey)
			equal(t, json.Unmarshal(data, &record), nil)
			equal(t, record.Call, firstReleaseCall)
			return record
		}
		r := webmcp.New(byHeader, webmcp.WithStore(store))
		webmcp.Handle(r, func(context.Context, Add) (int, error) {
			time.Sleep(2500 * time.Millisecond)
			if pending := read(); pending.Beat != 2 || pending.Owner == "" || pending.Result != nil {
				t.Errorf("got %+v; want an owner, a beat for each second, and no result", pending)
			}
			return 7, nil
		})
		post(r, "/webmcp/call/add", `{"n":"1"}`, key, "k", "User", "ada").want(t, 200, "")
		equal(t, string(read().Result.Data), "7")
	})
}
