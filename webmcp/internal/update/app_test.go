package update_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
)

// An app keeps one record, and is the oracle: what it holds after a call is what the call did.
type app struct {
	// takes is the type of the write's body, and gives that of the read's reply.
	takes, gives *part
	record       object
	// write is replace, bind or mask.
	write string
	// disguise changes the read's reply, to fit gives.
	disguise func(reply object)
	writes   int
}

func (a *app) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if req.Method != http.MethodGet {
		var body object
		if err := json.NewDecoder(req.Body).Decode(&body); err != nil || !a.save(body, req.URL.Query().Get("updateMask")) {
			http.Error(w, `{"message":"The body does not fit."}`, http.StatusBadRequest)
			return
		}
	}
	reply := a.takes.transform(a.record, func(field *part, member any) any {
		switch {
		case field != nil && field.kind == "secret":
			return "****"
		case field != nil && field.kind == "file":
			return "/files/1"
		}
		return member
	}).(object)
	a.disguise(reply)
	_ = json.NewEncoder(w).Encode(reply)
}

func (a *app) save(body object, mask string) bool {
	a.writes++
	maps.DeleteFunc(body, func(name string, _ any) bool { return a.takes.field(name) == nil && name != "extra" })
	next := body
	switch a.write {
	case "bind":
		next = maps.Clone(a.record)
		maps.Copy(next, body)
	case "mask":
		next = a.record
		for path := range strings.SplitSeq(mask, ",") {
			next = copyPath(next, body, path)
		}
	}
	for _, field := range a.takes.fields {
		if field.readOnly {
			next[field.name] = a.record[field.name]
		}
	}
	a.record = next
	return mask != "" || a.write != "mask"
}

func copyPath(to, from object, path string) object {
	name, rest, isNested := strings.Cut(path, ".")
	if to == nil {
		to = object{}
	}
	if !isNested {
		return with(to, name, from[name])
	}
	inner, _ := to[name].(object)
	given, _ := from[name].(object)
	return with(to, name, copyPath(inner, given, rest))
}

// disguises are the ways in which a read may differ from the write. Each is given a field at the top, and
// returns the field that the read has in its place, if any, and that field's value.
var disguises = map[string]func(field *part) (*part, func(any) any){
	"omitted": func(*part) (*part, func(any) any) { return nil, nil },
	"renamed": func(field *part) (*part, func(any) any) {
		renamed := *field
		renamed.name += "Ids"
		return &renamed, func(value any) any { return value }
	},
	"expanded": func(field *part) (*part, func(any) any) {
		return &part{name: field.name, kind: "list", optional: true, of: &part{kind: "list", of: field}}, func(value any) any { return []any{[]any{value}} }
	},
	"nested": func(field *part) (*part, func(any) any) {
		return &part{name: "details", kind: "object", optional: true, fields: []*part{field}}, func(value any) any { return object{field.name: value} }
	},
}

func (a *app) disguiseField(how string, field *part) {
	other, valueOf := disguises[how](field)
	a.gives = &part{kind: "object"}
	for _, each := range a.takes.fields {
		if each != field {
			a.gives.fields = append(a.gives.fields, each)
		} else if other != nil {
			a.gives.fields = append(a.gives.fields, other)
		}
	}
	a.disguise = func(reply object) {
		value := reply[field.name]
		if delete(reply, field.name); value != nil && other != nil {
			reply[other.name] = valueOf(value)
		}
	}
}
