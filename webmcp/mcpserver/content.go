package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// takeImages returns the images in a result as content that a model can look at, and the result
// with a summary in the place of each, so that their base64 does not fill the model's context. Clients
// fail on an image of a type that models cannot look at, so that stays in the result.
func takeImages(data *shape.Shape, result webmcp.Result) (webmcp.Result, []mcp.Content) {
	var images []mcp.Content
	result.Data = files.Replace(data, result.Data, func(found files.Found) json.RawMessage {
		f, err := files.Decode(found.JSON)
		mediaType := files.BareType(f.MediaType)
		if err != nil || len(f.Data) == 0 || !slices.Contains(files.ImageTypes, mediaType) {
			return found.JSON
		}
		images = append(images, &mcp.ImageContent{Data: f.Data, MIMEType: mediaType})
		return files.Summary(found)
	})
	return result, images
}
