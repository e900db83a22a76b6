package apis

import (
	"context"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/interop/apis/library"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

// This is what webmcp-gen would read in each of the places where protoc-gen-go puts a field's comment.
var _ = webmcp.UseComments(func(typeName string) schema.Comments {
	return schema.Comments{Fields: map[string]map[string]string{
		"Book":           {"Sequel": "What to read next.", "PageCount": "With the index."},
		"Book_ShelfMark": {"ShelfMark": "Where it stands."},
		"Book_builder":   {"DownloadUrl": "Where it is.\n\nFields of oneof Place: Where to get it."},
	}[strings.TrimPrefix(typeName, "github.com/gowebmcp/sdk/webmcp/internal/interop/apis/library.")]}
})

func TestCommentsReachOneofsAndRecursiveFields(t *testing.T) {
	r := webmcp.New(protobuf.WithMessages())
	webmcp.Handle(r, func(context.Context, *library.AddBookRequest) (bool, error) { return true, nil },
		webmcp.Named("add_book", "Add a book."))
	got := string(r.Manifest().Tools[0].InputSchema)
	for _, want := range []string{`"What to read next."`, `"With the index."`, `"Where it stands. At most one of`, `"Where to get it. At most one of`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %s", got, want)
		}
	}
}
