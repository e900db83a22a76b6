package webmcp

import (
	"reflect"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema"
)

// commentSources has one function for each generated file in the program.
var commentSources struct {
	sync.RWMutex
	lookups []func(string) schema.Comments
}

// UseComments is for the file that webmcp-gen -comments writes; a program has no need to call it.
// It gives every registry the comments and constants of types, which lookup knows by their
// package's path and their name. It returns a value only so that it can run before any init function.
func UseComments(lookup func(typeName string) schema.Comments) struct{} {
	commentSources.Lock()
	defer commentSources.Unlock()
	commentSources.lookups = append(commentSources.lookups, lookup)
	return struct{}{}
}

func hasComments() bool {
	commentSources.RLock()
	defer commentSources.RUnlock()
	return len(commentSources.lookups) > 0
}

// commentsOf returns what the source of a type says, if a generated file has it.
func commentsOf(t reflect.Type) schema.Comments {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == "" {
		return schema.Comments{}
	}
	name := sourceName(t)
	commentSources.RLock()
	defer commentSources.RUnlock()
	for _, lookup := range commentSources.lookups {
		if found := lookup(name); found.Doc != "" || len(found.Fields)+len(found.Enum) > 0 || found.Legend != "" {
			return found
		}
	}
	return schema.Comments{}
}

// sourceName names the declaration of a type, as in example.com/shop.Page for a Page[Order].
func sourceName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	if strings.HasPrefix(t.String(), "main.") {
		return "main." + name // under go test its path is another, and one file must serve both
	}
	return t.PkgPath() + "." + name
}
