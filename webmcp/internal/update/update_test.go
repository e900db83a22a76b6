package update_test

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

type (
	item struct {
		ID     int               `json:"id,omitempty"`
		Name   string            `json:"name"`
		Note   string            `json:"note,omitempty"`
		Count  int64             `json:"count,omitempty,string"`
		Due    *string           `json:"due"`
		Size   size              `json:"size,omitzero"`
		TagIDs []int             `json:"tagIds,omitempty"`
		Env    map[string]string `json:"env,omitempty"`
	}
	size struct {
		Width int `json:"width,omitempty"`
	}
)

// A row is a route that decodes each body onto the record that it has, as many Go handlers do.
type row struct {
	sync.Mutex
	item
	// reply, if it is set, is what a GET answers.
	reply     string
	afterRead func()
}

func (r *row) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if r.afterRead != nil && req.Method == http.MethodGet {
		defer r.afterRead()
	}
	r.Lock()
	defer r.Unlock()
	if req.Method != http.MethodGet {
		_ = json.NewDecoder(req.Body).Decode(&r.item)
	}
	_, _ = io.WriteString(w, cmp.Or(r.reply, jsonOf(r.item)))
}

func toolsOf(store *row) *webmcp.Registry {
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.HandleRoute[item, item](r, "PUT /items", store, named, webmcp.MergeFrom("GET /items/{id}"))
	return r
}

func call(t testing.TB, r *webmcp.Registry, input string) webmcp.Result {
	return r.Call(t.Context(), webmcp.Call{Tool: "update", Input: []byte(input)})
}

func wantRefusal(t *testing.T, result webmcp.Result, text string) {
	t.Helper()
	if result.Error == nil || !strings.Contains(result.Error.Message, text) {
		t.Errorf("got %s, %v; want a refusal that says %q", result.Data, result.Error, text)
	}
}

func TestNullClearsAFieldOfARowThatTheBodyIsDecodedOnto(t *testing.T) {
	store := &row{item: item{ID: 1, Name: "a", Note: "n", Count: 2, Due: new("today"), Size: size{3}, TagIDs: []int{1}, Env: map[string]string{"k": "v"}}}
	result := call(t, toolsOf(store), `{"id":1,"note":null,"count":null,"due":null,"size":null,"tagIds":null,"env":null}`)
	if want := (item{ID: 1, Name: "a"}); result.Error != nil || !reflect.DeepEqual(store.item, want) {
		t.Errorf("the row is %+v (%v); want %+v", store.item, result.Error, want)
	}
}

func TestTheAgentIsToldOfAnEntryThatTheSiteKept(t *testing.T) {
	store := &row{item: item{ID: 1, Name: "a", Env: map[string]string{"k": "v", "l": "w"}}}
	if result := call(t, toolsOf(store), `{"id":1,"env":{"k":null}}`); !strings.Contains(result.Warning, "env.k") {
		t.Errorf("the entry is still there, and the warning is %q", result.Warning)
	}
}

func TestAListAndAMapSayWhatSendingThemDoes(t *testing.T) {
	r := toolsOf(&row{item: item{ID: 1, Name: "a", Env: map[string]string{"k": "v"}}})
	for _, want := range []string{"Replaces the list", "Merged: null removes an entry.", `"required":["id"]`} {
		if input := string(r.Manifest().Tools[0].InputSchema); !strings.Contains(input, want) {
			t.Errorf("the input lacks %s: %s", want, input)
		}
	}
	wantRefusal(t, call(t, r, `{"id":1,"env":{}}`), "env: is merged, so {} would change nothing")
	wantRefusal(t, call(t, r, `{"name":"b"}`), "id: is required")
}

