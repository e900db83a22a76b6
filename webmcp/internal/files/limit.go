package files

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"reflect"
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
	isInput bool
}

const (
	largestLimit = 256 << 20
	largestRoom  = 1 << 30
)

var acceptedType = regexp.MustCompile(`^[a-z0-9.+-]+/([a-z0-9.+-]+|\*)$`)

// ReadLimits reads the tags of the fields that hold files in a result. It returns nil if root has no file.
func ReadLimits(root *shape.Shape) (*Limits, error) { return readLimits(root, false) }

// ReadInputLimits is [ReadLimits] for an input, whose images must also look like images.
func ReadInputLimits(root *shape.Shape) (*Limits, error) { return readLimits(root, true) }

func readLimits(root *shape.Shape, isInput bool) (*Limits, error) {
	l := &Limits{root: root, byShape: map[*shape.Shape]Limit{}, isInput: isInput}
	for s := range root.All() {
		if err := l.checkVisible(s); err != nil {
			return nil, err
		}
		for _, field := range s.Fields {
			held := slices.DeleteFunc(field.Shape.Held(), func(s *shape.Shape) bool { return !Is(s) })
			if len(held) == 0 && isInput && field.Tag.Get("maxBytes")+field.Tag.Get("accept") != "" {
				return nil, fmt.Errorf("field %s: maxBytes and accept limit a webmcp.File, and this is not one; "+
					"make it a File, move the tag to the field that is one, or use maxLength", cmp.Or(field.Go.Name, field.Name))
			}
			for _, file := range held {
				limit, err := limitOf(field.Tag)
				if err != nil {
					return nil, fmt.Errorf("field %s: %w", cmp.Or(field.Go.Name, field.Name), err)
				}
				if limit.MaxBytes > 0 || len(limit.Accept) > 0 {
					l.byShape[file] = limit
				}
			}
		}
	}
	if !In(root) {
		return nil, nil
	}
	l.room = l.roomFor(root, nil)
	return l, nil
}

// checkVisible refuses a shape in which a file could not be found, to be held to its limits and
// kept out of traces.
func (l *Limits) checkVisible(s *shape.Shape) error {
	isOwnMember := func(f shape.Field) bool { return isMember(f.Name) }
	switch {
	case Is(s):
		if len(s.Hidden) > 0 && (l.isInput || slices.ContainsFunc(s.Fields, func(f shape.Field) bool { return !isOwnMember(f) })) {
			return fmt.Errorf("a rule changes the member %q of a file, which must keep its form; name the whole file in the rule", s.Hidden[0].Name)
		}
	case s.GoType != nil && holdsFileType(s.GoType, map[reflect.Type]bool{}) && !In(s):
		return fmt.Errorf("%s has its own JSON form, which hides the File in it from its limits and would show its content in traces; "+
			"move the File to a field outside it, or give the type a JSONSchemaAlias method that returns a struct with the same fields", s.GoType)
	}
	return nil
}

// isFileType knows webmcp.File by name, since its package imports this one.
func isFileType(t reflect.Type) bool {
	return t.Name() == "File" && t.PkgPath()+"/internal/files" == reflect.TypeFor[File]().PkgPath()
}

func holdsFileType(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || isFileType(t) {
		return isFileType(t)
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsFileType(t.Elem(), seen)
	case reflect.Struct:
		return slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
			return f.IsExported() && f.Tag.Get("json") != "-" && holdsFileType(f.Type, seen)
		})
	default:
		return false
	}
}

// Held returns the shape of the files that a field holds directly, or in lists and maps. It
// returns nil if there are none.
func Held(s *shape.Shape) *shape.Shape {
	held := s.Held()
	if i := slices.IndexFunc(held, Is); i >= 0 {
		return held[i]
	}
	return nil
}

// limitOf reads the tags of a field that holds files.
func limitOf(tag reflect.StructTag) (limit Limit, err error) {
	if text, tagged := tag.Lookup("maxBytes"); tagged {
		limit.MaxBytes, err = strconv.Atoi(text)
		if err != nil || limit.MaxBytes <= 0 || limit.MaxBytes > largestLimit {
			return limit, fmt.Errorf(`maxBytes is %q; write a number from 1 to %d, as in maxBytes:"5000000"`, text, largestLimit)
		}
	}
	if text, tagged := tag.Lookup("accept"); tagged {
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
		return l.byShape[s].room()
	}
	within = append(within, s)
	items, _ := strconv.Atoi(string(s.Keyword("maxItems")))
	room := int64(min(max(items, 1), largestRoom)) * int64(l.roomFor(s.Items, within))
	for _, field := range s.Fields {
		room += int64(l.roomFor(field.Shape, within))
	}
	for _, other := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*shape.Shape{s.Ref, s.AdditionalProperties}) {
		room += int64(l.roomFor(other, within))
	}
	return int(min(room, largestRoom))
}

