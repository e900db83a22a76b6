package webmcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// publishUpdate gives a route's tool the schema of its update, in which a call names only what is to change.
func publishUpdate[In any](t *tool, input *schema.Input[In], options schema.Options, run func(context.Context, json.RawMessage) (json.RawMessage, error)) error {
	target := t.target
	if target.Update == nil {
		return nil
	}
	own, renames := schemaimpl.Input(input).Unmapped()
	target.CheckWhole = func(input []byte) error {
		_, err := own.Decode(input)
		return err
	}
	limits, _ := files.ReadInputLimits(target.InputShape) // they have been read before
	described := schemaimpl.Describe[json.RawMessage](target.Update.Schema(limits.DescriptionOf))
	patch, err := schema.NewInputWith[json.RawMessage](options, described, schemaimpl.ForWrite(), renames)
	if err != nil {
		return err
	}
	published := schemaimpl.Input(patch).AgentShape()
	t.publish(published)
	t.version = sync.OnceValue(func() string { return t.versionOf(published) })
	t.schemaOnly = func() (*schema.Input[json.RawMessage], error) { return patch, nil }
	decode := bind(patch, func(ctx context.Context, in schema.Decoded[json.RawMessage]) (json.RawMessage, error) {
		return run(ctx, in.JSON)
	})
	t.decode = func(data []byte) (invocation, error) {
		checked, err := decode(data)
		if err != nil {
			return checked, err
		}
		invalid := schema.Error{Faults: target.Update.Uncleared(published, data, checked.input)}
		if len(invalid.Faults) == 0 && target.Mapping.Read == nil { // otherwise that has to wait until the record has been read
			collectFaults(target.CheckWhole(checked.own), &invalid)
		}
		if len(invalid.Faults) > 0 {
			invalid.Faults = t.inAgentsNames(invalid.Faults)
			return invocation{}, &invalid
		}
		return checked, nil
	}
	return nil
}
