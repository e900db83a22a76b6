package jsgen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
)

var importLine = regexp.MustCompile(`(?m)^import .*\n`)

// declare writes tools.d.ts: the types of the manifest's tools, then the runtime's own.
func declare(m webmcp.Manifest) ([]byte, error) {
	var types, functions strings.Builder
	var pageTools []string
	scopes := map[string]map[string]string{} // scope → field → its type
	w := &typeWriter{taken: map[string]bool{}}

	for _, t := range m.Tools {
		input, output, err := readSchemas(t)
		if err != nil {
			return nil, fmt.Errorf("tool %s: %w", t.Name, err)
		}
		name, comment := literal(t.Name), docComment(t.Description, "  ")
		input.Required = slices.DeleteFunc(input.Required, func(field string) bool { return slices.Contains(t.ScopeFields, field) })
		fmt.Fprintf(&types, "%s  %s: {\n    input: %s;\n    output: %s;\n  };\n",
			comment, propertyName(t.Name), w.document(input, t.Name+" input"), w.document(output, t.Name+" output"))
		fmt.Fprintf(&functions, "%s  readonly %s: (input%s: Input<%s>, options?: CallOptions) => Promise<Result<Output<%[4]s>>>;\n",
			comment, propertyName(t.Name), optionalMark(len(input.Required) == 0), name)
		if t.Page {
			pageTools = append(pageTools, name)
		}
		for _, scope := range t.Scopes {
			if scopes[scope] == nil {
				scopes[scope] = map[string]string{}
			}
			for _, field := range t.ScopeFields {
				scopes[scope][field] = fmt.Sprintf("Input<%s>[%s]", name, literal(field))
			}
		}
	}

	out := bytes.NewBufferString(generatedMark)
	fmt.Fprintf(out, "\n/** Each tool's input and output. */\nexport interface ToolMap {\n%s}\n%s", &types, &w.aliases)
	fmt.Fprintf(out, "\n/** One function for each tool. */\nexport declare const tools: {\n%s};\n", &functions)
	out.WriteString("\n/** Each scope, with the values that it can carry. */\nexport interface ScopeMap {\n")
	for _, scope := range slices.Sorted(maps.Keys(scopes)) {
		fmt.Fprintf(out, "  %s: %s;\n", propertyName(scope), valuesType(scopes[scope]))
	}
	out.WriteString("}\n")
	static := []string{"runtime/api.d.ts", "runtime/contract.ts"}
	if len(pageTools) > 0 {
		fmt.Fprintf(out, "\nexport type PageTool = %s;\n", strings.Join(pageTools, " | "))
		static = slices.Insert(static, 0, "runtime/page.api.d.ts")
	}
	for _, name := range static {
		source, err := runtime.ReadFile(name)
		if err != nil {
			return nil, err
		}
		source = importLine.ReplaceAll(bytes.ReplaceAll(source, []byte("\r"), nil), nil)
		fmt.Fprintf(out, "\n%s\n", bytes.TrimSpace(source))
	}
	out.WriteString("\nexport {};\n") // keeps the aliases private
	return out.Bytes(), nil
}

func readSchemas(t webmcp.ManifestTool) (input, output *node, err error) {
	input, output = &node{}, &node{}
	if t.CallSchema != nil {
		t.InputSchema = t.CallSchema
	}
	if err = json.Unmarshal(t.InputSchema, input); err == nil && t.OutputSchema != nil {
		err = json.Unmarshal(t.OutputSchema, output)
	}
	return input, output, err
}

func valuesType(fields map[string]string) string {
	if len(fields) == 0 {
		return emptyObject
	}
	var members []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		members = append(members, propertyName(field)+"?: "+fields[field])
	}
	return "{ " + strings.Join(members, "; ") + " }"
}
