package scan

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// Follow returns the path that a JSON Pointer stands for in this text, and the value there.
// It stops at the first step that leads nowhere.
func (t *Text) Follow(pointer jsontext.Pointer) (path finding.Path, value []byte) {
	at := t.Root()
	for token := range pointer.Tokens() {
		step, next, found := t.step(at, token)
		if !found {
			break
		}
		path, at = append(path, step), next
	}
	return path, t.Value(at)
}

func (t *Text) step(container int, token string) (_ finding.Step, at int, found bool) {
	switch t.Byte(container) {
	case '[':
		index, _ := strconv.Atoi(token) // the decoder has written it
		for i, item := range t.Items(container) {
			if i == index {
				return finding.Item(i), item, true
			}
		}
	case '{':
		for name, value := range t.Members(container) {
			if string(name) == token {
				return finding.Member(token), value, true
			}
		}
	}
	return finding.Step{}, 0, false
}
