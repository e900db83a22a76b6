package webmcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// takeUpdates fits a tool to a route that changes a record, so that a call changes only what it names.
func takeUpdates[In any](t *tool, target *routeTarget, input *schema.Input[In], options schema.Options, run func(context.Context, json.RawMessage) (json.RawMessage, error)) error {
	mapping := target.Mapping
	if err := target.checkHiddenFields(t); err != nil {
		return err
	}
	if mapping.MayResetFields(target.input) { // an agent that is asked to rename something sends only the name
		t.Description = strings.TrimRight(t.Description, ". ") + ". " + inspect.MayReset + ", so send the present value of each that is to stay."
	} else if unread := mapping.Unread(target.input); len(unread) > 0 {
		for i, path := range unread {
			unread[i] = t.inAgentsNames([]schema.Fault{{Path: path}})[0].Path
		}
		t.Description = strings.TrimRight(t.Description, ". ") + ". " + inspect.MayReset + " if it is one of these: " + strings.Join(unread, ", ") + "."
	}
	if !mapping.IsPatch() {
		return nil
	}
	own, renames := input.Unmapped()
	target.checkWhole = bind(own, nil)
	patch, err := target.publishAsPatch(t, options, renames)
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
		invalid := schema.Error{Faults: mapping.Uncleared(published, target.input, data, checked.input)}
		if len(invalid.Faults) == 0 && target.record == nil { // otherwise that has to wait until the record has been read
			_, err = target.checkWhole(checked.own)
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
func (target *routeTarget) checkHiddenFields(t *tool) error {
	var named, unnamed []string
	for object, s := range target.input.Walk() {
		for _, field := range s.Withheld {
			switch path := rulePath(object, field.Name); {
			case field.HiddenBy == "readOnly" || !target.Mapping.Resets(target.input, object, path, field):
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
func (target *routeTarget) publishAsPatch(t *tool, options schema.Options, renames schema.Rule) (*schema.Input[json.RawMessage], error) {
	limits, _ := files.ReadInputLimits(target.input) // they have been read before
	whole := limits.Describe(target.input)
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

// An update is what a route is sent. Its body is nil unless that is more than the input has.
type update struct {
	input, body json.RawMessage
	etag        string
}

// merge reads the record that an input is about, and lays the input over it.
func (target *routeTarget) merge(ctx context.Context, c *activeCall, input json.RawMessage) (update, error) {
	mapping := target.Mapping
	response, err := target.record.call(ctx, c, input)
	if target.isNewRecord(err) {
		return target.create(input)
	} else if err != nil {
		return update{}, err
	}
	if !mapping.IsRecord(response, target.input) {
		c.masker.Learn(response.Body, nil)
		return update{}, &Error{
			Code: CodeInternal, Message: "Nothing was changed, because the site's record could not be read. Only the site can mend that.",
			Cause: fmt.Errorf("%s did not return the fields that %s takes, but %q; if it never does, name another route in MergeFrom, or call both with NewRoute",
				mapping.Merge.Read, mapping, c.excerpt(string(response.Body))),
		}
	}
	change := input
	if mapping.HasMask { // The mask lists what the agent named, and not all that is sent back.
		if change, err = target.Prepare(input); err != nil {
			return update{}, err
		}
	}
	merged := mapping.Lay(response.Body, change, target.input, target.result)
	faults := target.faultsOf(input, merged.Body)
	if len(faults) > 0 { // What was wrong with the record already is for the route to judge.
		old := target.faultsOf(input, merged.Record)
		faults = slices.DeleteFunc(faults, func(fault schema.Fault) bool { return slices.Contains(old, fault) })
	}
	if faults = append(faults, merged.Faults...); len(faults) > 0 {
		return update{}, &schema.Error{Faults: faults}
	}
	if len(merged.Unsent) > 0 {
		c.warn("The record's secrets were not sent back with it, so the site may have cleared them: " + cut(strings.Join(merged.Unsent, ", "), 200) + ". Tell the person.")
	}
	whole := update{input: change, body: merged.Body}
	if etag := response.Header.Get("ETag"); strings.HasPrefix(etag, `"`) { // a weak one never satisfies If-Match
		whole.etag = etag
	}
	return whole, nil
}

// isNewRecord reports whether the read's failure shows that a PUT would make the record. A router's
// own 404 does not, unless a document vouches for the read: its path may be mistyped.
func (target *routeTarget) isNewRecord(err error) bool {
	refusal, _ := errors.AsType[*Error](err)
	failure, _ := errors.AsType[*routeFailure](err)
	if refusal == nil || refusal.Code != CodeNotFound || target.Mapping.Method != http.MethodPut {
		return false
	}
	_, mayLackRoute := failure.answer.ShowsNoRoute(target.handler)
	return !mayLackRoute || target.Mapping.Merge.Gives != nil
}

// create returns the update for a record that is not there, and so has to be whole.
func (target *routeTarget) create(input json.RawMessage) (update, error) {
	if target.checkWhole == nil {
		return update{input: input}, nil
	}
	checked, err := target.checkWhole(input)
	if err != nil {
		return update{}, errors.Join(schema.Fault{Message: "there is no such record, and a new one needs all its required fields"}, err)
	}
	return update{input: checked.input}, nil
}

func (target *routeTarget) faultsOf(input, body json.RawMessage) []schema.Fault {
	var invalid schema.Error
	if target.checkWhole != nil {
		_, err := target.checkWhole(target.Mapping.InputWith(input, body, target.input))
		collectFaults(err, &invalid)
	}
	return invalid.Faults
}
