// Package bridge lets the packages beside webmcp reach what it does not export. Package webmcp
// sets these functions as it is initialised, and each registry is a *webmcp.Registry.
package bridge

import "github.com/gowebmcp/sdk/schema"

var (
	// RoomForFiles returns the most that any tool's files add to the limit on its input.
	RoomForFiles func(registry any) int
	// Rules returns the rules for a tool's input and for its result. They are nil if there is no such tool.
	Rules func(registry any, tool string) (input, result []schema.Rule)
)
