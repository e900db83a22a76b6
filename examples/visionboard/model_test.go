package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
)

type object = map[string]any

// standIn follows the reference for OpenAI's chat completions and embeddings. It always
// says answer, and its embeddings know that "cost" and "pricing" are alike.
func standIn(t *testing.T, answer, finishReason string) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		var body struct {
			Model          string
			Input          []string
			Messages       []struct{ Role, Content string }
			ResponseFormat struct {
				Type       string
				JSONSchema struct {
					Name   string
					Schema object
				} `json:"json_schema"`
			} `json:"response_format"`
		}
		err := json.NewDecoder(req.Body).Decode(&body)
		switch format := body.ResponseFormat; {
		case err != nil || req.Header.Get("Authorization") != "Bearer key":
			t.Errorf("a bad request: %v", err)
		case req.URL.Path == "/v1/embeddings" && body.Model == "embedder":
			var data []object
			for i, text := range slices.Backward(body.Input) {
				vector := []float64{0, 1}
				if text = strings.ToLower(text); strings.Contains(text, "cost") || strings.Contains(text, "pricing") {
					vector = []float64{1, 0}
				}
				data = append(data, object{"object": "embedding", "index": i, "embedding": vector})
			}
			_ = json.NewEncoder(w).Encode(object{"object": "list", "data": data})
		case req.URL.Path == "/v1/chat/completions" && body.Model == "writer" && len(body.Messages) == 2 &&
			format.Type == "json_schema" && format.JSONSchema.Name != "" && format.JSONSchema.Schema["type"] == "object" &&
			!strings.Contains(fmt.Sprint(format.JSONSchema.Schema), "pattern"): // llama.cpp refuses most
			_ = json.NewEncoder(w).Encode(object{"object": "chat.completion", "choices": []object{
				{"index": 0, "finish_reason": finishReason, "message": object{"role": "assistant", "content": answer, "refusal": nil}},
			}})
		default:
			t.Errorf("an unknown request to %s: %+v", req.URL, body)
		}
	}
}

func withModel(t *testing.T, timeout time.Duration, h http.HandlerFunc) *person {
	return signIn(start(t, model.Client{URL: listen(t, h) + "/v1/", Key: "key", Chat: "writer", Embedding: "embedder", Timeout: timeout}), "member")
}

func TestWithAModel(t *testing.T) {
	t.Parallel()
	for _, each := range [][4]string{
		{"get_standup_digest", "", `{"completed":["Much"],"inFlight":[],"blocked":[]}`, `"method":"model","completed":["Much"]`},
		{"get_executive_summary", "", "```json\n" + `{"headline":"Fine","risks":[],"recommendations":[]}` + "\n```", `is at risk"],"headline":"Fine"`},
		{"generate_roadmap", `{"description":"..."}`, `{"milestones":[{"title":"Think","weeks":"3"}]}`, `"method":"model","milestones":[{"id":6,"title":"Think"`},
		{"search_workspace", `{"query":"cost"}`, "", `"method":"full_text_and_embeddings","items":[{"kind":"document","id":2,"title":"Pricing notes"`},
	} {
		member := withModel(t, time.Minute, standIn(t, each[2], "stop"))
		contains(t, member.call(each[0], each[1]), each[3])
		contains(t, member.call(each[0], each[1]), "200")
	}
}

func TestAFailingModelWritesNothing(t *testing.T) {
	t.Parallel()
	say := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for want, h := range map[string]http.HandlerFunc{
		"status 500":                  say(500, "private"),
		"the API's format":            say(200, "<html>"),
		"no answer":                   say(200, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`),
		"not be reached":              func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut short":                   standIn(t, `{"milestones":[`, "length"),
		"what was asked for. Try":     standIn(t, "Sure! Here you go.", "stop"),
		"not what was asked for. Try": standIn(t, `{"milestones":[{"title":"Good","weeks":1},{"title":"Bad","weeks":-1}]}`, "stop"),
	} {
		member := withModel(t, time.Minute, h)
		contains(t, member.call("generate_roadmap", `{"description":"Plan"}`), "502", "MODEL_FAILED", want, "!private")
		contains(t, member.get("/w/launch/roadmap")+member.get("/w/launch/"), "!milestone-6", "!added a roadmap")
	}
}

func TestWhatIsComputedShowsWhenTheModelHangs(t *testing.T) {
	t.Parallel()
	member := withModel(t, 10*time.Millisecond, func(_ http.ResponseWriter, req *http.Request) {
		_, _ = io.ReadAll(req.Body)
		<-req.Context().Done()
	})
	contains(t, member.call("generate_roadmap", `{"description":"Plan"}`), "Nothing was written", "did not answer within 10ms")
	contains(t, member.get("/w/launch/reports"), "200", "Goals on track: 1 of 3", "Ask the model", "!did not answer")
	contains(t, member.get("/w/launch/reports?by=model"), "200", "Goals on track: 1 of 3", "did not answer")
	contains(t, member.call("get_standup_digest", ""), `"method":"computed"`, "did not answer", "Submit for store review")
	contains(t, member.call("search_workspace", `{"query":"offline"}`), `"method":"full_text"`, "did not answer", `"total":4`)
}

func TestEmbeddingsAreKeptBatchByBatch(t *testing.T) {
	t.Parallel()
	var requests, texts atomic.Int64
	member := withModel(t, time.Minute, func(w http.ResponseWriter, req *http.Request) {
		data, _ := io.ReadAll(req.Body)
		var body struct{ Input []string }
		_ = json.Unmarshal(data, &body)
		if len(body.Input) > 100 || requests.Add(1) == 4 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		texts.Add(int64(len(body.Input)))
		req.Body = io.NopCloser(bytes.NewReader(data))
		standIn(t, "", "")(w, req)
	})
	for i := range 130 {
		member.call("comment_on_task", fmt.Sprintf(`{"taskId":1,"text":"Remark %d"}`, i))
	}
	contains(t, member.call("search_workspace", `{"query":"remark"}`), "status 429", `"total":1`)
	contains(t, member.call("search_workspace", `{"query":"cost"}`), `"method":"full_text_and_embeddings"`, "Pricing notes", "!note\":")
	if want := int64(130 + 20 + 2); texts.Load() != want {
		t.Errorf("%d texts were embedded; want %d: each comment, sample entry and query once", texts.Load(), want)
	}
}

func TestAnAgentsPageShowsProgressWhileTheModelWorks(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	url := start(t, model.Client{Key: "key", Chat: "writer", Timeout: time.Minute, URL: listen(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		<-finish
		standIn(t, `{"milestones":[{"title":"Think","weeks":1}]}`, "stop")(w, req)
	})) + "/v1"})
	page := signedIn(t, url, "member")
	page.Navigate(url + "/w/launch/roadmap")
	call := page.Start("generate_roadmap", `{"description":"Plan"}`)
	func() {
		defer close(finish)
		shows(page, "The model is drafting the milestones")
	}()
	contains(t, string(call.Wait().Data)+textOf(page), `"title":"Think"`, "!is drafting")
}
