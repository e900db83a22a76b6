// Package browser drives Chromium as an agent outside the page does, through the
// DevTools protocol's WebMCP domain. The test kit and the webmcp command share it.
package browser
