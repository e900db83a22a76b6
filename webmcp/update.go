package webmcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// takeUpdates fits a tool to a route that changes a record, so that a call changes only what it names.
func takeUpdates[In any](t *tool, target *route.Target, input *schema.Input[In], options schema.Options, run func(context.Context, json.RawMessage) (json.RawMessage, error)) error {
	mapping := target.Mapping
	if err := checkHiddenFields(t, target); err != nil {
		return err
	}
	if mapping.MayResetFields(target.InputShape) { // an agent that is asked to rename something sends only the name
		t.Description = strings.TrimRight(t.Description, ". ") + ". " + inspect.MayReset + ", so send the present value of each that is to stay."
	} else if unread := mapping.Unread(target.InputShape); len(unread) > 0 {
		for i, path := range unread {
			unread[i] = t.inAgentsNames([]schema.Fault{{Path: path}})[0].Path
		}
		t.Description = strings.TrimRight(t.Description, ". ") + ". " + inspect.MayReset + " if it is one of these: " + strings.Join(unread, ", ") + "."
	}
	if !mapping.IsPatch() {
		return nil
	}
	own, renames := input.Unmapped()
	target.CheckWhole = func(input []byte) (json.RawMessage, error) {
		checked, err := own.Decode(input)
		return checked.Sent, err
	}
	patch, err := publishAsPatch(t, target, options, renames)
	if err != nil {
		return err
	}
	decode, published := t.decode, t.input
	if patch != nil {
		published = patch.Shape()
		decode = bind(patch, func(ctx context.Context, in schema.Decoded[json.RawMessage]) (json.RawMessage, error) {
			return run(ctx, in.JSON)
		})
	}
	t.decode = func(data []byte) (invocation, error) {
		checked, err := decode(data)
		if err != nil {
			return checked, err
		}
		invalid := schema.Error{Faults: mapping.Uncleared(published, target.InputShape, data, checked.input)}
		if len(invalid.Faults) == 0 && mapping.Merge == nil { // otherwise that has to wait until the record has been read
			_, err = target.CheckWhole(checked.own)
			collectFaults(err, &invalid)
		}
		if len(invalid.Faults) > 0 {
			invalid.Faults = t.inAgentsNames(invalid.Faults)
			return invocation{}, &invalid
		}
		return checked, nil
	}
	return nil
}

// checkHiddenFields fails if an update would reset a field that the agent can neither see nor send.
// One that Omit names may be a field which the route ignores, so that is only warned of.
func checkHiddenFields(t *tool, target *route.Target) error {
	var named, unnamed []string
	for object, s := range target.InputShape.Walk() {
		for _, field := range s.Withheld {
			switch path := fieldpath.Of(object, field.Name); {
			case field.HiddenBy == "readOnly" || !target.Mapping.Resets(target.InputShape, object, path, field):
			case field.HiddenBy == "Only":
				unnamed = append(unnamed, path)
			default:
				named = append(named, path)
			}
		}
	}
	const mistake = "a rule leaves out %q, which an update would then reset; read the record first with MergeFrom, " +
		"or offer those fields. If the route keeps them, declare its input as a struct without them"
	if len(unnamed) > 0 {
		return fmt.Errorf(mistake, unnamed)
	}
	if len(named) > 0 {
		t.warn(mistake, named)
	}
	return nil
}

// publishAsPatch changes the tool's schemas to those of a patch, and returns the input that reads
// one. It returns nil if they are those of a patch already.
func publishAsPatch(t *tool, target *route.Target, options schema.Options, renames schema.Rule) (*schema.Input[json.RawMessage], error) {
	limits, _ := files.ReadInputLimits(target.InputShape) // they have been read before
	whole := limits.Describe(target.InputShape)
	patched := target.Mapping.PatchSchema(whole)
	if bytes.Equal(whole.Document(), patched.Document()) {
		return nil, nil
	}
	patch, err := schema.NewInputWith[json.RawMessage](options, schemaimpl.Describe[json.RawMessage](patched), schemaimpl.ForWrite(), renames)
	if err != nil {
		return nil, err
	}
	t.publish(patch.Shape())
	t.version = sync.OnceValue(func() string { return t.versionOf(patch.Shape()) })
	t.schemaOnly = func() (*schema.Input[json.RawMessage], error) { return patch, nil }
	return patch, nil
}
