package jsgen

import (
	"bytes"
	"regexp"
	"strings"
)

// A vocabulary has the names in tools.d.ts that are not the application's.
type vocabulary struct {
	// declared are the library's own types, and mentioned are all that it refers to, such as Promise.
	declared, mentioned map[string]bool
}

var (
	importLine      = regexp.MustCompile(`(?m)^import [^;]*;\n`)
	comment         = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	typeDeclaration = regexp.MustCompile(`(?m)^(?:export )?(?:declare )?(?:type|interface|class) (\w+)`)
	typeName        = regexp.MustCompile(`\b[A-Z]\w*`)
)

// libraryDeclarations returns the types of the runtime with some features, as one text with no imports.
func libraryDeclarations(used []feature) string {
	var names []string
	for _, f := range used {
		if f.export != "" {
			names = append(names, "features/"+f.module+".api.d.ts")
		}
	}
	var out strings.Builder
	for _, name := range append(names, "api.d.ts", "core/contract.ts") {
		out.WriteString("\n" + strings.TrimSpace(importLine.ReplaceAllString(source(name), "")) + "\n")
	}
	return out.String()
}

// source returns one of the runtime's files.
func source(name string) string {
	data, err := runtime.ReadFile("runtime/" + name)
	if err != nil {
		panic(err) // They are embedded, and no name comes from outside.
	}
	return string(bytes.ReplaceAll(data, []byte("\r"), nil))
}

// libraryVocabulary covers every feature, so that a tool which brings one in renames nothing.
func libraryVocabulary() vocabulary {
	code := comment.ReplaceAllString(libraryDeclarations(features)+source("generated.d.ts"), "")
	v := vocabulary{map[string]bool{}, map[string]bool{"Array": true, "Blob": true, "Promise": true, "Record": true}}
	for _, match := range typeDeclaration.FindAllStringSubmatch(code, -1) {
		v.declared[match[1]] = true
	}
	for _, name := range typeName.FindAllString(code, -1) {
		v.mentioned[name] = true
	}
	return v
}
