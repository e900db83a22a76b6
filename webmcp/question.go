package webmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// A Question is what the person is asked before an agent's call runs.
type Question struct {
	// Text says what will happen. It may have several lines, and is never read as markup.
	Text string `json:"text"`
	// Allow is the label of the button that approves, if not the usual one.
	Allow string `json:"allow,omitempty"`
	// State is never shown. It is whatever else must not change, such as a cart's version.
	State string `json:"-"`
}

// ConfirmWith has the person approve an agent's call by a question that the server words, as in
// "Unsubscribe from Hacker News, and delete its 412 entries?".
//
// ask runs after authorisation, validation and the idempotency check, and must change
// nothing. If it returns an error, that refuses the call and no one is asked. If it returns nil,
// the call runs unasked. In is the tool's input, or a struct with some of its fields, by the names
// that the handler or the route has for them. A field that the input lacks fails at start-up.
//
// An approval holds for one tool, input, caller, endpoint, idempotency key and question. ask runs
// again when it arrives, and if the question is another by then, the person is asked again. The
// handler finds the question in [Call.Approved], and can check its State inside a transaction.
//
// A call with no approval gets [CodeNeedsApproval], unless it says that it is the person's own. The
// server keeps no state for this. An approval shows that the question was fresh, and does not prove
// that a person answered it. If another tool's handler calls this tool and returns its
// CodeNeedsApproval, the outer call fails with [CodeForbidden], since an approval would run that handler again.
func ConfirmWith[In any](ask func(ctx context.Context, in In) (*Question, error)) ToolOption {
	return func(t *tool) {
		t.Confirm, t.Asks = true, true
		t.bindAsk = func(input *shape.Shape) error {
			reader, err := schema.NewOutputWith[In](inspect.TypeRulesIn(t.inputRules)...)
			switch {
			case ask == nil:
				return errors.New("ConfirmWith: the function is nil; use Confirm for the plain dialog")
			case err == nil && reflect.TypeFor[In]() != t.inputType:
				err = checkIsPartOf(schemaimpl.Output(reader).AgentShape(), input, "")
			}
			if err != nil {
				return fmt.Errorf("ConfirmWith: %v: %w", reflect.TypeFor[In](), err)
			}
			t.ask = func(ctx context.Context, input json.RawMessage) (*Question, error) {
				in, err := reader.Decode(input)
				if err != nil {
					return nil, fmt.Errorf("reading the input for ConfirmWith: %w", err)
				}
				return ask(ctx, in)
			}
			return nil
		}
	}
}

// checkIsPartOf reports a field of part that whole lacks or has as another type. It would be zero in every question.
func checkIsPartOf(part, whole *shape.Shape, path string) error {
	part, _ = part.NonNull()
	whole, _ = whole.NonNull()
	kindOf := func(s *shape.Shape) string { return strings.Replace(s.Kind(), "integer", "number", 1) }
	switch {
	case kindOf(part) != kindOf(whole) && kindOf(part) != "" && kindOf(whole) != "":
		return fmt.Errorf("it has the type %s for input%s, which is of the type %s", part.Kind(), path, whole.Kind())
	case part.Items != nil && whole.Items != nil:
		return checkIsPartOf(part.Items, whole.Items, path+"[]")
	case whole.Fields == nil:
		return nil
	}
	isShared := func(field shape.Field) bool { return whole.Field(field.Name) != nil }
	for _, field := range part.Fields {
		// A protobuf message has fields that are not input, so it need only share some.
		isWithheld := slices.ContainsFunc(whole.Hidden, func(other shape.Field) bool { return other.Name == field.Name })
		mayBeAbsent := isWithheld || part.Role == shape.Message && slices.ContainsFunc(part.Fields, isShared)
		if isShared(field) {
			if err := checkIsPartOf(field.Shape, whole.Field(field.Name), path+"."+field.Name); err != nil {
				return err
			}
		} else if !mayBeAbsent {
			return fmt.Errorf("the tool has no input%s.%s; use the JSON name that its handler or its route has", path, field.Name)
		}
	}
	return nil
}
