package webmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
)

func ExampleMergeFrom() {
	type Profile struct {
		Name  string `json:"name"`
		Phone string `json:"phone,omitempty"`
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /me", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"name":"Al","phone":"555"}`) })
	mux.HandleFunc("PUT /me", func(w http.ResponseWriter, req *http.Request) { _, _ = io.Copy(w, req.Body) })

	r := webmcp.New()
	webmcp.HandleRoute[Profile, Profile](r, "PUT /me", mux, webmcp.Named("update_me", "Change the profile."), webmcp.MergeFrom("GET /me"))

	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "update_me", Input: []byte(`{"name":"Bo"}`)}).Data)
	// Output: {"name":"Bo","phone":"555"}
}

func ExampleNewRoute() {
	type Feed struct {
		URL string `json:"url"`
	}
	router := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "duplicate feed", http.StatusInternalServerError)
	})
	subscribe := webmcp.NewRoute[Feed, struct{}]("POST /feeds", router)

	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, in Feed) (bool, error) {
		_, err := subscribe.Call(ctx, in)
		if failed, ok := errors.AsType[*webmcp.RouteError](err); ok && failed.Status == http.StatusInternalServerError {
			return false, webmcp.Errorf(webmcp.CodeConflict, "The person has that feed already.")
		}
		return err == nil, err
	}, webmcp.Named("subscribe", "Subscribe to a feed."))

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "subscribe", Input: []byte(`{"url":"https://example.com/feed"}`)}).Error)
	// Output: CONFLICT: The person has that feed already.
}

// unwrap reads an API that answers {"ok": …, "message": …}, where the message is the data or the reason.
func unwrap(reply webmcp.Reply) ([]byte, error) {
	var envelope struct {
		OK      *bool
		Message json.RawMessage
	}
	isEnvelope := json.Unmarshal(reply.Body, &envelope) == nil && envelope.OK != nil
	switch {
	case isEnvelope && *envelope.OK:
		return envelope.Message, nil
	case isEnvelope:
		var reason string
		_ = json.Unmarshal(envelope.Message, &reason)
		return nil, webmcp.Errorf(webmcp.CodeConflict, "%s", reason)
	case reply.Status >= 300:
		return nil, nil // a proxy's or the session's answer, which the SDK can read
	}
	return nil, errors.New("there is no envelope")
}

func ExampleReadReply() {
	type Tag struct {
		Name string `json:"name"`
	}
	mux := http.NewServeMux()
	mux.Handle("GET /tags", answering(200, `{"ok":true,"message":[{"name":"go"}]}`))
	mux.Handle("POST /tags", answering(500, `{"ok":false,"message":"That tag exists."}`))

	r, envelope := webmcp.New(), webmcp.ReadReply(unwrap)
	webmcp.HandleRoute[struct{}, []Tag](r, "GET /tags", mux, webmcp.Named("list_tags", "List the tags."), envelope)
	webmcp.HandleRoute[Tag, Tag](r, "POST /tags", mux, webmcp.Named("add_tag", "Add a tag."), envelope)

	fmt.Printf("%s\n", r.Call(context.Background(), webmcp.Call{Tool: "list_tags"}).Data)
	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "add_tag", Input: []byte(`{"name":"go"}`)}).Error)
	// Output:
	// [{"name":"go"}]
	// CONFLICT: That tag exists.
}

func ExampleConfirmWith() {
	type Publish struct {
		Public bool `json:"public"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Publish) (string, error) { return "saved", nil }, webmcp.Named("save", "Save the memo."),
		webmcp.ConfirmWith(func(_ context.Context, in Publish) (*webmcp.Question, error) {
			if !in.Public {
				return nil, nil
			}
			return &webmcp.Question{Text: "Let anyone read this memo?", Allow: "Publish"}, nil
		}))

	call := webmcp.Call{Tool: "save", Input: []byte(`{"public":true}`)}
	asked := r.Call(context.Background(), call).Error
	fmt.Println(asked.Code, asked.Question.Text)

	call.Approval = asked.Approval // as the page does once the person has pressed Publish
	fmt.Printf("%s\n", r.Call(context.Background(), call).Data)
	// Output:
	// NEEDS_APPROVAL Let anyone read this memo?
	// "saved"
}

func ExampleNavigate() {
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ struct{}) (int, error) {
		return 41, webmcp.Navigate(ctx, "https://pay.example.com/orders/41")
	}, webmcp.Named("place_order", "Order what is in the cart."))

	fmt.Println(r.Call(context.Background(), webmcp.Call{Tool: "place_order"}).Location)
	// Output: https://pay.example.com/orders/41
}
