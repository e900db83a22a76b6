package route_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// describe returns the request that a pattern makes of an input, or the first error.
func describe(t *testing.T, pattern, input string) string {
	goal, _ := shape.Parse([]byte(`{"properties":{"id":{"type":"string"},"tags":{"type":"array","items":{"type":"string"}}}}`))
	parsed, err := route.Parse(pattern, goal)
	if err != nil {
		return err.Error()
	}
	req, err := parsed.Request(t.Context(), []byte(input), nil)
	if err != nil {
		return err.Error()
	}
	body, _ := io.ReadAll(req.Body)
	return fmt.Sprintf("%s %s %s", req.Method, req.RequestURI, body)
}

func TestRequest(t *testing.T) {
	for _, test := range []struct{ name, pattern, input, want string }{
		{"other fields form the body", "PUT /g/{id}", `{"id":"a b","tags":["x"]}`, `PUT /g/a%20b {"tags":["x"]}`},
		{"or join the query", "GET /g?v=2", `{"id":"&","tags":["x","y"]}`, `GET /g?id=%26&tags=x&tags=y&v=2 `},
		{"a wildcard keeps slashes", "GET /f/{id...}", `{"id":"a/b"}`, `GET /f/a/b `},
		{"a segment has none", "GET /f/{id}", `{"id":"a/b"}`, `id: must not contain a slash`},
		{"a path cannot climb", "GET /f/{id...}", `{"id":"a/../b"}`, `id: must not be empty`},
		{"a list is no segment", "GET /f/{tags}", `{}`, `the field "tags" does not fit in a URL`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describe(t, test.pattern, test.input); !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s; want %s", got, test.want)
			}
		})
	}
}

func TestDecodeRefusesPartOfAResponse(t *testing.T) {
	response := recorder.New(4)
	_, _ = io.WriteString(response, "12345")
	var number int
	if err := route.Decode(response, &number); err == nil {
		t.Errorf("read %d from a response that was cut short; want an error", number)
	}
}
