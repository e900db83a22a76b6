package webmcp

import (
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/bridge"
)

func init() {
	bridge.RoomForFiles = func(registry any) (room int) {
		for _, t := range registry.(*Registry).all() {
			room = max(room, t.inputFiles.Room())
		}
		return room
	}
	bridge.Rules = func(registry any, name string) (input, result []schema.Rule) {
		t := registry.(*Registry).lookup(name)
		if t == nil {
			return nil, nil
		}
		return t.inputRules, t.resultRules
	}
}
