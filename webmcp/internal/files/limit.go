package files

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Limit is what a field's tags say of the files that it holds.
type Limit struct {
	// MaxBytes is zero if there is no limit.
	MaxBytes int
	// Accept has media types, each whole or as in image/*. It is empty if any will do.
	Accept []string
}

// Limits are those of all the files in one input or result.
type Limits struct {
	root    *shape.Shape
	byShape map[*shape.Shape]Limit
	room    int
}

const (
	largestLimit = 256 << 20
	largestRoom  = 1 << 30
)

var acceptedType = regexp.MustCompile(`^[a-z0-9.+-]+/([a-z0-9.+-]+|\*)$`)

// ReadLimits reads the tags of the fields that hold files. It returns nil if root has no file.
func ReadLimits(root *shape.Shape) (*Limits, error) {
	if !In(root) {
		return nil, nil
	}
	l := &Limits{root: root, byShape: map[*shape.Shape]Limit{}}
	for s := range root.All() {
		for _, field := range s.Fields {
			file := Held(field.Shape)
			if file == nil {
				continue
			}
			limit, err := LimitOf(field)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", field.Go.Name, err)
			}
			if limit.MaxBytes > 0 || len(limit.Accept) > 0 {
				l.byShape[file] = limit
			}
		}
	}
	l.room = l.roomFor(root, nil)
	return l, nil
}

// Held returns the shape of the files that a field holds directly, or in lists and maps. It
// returns nil if there are none.
func Held(s *shape.Shape) *shape.Shape {
	s, _ = s.NonNull()
	switch {
	case Is(s):
		return s
	case s.Items != nil:
		return Held(s.Items)
	case s.Fields == nil && s.Others != nil:
		return Held(s.Others)
	}
	return nil
}

// LimitOf reads the tags of a field that holds files.
func LimitOf(field shape.Field) (limit Limit, err error) {
	if text, tagged := field.Go.Tag.Lookup("maxBytes"); tagged {
		limit.MaxBytes, err = strconv.Atoi(text)
		if err != nil || limit.MaxBytes <= 0 || limit.MaxBytes > largestLimit {
			return limit, fmt.Errorf(`maxBytes is %q; write a number from 1 to %d, as in maxBytes:"5000000"`, text, largestLimit)
		}
	}
	if text, tagged := field.Go.Tag.Lookup("accept"); tagged {
		for item := range strings.SplitSeq(text, ",") {
			item = BareType(item)
			if !acceptedType.MatchString(item) {
				return limit, fmt.Errorf(`accept has %q; list media types, as in accept:"image/*,application/pdf"`, item)
			}
			limit.Accept = append(limit.Accept, item)
		}
	}
	return limit, nil
}

// roomFor adds up the largest files that s may hold. A list with no maxItems has room for one item.
func (l *Limits) roomFor(s *shape.Shape, within []*shape.Shape) int {
	if s == nil || slices.Contains(within, s) {
		return 0
	}
	if Is(s) {
		return (l.byShape[s].MaxBytes + 2) / 3 * 4
	}
	within = append(within, s)
	items, _ := strconv.Atoi(string(s.Keyword("maxItems")))
	room := int64(min(max(items, 1), largestRoom)) * int64(l.roomFor(s.Items, within))
	for _, field := range s.Fields {
		room += int64(l.roomFor(field.Shape, within))
	}
	for _, other := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*shape.Shape{s.Ref, s.Others}) {
		room += int64(l.roomFor(other, within))
	}
	return int(min(room, largestRoom))
}

// Check returns a fault for each file in a valid document that breaks its limit.
func (l *Limits) Check(document []byte) (faults []schema.Fault) {
	if l == nil || len(l.byShape) == 0 {
		return nil
	}
	for _, found := range Find(l.root, document) {
		limit, limited := l.byShape[found.Shape]
		if !limited {
			continue
		}
		f, _ := Decode(found.JSON) // it has been decoded or encoded before
		switch {
		case limit.MaxBytes > 0 && len(f.Data) > limit.MaxBytes:
			faults = append(faults, schema.Fault{Path: found.Path, Message: fmt.Sprintf("the file has %d bytes, and the limit is %d", len(f.Data), limit.MaxBytes)})
		case !limit.accepts(f.MediaType):
			faults = append(faults, schema.Fault{Path: found.Path, Message: fmt.Sprintf("the file is %s, and must be %s", BareType(f.MediaType), strings.Join(limit.Accept, " or "))})
		}
	}
	return faults
}

func (l Limit) accepts(mediaType string) bool {
	bare := BareType(mediaType)
	family, _, _ := strings.Cut(bare, "/")
	return len(l.Accept) == 0 || slices.Contains(l.Accept, bare) || slices.Contains(l.Accept, family+"/*")
}

// Describe returns the schema with each file's limit in its description, for an agent to read.
func (l *Limits) Describe() json.RawMessage {
	return l.root.Rewrite(func(s *shape.Shape, keyword string, value json.RawMessage) json.RawMessage {
		limit, limited := l.byShape[s]
		if !limited || keyword != "description" {
			return value
		}
		text := strings.TrimSuffix(s.Description, ".") + "."
		if len(limit.Accept) > 0 {
			text += " Of type " + strings.Join(limit.Accept, " or ") + "."
		}
		if limit.MaxBytes > 0 {
			text += fmt.Sprintf(" At most %d bytes.", limit.MaxBytes)
		}
		value, _ = json.Marshal(text) // strings always encode
		return value
	})
}

// Room returns how many bytes of JSON the files may take beyond the registry's own limit.
func (l *Limits) Room() int {
	if l == nil {
		return 0
	}
	return l.room
}

// Of returns the limit of the files that have the shape.
func (l *Limits) Of(file *shape.Shape) Limit { return l.byShape[file] }