// room returns how many bytes of JSON the largest file takes: in base64, or as text in which
// every character is a quote or a line break, and so is written as two.
func (l Limit) room() int {
	if len(l.Accept) == 0 || slices.ContainsFunc(l.Accept, func(accepted string) bool { return isText(accepted) || accepted == "application/*" }) {
		return 2 * l.MaxBytes
	}
	return (l.MaxBytes + 2) / 3 * 4
}

// Check returns a fault for each file in a valid document that breaks its limit.
func (l *Limits) Check(document []byte) (faults []schema.Fault) {
	if l == nil || len(l.byShape) == 0 && !l.isInput {
		return nil
	}
	for _, found := range Find(l.root, document) {
		f, size, _ := decode(found.JSON, false) // it has been decoded or encoded before
		fault := schema.Fault{Path: found.Path}
		switch limit := l.byShape[found.Shape]; {
		case limit.MaxBytes > 0 && size > limit.MaxBytes:
			fault.Keyword, fault.Limit = "maxBytes", strconv.Itoa(limit.MaxBytes)
			fault.Message = fmt.Sprintf("the file has %d bytes, and the limit is %d", size, limit.MaxBytes)
		case !limit.Accepts(f.MediaType):
			fault.Keyword, fault.Limit = "accept", strings.Join(limit.Accept, ", ")
			fault.Message = fmt.Sprintf("the file is %s, and must be %s", BareType(f.MediaType), strings.Join(limit.Accept, " or "))
		case l.isInput && found.Shape != nil && slices.Contains(ImageTypes, BareType(f.MediaType)) && !beginsAsImage(f.Data):
			fault.Message = fmt.Sprintf("the file is said to be %s, but does not begin as an image does; it may be damaged, so send it again whole", BareType(f.MediaType))
		default:
			continue
		}
		faults = append(faults, fault)
	}
	return faults
}

// ImageTypes are those that every browser shows and that models can look at.
var ImageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// beginsAsImage takes any kind of image, since many a file has another kind's extension.
func beginsAsImage(data []byte) bool {
	isTIFF := bytes.HasPrefix(data, []byte("II*\x00")) || bytes.HasPrefix(data, []byte("MM\x00*"))
	isHEIF := len(data) >= 8 && string(data[4:8]) == "ftyp" // as AVIF and HEIC are
	return isTIFF || isHEIF || strings.HasPrefix(http.DetectContentType(data), "image/")
}

// Accepts reports whether a file may have a media type.
func (l Limit) Accepts(mediaType string) bool {
	bare := BareType(mediaType)
	family, _, _ := strings.Cut(bare, "/")
	return len(l.Accept) == 0 || slices.Contains(l.Accept, bare) || slices.Contains(l.Accept, family+"/*")
}

// Describe returns a copy of the shape that the limits were read from, with each file's limit in its description.
func (l *Limits) Describe(root *shape.Shape) *shape.Shape {
	if l == nil {
		return root
	}
	described, byPointer := root.Clone(), l.ByPointer()
	for s := range described.All() {
		s.Description = byPointer[s.Pointer()].describe(s.Description)
	}
	return described.Freeze()
}

// DescriptionOf returns the description of a shape, followed by its limit if it is a file's.
func (l *Limits) DescriptionOf(s *shape.Shape) string {
	if l == nil {
		return s.Description
	}
	return l.byShape[s].describe(s.Description)
}

func (l Limit) describe(text string) string {
	if l.MaxBytes > 0 || len(l.Accept) > 0 {
		text = strings.TrimSuffix(cmp.Or(text, "A file"), ".") + "."
	}
	if len(l.Accept) > 0 {
		text += " Of type " + strings.Join(l.Accept, " or ") + "."
	}
	if l.MaxBytes > 0 {
		text += fmt.Sprintf(" At most %d bytes.", l.MaxBytes)
	}
	return text
}

// Sizes says how large each file that has a limit may be, as in "photos[] may have 5000000 bytes".
func (l *Limits) Sizes() (sizes []string) {
	if l == nil {
		return nil
	}
	for path, s := range l.root.Walk() {
		if limit := l.byShape[s].MaxBytes; limit > 0 {
			sizes = append(sizes, fmt.Sprintf("%s may have %d bytes", strings.TrimPrefix(path, "."), limit))
		}
	}
	return sizes
}

// ByPointer returns the limit of every file, by the JSON Pointer to its schema.
func (l *Limits) ByPointer() map[string]Limit {
	if l == nil {
		return nil
	}
	limits := map[string]Limit{}
	for s := range l.root.All() {
		if Is(s) {
			limits[s.Pointer()] = l.byShape[s]
		}
	}
	return limits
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
