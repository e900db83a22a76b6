package webmcp_test

import (
	"context"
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
