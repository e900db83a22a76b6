package protobuf_test

import (
	"log"
	"net/http"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

func ExampleHandle() {
	r, gateway := webmcp.New(), http.DefaultServeMux
	err := protobuf.Handle(r, "memos.api.v1.MemoService.UpdateMemo", gateway,
		webmcp.ForInput(schema.Only("memo.name", "memo.content", "memo.pinned")),
		webmcp.ForResult(schema.Only("name", "content", "pinned")))
	if err != nil {
		log.Print(err)
	}
}
