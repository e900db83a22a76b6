// Package comments holds what webmcp-gen -comments has read in the source of a program's types.
package comments

import (
	"reflect"
	"strings"
	"sync"

	"github.com/gowebmcp/sdk/schema"
)

// sources has one function for each generated file in the program.
var sources struct {
	sync.RWMutex
	lookups []func(string) schema.Comments
}

// Add takes the function of one generated file.
func Add(lookup func(typeName string) schema.Comments) {
	sources.Lock()
	defer sources.Unlock()
	sources.lookups = append(sources.lookups, lookup)
}

// Any reports whether the program has a generated file.
func Any() bool {
	sources.RLock()
	defer sources.RUnlock()
	return len(sources.lookups) > 0
}

// Of returns what the source of a type says, if a generated file has it.
func Of(t reflect.Type) schema.Comments { return OfSibling(t, "") }

// OfSibling is [Of] for the type in the same package whose name is that of t with a suffix.
func OfSibling(t reflect.Type, suffix string) schema.Comments {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == "" {
		return schema.Comments{}
	}
	return Named(sourceName(t) + suffix)
}

// Named is [Of] for a type that is known by its package's path and its name, as in example.com/shop.Order.
func Named(name string) schema.Comments {
	sources.RLock()
	defer sources.RUnlock()
	for _, lookup := range sources.lookups {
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
