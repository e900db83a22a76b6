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

// toldBehavior matches how Google's API guide has a comment begin. The schema says that, and in an update says otherwise.
var toldBehavior = regexp.MustCompile(`^((Required|Optional|Output only|Input only|Immutable|Identifier)\.\s*)+`)

// commentOn returns a field's comment, if webmcp-gen -comments has read it. A generated descriptor has none, but
// protoc-gen-go copies it to the message's struct, to a oneof's wrapper, or with the opaque API to a builder.
func commentOn(field protoreflect.FieldDescriptor) string {
	if text := commentInDescriptor(field); text != "" {
		return text
	}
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

// commentOnMethod returns a method's comment. protoc-gen-go-grpc copies it to the service's interfaces, and
// protoc-gen-connect-go to those in a package below.
func commentOnMethod(method protoreflect.MethodDescriptor) string {
	text := commentInDescriptor(method)
	messages := method.ParentFile().Messages()
	if text != "" || messages.Len() == 0 {
		return text
	}
	neighbour, err := protoregistry.GlobalTypes.FindMessageByName(messages.Get(0).FullName())
	if err != nil {
		return ""
	}
	goType := reflect.TypeOf(neighbour.Zero().Interface()).Elem()
	path := goType.PkgPath()
	name, _, _ := strings.Cut(goType.String(), ".")
	service := string(method.Parent().Name())
	return cmp.Or(
		comments.Named(path + "." + service + "Server").Fields[string(method.Name())],
		comments.Named(path + "/" + name + "connect." + service + "Handler").Fields[string(method.Name())],
	)
}

// commentInDescriptor is for a descriptor that was loaded with its source, as from buf build.
func commentInDescriptor(of protoreflect.Descriptor) string {
	return strings.Join(strings.Fields(of.ParentFile().SourceLocations().ByDescriptor(of).LeadingComments), " ")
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
