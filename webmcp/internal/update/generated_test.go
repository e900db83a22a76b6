package update_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

var seeds = flag.Uint64("seeds", 250, "how many apps to generate for each source")

// Either a call is refused and nothing changes, or exactly the named fields change. An app whose read and
// write have one type is never refused.
func TestGeneratedApps(t *testing.T) {
	for _, source := range sources {
		t.Run(source.name, func(t *testing.T) {
			t.Parallel()
			counts := map[string]int{}
			for seed := range *seeds {
				newTrial(source, dice{rand.New(rand.NewPCG(seed, 3))}).run(t, seed, counts)
			}
			t.Log(counts)
			for _, outcome := range []string{"changed", "ordinary", "refused at start-up"} {
				if counts[outcome] < int(*seeds)/10 {
					t.Errorf("only %d cases were %s, so the generator proves little", counts[outcome], outcome)
				}
			}
		})
	}
}

// A trial is one app, offered in one way.
type trial struct {
	dice
	source
	*app
	options []webmcp.ToolOption
	merges  bool
	// oddities are the ways in which it is no ordinary app.
	oddities []string
}

func newTrial(from source, d dice) *trial {
	kinds := slices.Clone(from.kinds)
	if !d.chance(3) {
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "secret" || kind == "file" })
	}
	takes := d.newObject(0, kinds)
	tr := &trial{dice: d, source: from, app: &app{takes: takes, gives: takes, write: pick(d, "replace", "bind"), disguise: func(object) {}}}
	if from.name == "protobuf" && d.chance(2) {
		tr.write = "mask"
	}
	isDocumented := from.name == "OpenAPI"
	tr.merges = isDocumented || !d.chance(4)
	if tr.merges && (!isDocumented || d.chance(2)) {
		tr.options = append(tr.options, webmcp.MergeFrom("GET /record"))
	} else if !tr.merges {
		tr.oddities = append(tr.oddities, "no read")
	}
	prefix := strings.TrimPrefix(from.body+".", ".")
	var kept []string
	takes.walk(prefix, func(path string, field *part) {
		// Without a read, what the server gives an item is made anew when its list is replaced.
		field.readOnly = field.readOnly && tr.merges
		switch isTop := takes.field(strings.TrimPrefix(path, prefix)) == field; {
		case field.kind == "secret" || field.kind == "file":
			tr.oddities = append(tr.oddities, field.kind)
			if isTop && tr.write == "bind" && d.chance(2) {
				kept = append(kept, path)
			}
		case !field.readOnly && field.of == nil && field.fields == nil && field != takes.fields[0] && d.chance(12):
			field.hidden, tr.oddities = true, append(tr.oddities, "hidden")
			tr.options = append(tr.options, webmcp.ForInput(schema.Omit(path)))
		}
	})
	if kept != nil {
		tr.options = append(tr.options, safeToOmit(kept...))
	}
	tr.record = d.newValue(takes, false).(object)
	// With no document, nothing shows that an optional field which the read lacks has a value.
	if how, field := pick(d, slices.Sorted(maps.Keys(disguises))...), pick(d, takes.fields...); d.chance(3) && from.name != "protobuf" &&
		!field.readOnly && (how != "omitted" || isDocumented || !field.optional) {
		tr.disguiseField(how, field)
		// The tool then says that the field is replaced, and what the server gives its parts is made anew.
		field.replaced = isDocumented && !field.optional
		field.walk("", func(_ string, inner *part) { inner.readOnly = inner.readOnly && !field.replaced })
		tr.oddities = append(tr.oddities, how)
	}
	if tr.merges && d.chance(3) {
		tr.addUndeclaredMembers()
	}
	return tr
}

func (tr *trial) addUndeclaredMembers() {
	tr.record["extra"], tr.oddities = "kept", append(tr.oddities, "undeclared")
	for _, field := range tr.takes.fields {
		if items, _ := tr.record[field.name].([]any); len(items) > 0 && field.of.kind == "object" && tr.gives.field(field.name) == field {
			items[0].(object)["extra"] = "kept"
		}
	}
}

func (tr *trial) start() (r *webmcp.Registry, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	r = webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	return r, tr.declare(r, tr.app, tr.options)
}

func (tr *trial) run(t *testing.T, seed uint64, counts map[string]int) {
	slices.Sort(tr.oddities)
	about := fmt.Sprintf("seed %d, %s, %v", seed, tr.write, slices.Compact(tr.oddities))
	r, err := tr.start()
	if err != nil {
		counts["refused at start-up"]++
		if tr.oddities == nil || !strings.Contains(err.Error(), "webmcp.SafeToOmit(") {
			t.Errorf("%s: needlessly refused at start-up, or with no remedy: %v", about, err)
		}
		return
	}
	before := jsonOf(tr.record)
	for range 6 {
		tr.record, tr.writes = nil, 0
		_ = json.Unmarshal([]byte(before), &tr.record)
		sent, want := tr.change(tr.takes, tr.record, tr.merges)
		input := jsonOf(tr.complete(sent.(object), want.(object), r.Manifest().Tools[0].InputSchema))
		namesNothing := !strings.ContainsAny(strings.ReplaceAll(input, `":{`, ""), ":")
		result := r.Call(t.Context(), webmcp.Call{Tool: "update", Input: []byte(input)})
		outcome := "changed"
		// A reply that has no field left, since the call cleared the last one, shows no outcome.
		if result.Error != nil && (result.Error.Code != webmcp.CodeOutcomeUnknown || tr.writes == 0) {
			outcome, want = "refused", nil
			_ = json.Unmarshal([]byte(before), &want)
		}
		counts[outcome]++
		if got, want := jsonOf(withoutEmpty(tr.record)), jsonOf(withoutEmpty(want)); got != want {
			t.Errorf("%s: %s was %s (%v)\nfrom %s\nto   %s\nwant %s", about, input, outcome, result.Error, before, got, want)
			return
		}
		if tr.oddities == nil && !namesNothing {
			if counts["ordinary"]++; outcome == "refused" {
				t.Errorf("%s: %s was needlessly refused: %v\nrecord %s", about, input, result.Error, before)
				return
			}
		}
	}
}

// complete adds to a change what the tool requires, as an agent that knows the record would.
func (tr *trial) complete(sent, want object, published json.RawMessage) object {
	var s object
	_ = json.Unmarshal(published, &s)
	if tr.name == "NewRoute" && !tr.merges { // its caller fills in a whole value
		s = tr.takes.schema()
		_ = json.Unmarshal([]byte(jsonOf(s)), &s)
	}
	if tr.body != "" {
		return object{tr.body: addRequired(tr.takes, sent, want, property(s, tr.body))}
	}
	return addRequired(tr.takes, sent, want, s)
}

func addRequired(p *part, sent, want, s object) object {
	required, _ := s["required"].([]any)
	for _, field := range p.fields {
		inner, isObject := sent[field.name].(object)
		if _, isSent := sent[field.name]; !isSent && slices.Contains(required, any(field.name)) && !field.hidden {
			sent[field.name] = seen(field, want[field.name], true)
		} else if isObject && field.kind == "object" {
			addRequired(field, inner, want[field.name].(object), property(s, field.name))
		}
	}
	return sent
}

// property returns the schema of a field, without any choice of null.
func property(s object, name string) object {
	properties, _ := s["properties"].(object)
	field, _ := properties[name].(object)
	if choices, _ := field["anyOf"].([]any); len(choices) > 0 {
		return choices[0].(object)
	}
	return field
}
