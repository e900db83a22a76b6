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
	scopes := map[string]map[string]string{}  // scope → field → its type
	choices := map[string]map[string]string{} // scope, or "" for any → field → the type of its choices
	w := &typeWriter{takenNames: map[string]bool{}}

	for _, t := range m.Tools {
		input, output, err := parseSchemas(t)
		if err != nil {
			return nil, err
		}
		name, comment := literal(t.Name), docComment(t.Description, "  ")
		needsInput := slices.ContainsFunc(input.Required, func(field string) bool { return !slices.Contains(t.ScopeFields, field) })
		fmt.Fprintf(&types, "%s  %s: {\n    input: %s;\n    output: %s;\n  };\n",
			comment, propertyName(t.Name), w.input(input, t), w.document(output, t.Name+" output", nil))
		fmt.Fprintf(&functions, "%s  readonly %s: (input%s: Input<%s>, options?: CallOptions) => Promise<Result<Output<%[4]s>>>;\n",
			comment, propertyName(t.Name), optionalMark(!needsInput), name)
		if t.Page {
			pageTools = append(pageTools, name)
		}
		noteChoices(choices, t, input)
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
	out.WriteString("}\n\n/** Each scope, with the choices that it can give. */\nexport interface ChoiceMap {\n")
	for _, scope := range slices.Sorted(maps.Keys(scopes)) {
		fields := map[string]string{}
		maps.Copy(fields, choices[""])
		maps.Copy(fields, choices[scope])
		fmt.Fprintf(out, "  %s: %s;\n", propertyName(scope), valuesType(fields))
	}
	out.WriteString("}\n")
	static := []string{"runtime/api.d.ts", "runtime/core/contract.ts"}
	if len(pageTools) > 0 {
		fmt.Fprintf(out, "\nexport type PageTool = %s;\n", strings.Join(pageTools, " | "))
	}
	for _, f := range featuresFor(m) {
		if f.export != "" {
			static = slices.Insert(static, 0, "runtime/features/"+f.module+".api.d.ts")
		}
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

// noteChoices adds the tool's fields that take choices to each of its scopes, or to "" if it has none.
func noteChoices(choices map[string]map[string]string, t webmcp.ManifestTool, input *shape.Shape) {
	scopes := t.Scopes
	if len(scopes) == 0 {
		scopes = []string{""}
	}
	for _, path := range t.ChoiceFields {
		for _, scope := range scopes {
			if choices[scope] == nil {
				choices[scope] = map[string]string{}
			}
			choices[scope][path] = "readonly Choice" + choiceArgument(input, path) + "[]"
		}
	}
}

// choiceArgument returns the type argument for the choices of the field at a path such as lines.size.
func choiceArgument(input *shape.Shape, path string) string {
	arguments := map[string]string{"string": "<string>", "integer": "<number>", "number": "<number>", "boolean": "<boolean>"}
	bare := strings.NewReplacer("[]", "", ".*", "")
	for at, s := range input.Walk() {
		if argument := arguments[s.Kind()]; argument != "" && bare.Replace(at) == bare.Replace("."+path) {
			return argument
		}
	}
	return ""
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
	for _, file := range filesIn(input, t.Files) {
		file.Role = shape.File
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
