package main

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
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
			format.Type == "json_schema" && format.JSONSchema.Name != "" && format.JSONSchema.Schema["type"] == "object":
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
	for _, each := range [][4]string{
		{"get_standup_digest", "", `{"completed":["Much"],"inFlight":[],"blocked":[]}`, `"method":"model","completed":["Much"]`},
		{"get_executive_summary", "", `{"headline":"Fine","risks":[],"recommendations":[]}`, `"on_track":1},"headline":"Fine"`},
		{"generate_roadmap", `{"description":"..."}`, `{"milestones":[{"title":"Think","weeks":"3"}]}`, `"method":"model","milestones":[{"id":6,"title":"Think"`},
		{"search_workspace", `{"query":"cost"}`, "", `"method":"full_text_and_embeddings","items":[{"kind":"document","id":2,"title":"Pricing notes"`},
	} {
		member := withModel(t, time.Minute, standIn(t, each[2], "stop"))
		contains(t, member.call(each[0], each[1]), each[3])
		contains(t, member.call(each[0], each[1]), "200")
	}
}

func TestAFailingModelWritesNothing(t *testing.T) {
	say := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for want, h := range map[string]http.HandlerFunc{
		"status 500":       say(500, "private"),
		"the API's format": say(200, "<html>"),
		"no answer":        say(200, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`),
		"not be reached":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"cut short":        standIn(t, `{"milestones":[`, "length"),
		"invalid JSON":     standIn(t, "Sure! Here you go.", "stop"),
		"[1].weeks":        standIn(t, `{"milestones":[{"title":"Good","weeks":1},{"title":"Bad","weeks":-1}]}`, "stop"),
	} {
		member := withModel(t, time.Minute, h)
		contains(t, member.call("generate_roadmap", `{"description":"Plan"}`), "502", "MODEL_FAILED", want, "!private")
		contains(t, member.get("/w/launch/roadmap")+member.get("/w/launch/"), "!milestone-6", "!added a roadmap")
	}

	slow := withModel(t, 10*time.Millisecond, func(_ http.ResponseWriter, req *http.Request) {
		_, _ = io.ReadAll(req.Body)
		<-req.Context().Done()
	})
	contains(t, slow.call("generate_roadmap", `{"description":"Plan"}`), "did not answer within 10ms")
	contains(t, slow.get("/w/launch/reports"), "200", "did not answer")
	contains(t, withModel(t, time.Minute, say(200, `{"data":[{"index":7,"embedding":[1]}]}`)).call("search_workspace", `{"query":"x"}`), "one embedding for each")
}
