package main

import (
	"context"
	"embed"
	"encoding/json"
	"os"
	"time"

	"github.com/gowebmcp/sdk/webmcp"

	"user/model"
)

//go:embed out/tools.js
var files embed.FS

const schema = "a name that the generated file must not take"

// Files a ticket, which may hold "quotes", `marks` and a line
// that wraps.
//
// It has a second paragraph.
type FileTicket struct {
	webmcp.Tool `name:"file_ticket"`
	model.Ticket

	// The tag wins over this.
	Note string        `json:"note" description:"From the tag."`
	Wait time.Duration `json:"wait"` // How long to wait.
}

var registry = func() *webmcp.Registry {
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, FileTicket) (model.Page[model.Row], error) { return model.Page[model.Row]{}, nil })
	return r
}()

func tools() *webmcp.Registry { return registry }

func main() {
	data, _ := json.MarshalIndent(registry.Manifest(), "", "  ")
	_, _ = os.Stdout.Write(append(data, '\n'))
}
