package route

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/recorder"
)

// Decode reads a successful response into out, which is a pointer. A string takes the
// body as it is, unless the response says that it is JSON.
func Decode(response *recorder.Response, out any) error {
	text, wantsText := out.(*string)
	switch {
	case response.Truncated:
		return fmt.Errorf("it is larger than %d bytes", len(response.Body))
	case wantsText && !strings.Contains(response.Header().Get("Content-Type"), "json"):
		*text = string(response.Body)
		return nil
	case len(response.Body) == 0:
		return nil
	}
	return json.Unmarshal(response.Body, out)
}
