package shape

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// TagKeys returns the keys of a struct tag, in order. It refuses the mistakes that
// [reflect.StructTag.Get] passes over in silence, so after it, Get tells the truth.
func TagKeys(tag reflect.StructTag) ([]string, error) {
	var keys []string
	for rest := strings.Trim(string(tag), " "); rest != ""; {
		key, value, _ := strings.Cut(rest, ":")
		if key == "" || strings.ContainsAny(key, "\" \t\r\n") || !strings.HasPrefix(value, `"`) || !strings.Contains(value[1:], `"`) {
			return nil, fmt.Errorf(`the tag cannot be read from %.30q on; write key:"value" pairs on one line, with spaces between them`, rest)
		}
		quoted, err := strconv.QuotedPrefix(value)
		if err != nil {
			return nil, fmt.Errorf(`the %s tag is not a valid Go string; double each backslash, as in \\d`, key)
		}
		if slices.Contains(keys, key) {
			return nil, fmt.Errorf("the %s tag appears twice; merge the two", key)
		}
		keys, rest = append(keys, key), strings.TrimLeft(value[len(quoted):], " ")
	}
	return keys, nil
}
