package protobuf

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/gowebmcp/sdk/webmcp/internal/comments"
)

// oneofHeading matches what protoc-gen-go writes above the first field of a oneof in a builder.
var oneofHeading = regexp.MustCompile(`(?s)^(.*Fields of oneof \w+:|-- end of \w+)\s*`)

// commentOn returns a field's comment, if webmcp-gen -comments has read it. A descriptor has none, but
// protoc-gen-go copies it to the message's struct, to a oneof's wrapper, or with the opaque API to a builder.
func commentOn(field protoreflect.FieldDescriptor) string {
	message, err := protoregistry.GlobalTypes.FindMessageByName(field.ContainingMessage().FullName())
	if err != nil {
		return ""
	}
	owner, name := reflect.TypeOf(message.Zero().Interface()), goName(field.Name())
	suffixes := []string{"", "_builder"}
	if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		suffixes = []string{"_" + name + "_", "_" + name, "_builder"} // a name that is taken gains an underscore
	}
	for _, suffix := range suffixes {
		fields := comments.OfSibling(owner, suffix).Fields
		if text := cmp.Or(fields[name], fields[name+"_"]); text != "" {
			return oneofHeading.ReplaceAllString(text, "")
		}
	}
	return ""
}

var wordStart = regexp.MustCompile(`(^|_|[0-9])[a-z]`)

// goName spells a field as protoc-gen-go does, as in Sha256Sum for sha256sum.
func goName(field protoreflect.Name) string {
	name, hidden := strings.CutPrefix(string(field), "_")
	name = wordStart.ReplaceAllStringFunc(name, func(start string) string { return strings.ToUpper(strings.TrimPrefix(start, "_")) })
	if hidden {
		return "X" + name
	}
	return name
}
