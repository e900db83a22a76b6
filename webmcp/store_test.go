package webmcp_test

import (
	"context"
	"encoding/json"
	"net/http"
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

// The records are those that the release fa3f77c stored for each request.
func TestRepeatOfAWriteThatWasBoundToItsSender(t *testing.T) {
	for _, test := range []struct {
		name, key, record string
		headers           []string
		status            int
	}{
		{"a UUID", "01620431cb3dd7cf9b83163b7fbff3f8", `{"call":"f39b5de0da9d83fcf3eb5df903adcad6","headers":"7aa26111e190536213e27e9cc16b0467","result":{"success":true,"data":{"total":1}},"status":200}`, []string{key, uuidKey, "Cookie", "s=1"}, 200},
		{"a UUID and an API key", "3ce2a5f732f1b2ce9ded6ef859ba39c4", `{"call":"f39b5de0da9d83fcf3eb5df903adcad6","headers":"7aa26111e190536213e27e9cc16b0467","result":{"success":true,"data":{"total":1}},"status":200}`, []string{key, uuidKey, "X-Api-Key", "a"}, 200},
		{"a credential that it passed over", "acbc166e4da6477b10d189c69a05027f", `{"call":"a750480f22cd3447911842a022593112","headers":"845a256c7315ac6c51e804981becc745","result":{"success":true,"data":{"total":1}},"status":200}`, []string{key, "k", "Content-Api-Key", "a"}, 422},
		{"other headers", "ce71d44d04fcc1333de954e65a6a9cf2", `{"call":"a750480f22cd3447911842a022593112","headers":"05b68f90b179109a1b973ae8f1271c44","result":{"success":true,"data":{"total":1}},"status":200}`, []string{key, "k", "X-Api-Key", "a", "X-Zebra", "z"}, 200},
		{"a page's key", "66545f09daae180496a057b45921d8ce", `{"call":"09daae910c188c6a9a4dec352f1d6466","result":{"success":true,"data":{"total":1}},"status":200}`, []string{key, pageKey}, 200},
		{"a form", "cf39b639c8c933d1e19137d5598ce5d8", `{"call":"3a64287d72ac1909e3b5a0d1669c3ff4","headers":"1cd169baf93c3efe38349b78bfbf531f","result":{"success":true,"data":{"total":1}},"status":200}`, []string{"Content-Type", formType, "Cookie", "s=1"}, 200},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := &mapStore{}
			store.records.Store(test.key, []byte(test.record))
			r, c := newCounter(webmcp.WithStore(store))
			handler, path, body := http.Handler(r), "/call/add", `{"n":1}`
			if test.name == "a form" {
				respond := func(w http.ResponseWriter, req *http.Request, result webmcp.Result) { result.ServeHTTP(w, req) }
				handler, path, body = r.FormHandler("add", respond), "/form", "n=1&webmcp-once=T"
			}
			equal(t, post(handler, path, body, test.headers...).Code, test.status)
			equal(t, c.runs.Load(), 0)
		})
	}
}
