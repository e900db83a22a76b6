package manualtest

import (
	"context"

	"github.com/gowebmcp/sdk/webmcp"
)

// This file is the Go code that views.md, slow-work.md and files.md quote.

type Schedule struct {
	webmcp.Tool `name:"schedule" description:"Put a task under a milestone." scope:"board"`

	Task        string `json:"task"`
	MilestoneID int    `json:"milestoneId" choices:"scope"`
}

type AttachImage struct {
	webmcp.Tool `name:"attach_image" description:"Attach an image to the list." scope:"list"`

	Image webmcp.File `json:"image" maxBytes:"5000000" accept:"image/png,image/jpeg"`
}

type ImportRows struct {
	webmcp.Tool `name:"import_rows" description:"Import some rows."`

	Rows []string `json:"rows"`
}

func importRows(ctx context.Context, in ImportRows) (int, error) {
	for i, row := range in.Rows {
		if ctx.Err() != nil {
			return 0, webmcp.Errorf(webmcp.CodeCancelled, "Stopped after %d rows, which were kept.", i)
		}
		save(row)
		webmcp.Progress(ctx, i+1, len(in.Rows), "Importing")
	}
	return len(in.Rows), nil
}

func save(string) {}

func addJobs(r *webmcp.Registry) {
	webmcp.Handle(r, func(context.Context, Schedule) (bool, error) { return true, nil })
	webmcp.Handle(r, func(_ context.Context, in AttachImage) (webmcp.File, error) { return in.Image, nil })
	webmcp.Handle(r, importRows, webmcp.Cancellable())
}
