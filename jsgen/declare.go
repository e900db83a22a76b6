package jsgen

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

var importLine = regexp.MustCompile(`(?m)^import .*\n`)

// declare writes tools.d.ts: the types of the manifest's tools, then the runtime's own.
func declare(m webmcp.Manifest) ([]byte, error) {
	var types, functions strings.Builder
	var pageTools []string
	scopes := map[string]map[string]string{} // scope → field → its type
	w := &typeWriter{takenNames: map[string]bool{}}

	for _, t := range m.Tools {
		input, output, err := parseSchemas(t)
		if err != nil {
			return nil, err
		}
		name, comment := literal(t.Name), docComment(t.Description, "  ")
		needsInput := slices.ContainsFunc(input.Required, func(field string) bool { return !slices.Contains(t.ScopeFields, field) })
		fmt.Fprintf(&types, "%s  %s: {\n    input: %s;\n    output: %s;\n  };\n",
			comment, propertyName(t.Name), w.document(input, t.Name+" input", t.ScopeFields), w.document(output, t.Name+" output", nil))
		fmt.Fprintf(&functions, "%s  readonly %s: (input%s: Input<%s>, options?: CallOptions) => Promise<Result<Output<%[4]s>>>;\n",
			comment, propertyName(t.Name), optionalMark(!needsInput), name)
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

// parseSchemas returns the shapes of a tool's whole input, scope fields included, and of its
// output. The output's is nil if the tool does not declare one.
func parseSchemas(t webmcp.ManifestTool) (input, output *shape.Shape, err error) {
	wholeInput := t.InputSchema
	if t.CallSchema != nil {
		wholeInput = t.CallSchema
	}
	input, err = shape.Parse(wholeInput)
	// A manifest that was read from JSON has null where there is no schema.
	if err == nil && t.OutputSchema != nil && string(t.OutputSchema) != "null" {
		output, err = shape.Parse(t.OutputSchema)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("tool %s: %w", t.Name, err)
	}
	return input, output, nil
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
