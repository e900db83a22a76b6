package route

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// An update is what a route is sent. Its body is nil unless that is more than the input has.
type update struct {
	input, body json.RawMessage
	etag        string
}

// merge reads the record that an input is about, and lays the input over it.
func (t *Target) merge(ctx context.Context, c Call, input json.RawMessage) (update, error) {
	mapping := t.Mapping
	response, err := t.record.Call(ctx, c, input)
	if t.isNewRecord(err) {
		return t.create(input)
	} else if err != nil {
		return update{}, err
	}
	if !mapping.IsRecord(response, t.InputShape) {
		c.Masker().Learn(response.Body, nil)
		return update{}, &Error{
			Code: CodeInternal, Message: "Nothing was changed, because the site's record could not be read. Only the site can mend that.",
			Cause: fmt.Errorf("%s did not return the fields that %s takes, but %q; if it never does, name another route in MergeFrom, or call both with NewRoute",
				mapping.Merge.Read, mapping, excerpt(c, string(response.Body))),
		}
	}
	change := input
	if mapping.HasMask { // The mask lists what the agent named, and not all that is sent back.
		if change, err = t.Prepare(input); err != nil {
			return update{}, err
		}
	}
	merged := mapping.Lay(response.Body, change, t.InputShape, t.ResultShape)
	faults := t.faultsOf(input, merged.Body)
	if len(faults) > 0 { // What was wrong with the record already is for the route to judge.
		old := t.faultsOf(input, merged.Record)
		faults = slices.DeleteFunc(faults, func(fault schema.Fault) bool { return slices.Contains(old, fault) })
	}
	if faults = append(faults, merged.Faults...); len(faults) > 0 {
		return update{}, &schema.Error{Faults: faults}
	}
	if len(merged.Unsent) > 0 {
		c.Warn("The record's secrets were not sent back with it, so the site may have cleared them: " + fmt.Sprintf("%.200s", strings.Join(merged.Unsent, ", ")) + ". Tell the person.")
	}
	whole := update{input: change, body: merged.Body}
	if etag := response.Header.Get("ETag"); strings.HasPrefix(etag, `"`) { // a weak one never satisfies If-Match
		whole.etag = etag
	}
	return whole, nil
}

// isNewRecord reports whether the read's failure shows that a PUT would make the record. A router's
// own 404 does not, unless a document vouches for the read: its path may be mistyped.
func (t *Target) isNewRecord(err error) bool {
	failure, _ := errors.AsType[*ReplyError](err)
	if failure == nil || CodeOf(err) != CodeNotFound || t.Mapping.Method != http.MethodPut {
		return false
	}
	_, mayLackRoute := failure.Response.ShowsNoRoute(t.Handler)
	return !mayLackRoute || t.Mapping.Merge.Gives != nil
}

// create returns the update for a record that is not there, and so has to be whole.
func (t *Target) create(input json.RawMessage) (update, error) {
	if t.CheckWhole == nil {
		return update{input: input}, nil
	}
	checked, err := t.CheckWhole(input)
	if err != nil {
		return update{}, errors.Join(schema.Fault{Message: "there is no such record, and a new one needs all its required fields"}, err)
	}
	return update{input: checked}, nil
}

func (t *Target) faultsOf(input, body json.RawMessage) []schema.Fault {
	if t.CheckWhole == nil {
		return nil
	}
	_, err := t.CheckWhole(t.Mapping.InputWith(input, body, t.InputShape))
	if invalid, ok := errors.AsType[*schema.Error](err); ok {
		return invalid.Faults
	}
	return nil
}
