package form

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/schema/shape"
)

var (
	// htmlNumber is HTML's syntax for a number, which allows 007 and .5 where JSON does not.
	htmlNumber = regexp.MustCompile(`^(-?)0*(\d+|\B)(\.\d+)?([eE][-+]?\d+)?$`)
	booleans   = map[string]bool{"on": true, "true": true, "1": true, "off": false, "false": false, "0": false}
)

// scalar reads the one value that some controls of one name give. A checkbox often has a hidden
// control beside it, before or after, which says false; so true wins over false.
func (r *reader) scalar(s *shape.Shape, posted []entry) any {
	var value any = ""
	for _, e := range posted {
		if e.file != nil {
			return r.refuse(e, "is a file, and its field is not a webmcp.File")
		} else if e.unticked && s.Kind() == "boolean" {
			e.text = "false"
		}
		switch next := r.parse(s, e); {
		case next == "" || next == value || value == true && next == false:
		case value == "" || value == false && next == true:
			value = next
		default:
			return r.refuse(e, "has several values, and its field takes one; make the field a list, or give each control its own name")
		}
	}
	return value
}

// parse leaves text that does not fit the field's type as it is, for validation to explain.
func (r *reader) parse(s *shape.Shape, e entry) any {
	text := e.text
	switch s.Kind() {
	case "boolean":
		if value, known := booleans[text]; known {
			return value
		}
	case "integer", "number":
		m := htmlNumber.FindStringSubmatch(text)
		// In much of the world, 25.000 is twenty-five thousand.
		mayBeThousands := m != nil && s.Kind() == "integer" && len(m[3]) == len(".000") && m[4] == ""
		if m != nil && m[2]+m[3] != "" && !mayBeThousands {
			return json.Number(m[1] + cmp.Or(m[2], "0") + m[3] + m[4])
		}
	case "string":
		var isTimeOfDay bool
		if text, isTimeOfDay = inZone(s, text, cmp.Or(r.zone, time.UTC)); isTimeOfDay && r.zone == nil {
			r.refuse(e, `has a time and no zone; add <input type="hidden" name=%q value="Europe/Paris"> with the zone that the page shows its times in`, zoneControl)
		}
	}
	// A textarea counts a line break as one character, and posts it as two.
	return strings.ReplaceAll(text, "\r\n", "\n")
}
