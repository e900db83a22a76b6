package update_test

import "github.com/gowebmcp/sdk/webmcp"

var safeToOmit = webmcp.SafeToOmit