func TestAFieldWhoseValueMayBeElsewhereMustBeGiven(t *testing.T) {
	for _, member := range []string{`"tags":[{"id":1}]`, `"tag_ids":[1]`, `"tagIds":[{"id":1}]`, `"links":{"tagIds":[1]}`} {
		r := toolsOf(&row{reply: `{"name":"a",` + member + `}`})
		wantRefusal(t, call(t, r, `{"id":1,"name":"b"}`), "tagIds: is required, since the site's record does not give")
		if result := call(t, r, `{"id":1,"tagIds":[2]}`); result.Error != nil {
			t.Errorf("with %s, naming the field did not help: %v", member, result.Error)
		}
	}
	if result := call(t, toolsOf(&row{reply: `{"name":"a","tags":[],"createdAt":"now"}`}), `{"id":1,"name":"b"}`); result.Error != nil {
		t.Errorf("with nothing that could be its value: %v", result.Error)
	}
}

func TestUpdatesOfOneRecordAreAllKept(t *testing.T) {
	store := &row{item: item{ID: 1, Name: "a"}, afterRead: func() { time.Sleep(time.Millisecond) }}
	registries := []*webmcp.Registry{toolsOf(store), toolsOf(store)}
	var callers sync.WaitGroup
	for i, change := range []string{`"name":"b"`, `"note":"n"`, `"due":"d"`, `"size":{"width":1}`} {
		callers.Go(func() { call(t, registries[i%2], `{"id":1,`+change+`}`) })
	}
	callers.Wait()
	if want := (item{ID: 1, Name: "b", Note: "n", Due: new("d"), Size: size{1}}); !reflect.DeepEqual(store.item, want) {
		t.Errorf("the row is %+v; want %+v", store.item, want)
	}
}

// commentTool returns a tool whose read answers reply, and the body that its strict route last accepted.
func commentTool(reply string, options ...webmcp.ToolOption) (r *webmcp.Registry, stored *comment) {
	stored = new(comment)
	route := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		decoder := json.NewDecoder(req.Body)
		if decoder.DisallowUnknownFields(); req.Method == http.MethodPut && decoder.Decode(stored) != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, reply)
	})
	r = webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.HandleRoute[comment, storedComment](r, "PUT /comments/{id}", route, append(options, named, webmcp.MergeFrom("GET /comments/{id}"))...)
	return r, stored
}

type (
	comment struct {
		ID      int    `json:"id"`
		Message string `json:"message"`
		Pinned  bool   `json:"pinned,omitempty"`
	}
	storedComment struct {
		comment
		Author struct {
			ID int `json:"id"`
		} `json:"author"`
		Digest []byte `json:"digest"`
	}
)

func TestAnEnvelopeThatSharesAFieldsNameIsNotTheRecord(t *testing.T) {
	for _, data := range []string{`{"id":1,"message":"Hello"}`, `{"comment":{"id":1,"message":"Hello"}}`} {
		r, stored := commentTool(`{"message":"Found","data":` + data + `}`)
		wantRefusal(t, call(t, r, `{"id":1,"pinned":true}`), "record could not be read")
		if *stored != (comment{}) {
			t.Errorf("the route was sent %+v; want no write", *stored)
		}
	}
}

func TestARouteThatRejectsUnknownFieldsIsNotSentThoseThatAreSafeToOmit(t *testing.T) {
	r, stored := commentTool(`{"id":1,"message":"Hello","author":{"id":2},"digest":null}`, webmcp.SafeToOmit("author", "digest"))
	result := call(t, r, `{"id":1,"pinned":true}`)
	if want := (comment{1, "Hello", true}); result.Error != nil || *stored != want {
		t.Errorf("the row is %+v (%v); want %+v", *stored, result.Error, want)
	}
	if result.Warning != "" {
		t.Errorf("a nil []byte is empty, and drew the warning %q", result.Warning)
	}
}

// The time for each key stays about the same as the map grows.
func BenchmarkMergeOfAMap(b *testing.B) {
	for _, keys := range []int{600, 6000, 60_000} {
		b.Run(strconv.Itoa(keys), func(b *testing.B) {
			env := map[string]string{}
			for i := range keys {
				env[strconv.Itoa(i)] = "v"
			}
			r, input := toolsOf(&row{item: item{ID: 1, Name: "a", Env: env}}), `{"id":1,"env":`+jsonOf(env)+`}`
			for b.Loop() {
				if result := call(b, r, input); result.Error != nil {
					b.Fatal(result.Error)
				}
			}
		})
	}
}
