package route

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
	"github.com/gowebmcp/sdk/webmcp/internal/update"
)

// planUpdate decides where each field of the body comes from, if the route changes a record.
func (t *Target) planUpdate() (err error) {
	m, o := t.Mapping, t.Options
	d := update.Declaration{
		Route: m.String(), Input: t.InputShape, Result: t.ResultShape, Documented: m.Documented,
		SafeToOmit: o.SafeToOmit, AllSafeToOmit: o.AllSafeToOmit || m.isListAction(),
	}
	switch {
	case m.HasMask:
		d.Style = update.Mask
	case m.Read != nil:
	case m.Body != nil && strings.Contains(m.Body.MediaType, "merge-patch"):
		d.Style = update.MergePatch
	case m.Method == http.MethodPatch:
		d.Style = update.Patch
	case m.Method == http.MethodPut:
	case o.SafeToOmit != nil || o.AllSafeToOmit:
		return fmt.Errorf("SafeToOmit is for a PUT, a PATCH or a route with MergeFrom, and %s is sent as it is given; remove the option", m)
	default:
		return nil
	}
	if m.Body == nil || m.Body.isFile {
		return nil
	}
	d.Body = m.Body.Field
	for _, p := range m.Parameters {
		d.Parameters = append(d.Parameters, p.Field)
	}
	if m.Read != nil {
		d.Read, d.Record = m.Read.String(), m.Read.Record
		for _, p := range m.Read.Parameters {
			if p.In == InPath || p.In == InQuery && (p.Required || !m.placed[p.Field]) && p.Field != "" {
				d.Keys = append(d.Keys, p.Field)
			}
		}
		readPaths.Store(Template(m.Read.Path), true)
	}
	t.Update, err = update.NewPlan(d)
	t.template = Template(m.Path)
	return err
}

// readPaths has the template of each path that some update reads its record from.
var readPaths sync.Map

// lockRecord makes an update wait for any other of the same record. One that reads nothing has to
// wait only if it could come between another's read and its write.
func (t *Target) lockRecord(ctx context.Context, input json.RawMessage) (context.Context, func(), error) {
	mapping := t.Mapping
	if mapping.Read != nil {
		mapping = mapping.Read.Mapping
	} else if _, isRead := readPaths.Load(t.template); !isRead {
		return ctx, func() {}, nil
	}
	d := &draft{Mapping: mapping, fields: rawjson.Sorted(input)}
	address := d.fillPath()
	for _, p := range mapping.Parameters {
		if p.In == InQuery && t.Mapping.Read != nil && !strings.Contains(mapping.Path, "{") { // the query says which record it is
			address += "&" + p.Name + "=" + rawjson.Text(lookUp(d.fields, p.Field))
		}
	}
	held, unlock, err := update.Lock(ctx, address)
	if err != nil {
		return ctx, nil, errorf(CodeUnavailable, "Nothing was changed, because another change to the same record took too long. Try again.")
	}
	return held, unlock, nil
}

// A change is what a route is sent. Its body is nil unless that is more than the input has.
type change struct {
	input json.RawMessage
	update.Merged
	etag string
}

// merge reads the record that an input is about, and merges the input into it.
func (t *Target) merge(ctx context.Context, c Call, input json.RawMessage) (change, error) {
	mapping := t.Mapping
	response, err := t.record.Call(ctx, c, input)
	if err != nil {
		return change{}, err
	}
	const unreadable = "Nothing was changed, because the site's record could not be read. Only the site can fix that."
	if !mapping.isRecord(response, t.InputShape) {
		c.Masker().Learn(response.Body, nil)
		return change{}, &Error{
			Code: CodeInternal, Message: unreadable,
			Cause: fmt.Errorf("%s did not return the fields that %s takes, but %q; if the record is inside an envelope, add ReadReply, and otherwise name another route in MergeFrom",
				mapping.Read, mapping, excerpt(c, string(response.Body))),
		}
	}
	whole := change{input: input}
	if mapping.HasMask { // The mask lists what the agent named, and not all that is sent back.
		if whole.input, err = t.Prepare(input); err != nil {
			return change{}, err
		}
	}
	record, patch := response.Body, mapping.bodyIn(rawjson.Sorted(whole.input))
	if mapping.Body.Respell != nil {
		record = mapping.Body.Respell(record, patch)
	}
	whole.Merged = t.Update.Merge(record, patch)
	switch {
	case !whole.AgentCanMend:
		return change{}, &Error{Code: CodeInternal, Message: unreadable, Cause: whole.Mistake}
	case whole.Mistake != nil:
		c.Advise(whole.Mistake.Error())
	case whole.Faults == nil:
		whole.Faults = t.newFaults(input, whole.Body, record)
	}
	if len(whole.Faults) > 0 {
		return change{}, &schema.Error{Faults: whole.Faults}
	}
	if etag := response.Header.Get("ETag"); strings.HasPrefix(etag, `"`) { // a weak one never satisfies If-Match
		whole.etag = etag
	}
	return whole, nil
}

// newFaults holds a merged body to the rules for a whole record. What was wrong with the record already is for the route to validate.
func (t *Target) newFaults(input, body, record json.RawMessage) []schema.Fault {
	faults := t.faultsOf(input, body)
	if len(faults) == 0 {
		return nil
	}
	old := t.faultsOf(input, t.Update.Merge(record, nil).Body)
	return slices.DeleteFunc(faults, func(fault schema.Fault) bool { return slices.Contains(old, fault) })
}

func (t *Target) faultsOf(input, body json.RawMessage) []schema.Fault {
	if t.CheckWhole == nil {
		return nil
	}
	if invalid, ok := errors.AsType[*schema.Error](t.CheckWhole(t.Mapping.inputWith(input, body, t.InputShape))); ok {
		return invalid.Faults
	}
	return nil
}

// inputWith returns the input that would have given a body, less the members that its shape has no field for.
func (m *Mapping) inputWith(input, body json.RawMessage, s *shape.Shape) json.RawMessage {
	known := update.Shown(body, m.Body.shapeIn(s))
	if m.Body.Field != "" {
		return rawjson.Parse(input).With(m.Body.Field, known).JSON()
	}
	fields := m.otherFields(rawjson.Parse(known))
	for _, field := range rawjson.Parse(input) {
		if m.placed[field.Name] {
			fields = append(fields, field)
		}
	}
	return fields.JSON()
}

// warnOfIgnored tells the agent of the changes that a successful reply shows were not made.
func (t *Target) warnOfIgnored(c Call, input json.RawMessage, sent change, reply json.RawMessage) {
	fields := sent.Kept(reply)
	if t.Ignored != nil {
		fields = append(fields, t.Ignored(input, reply)...)
	}
	if len(fields) > 0 {
		c.Warn(fmt.Sprintf("The site's reply shows other values than were sent for these fields, so it may have ignored them: %.300s.", strings.Join(fields, ", ")))
	}
}
