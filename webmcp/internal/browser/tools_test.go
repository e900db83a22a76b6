package browser

import (
	"encoding/json"
	"testing"

	protocol "github.com/chromedp/cdproto/webmcp"
)

func TestACallNamesItsToolInOneWay(t *testing.T) {
	for id, want := range map[protocol.ToolID]string{
		"":  `{"frameId":"F","toolName":"greet","input":{}}`,
		"7": `{"frameId":"F","toolId":"7","input":{}}`,
	} {
		got, _ := json.Marshal(invocation(&protocol.Tool{ToolID: id, Name: "greet", FrameID: "F"}, []byte("{}")))
		if string(got) != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}
