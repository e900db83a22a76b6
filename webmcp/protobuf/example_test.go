package protobuf_test

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

func ExampleWithMessages() {
	type Extend struct {
		webmcp.Tool `name:"extend" description:"Add a minute to a duration." hints:"readonly"`

		Duration *durationpb.Duration `json:"duration"`
	}
	r := webmcp.New(protobuf.WithMessages())
	webmcp.Handle(r, func(_ context.Context, in Extend) (*durationpb.Duration, error) {
		return durationpb.New(in.Duration.AsDuration() + time.Minute), nil
	})

	result := r.Call(context.Background(), webmcp.Call{Tool: "extend", Input: []byte(`{"duration":"30s"}`)})
	fmt.Println(string(result.Data))
	// Output: "90s"
}
