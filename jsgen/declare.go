package jsgen

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

// declare writes tools.d.ts: the types of the manifest's tools, then the runtime's own.
func declare(m webmcp.Manifest) ([]byte, error) {
	inputs, outputs := make([]*document, len(m.Tools)), make([]*document, len(m.Tools))
	var uses []*use
	for i, t := range m.Tools {
		input, output, err := parseSchemas(t)
		if err != nil {
			return nil, err
		}
		// A page tool's implementation has the type of its input too, and only ever gets a file's JSON.
		inputs[i] = &document{root: input, tool: t.Name, isInput: true, optionalFields: t.ScopeFields, takesBlobs: t.TakesFiles && !t.Page}
		outputs[i] = &document{root: output, tool: t.Name}
		uses = append(append(uses, findUses(inputs[i], t.InputTypes)...), findUses(outputs[i], t.OutputTypes)...)
	}
	forms := groupByForm(uses)
	nameForms(forms, libraryVocabulary())

	var types, functions strings.Builder
	var pageTools []string
	scopes := map[string]map[string]string{}  // scope → field → its type
	choices := map[string]map[string]string{} // scope, or "" for any → field → the type of its choices
	for i, t := range m.Tools {
		input := inputs[i].root
		name, doc := literal(t.Name), docComment(t.Description, "  ")
		needsInput := slices.ContainsFunc(input.Required, func(field string) bool { return !slices.Contains(t.ScopeFields, field) })
		fmt.Fprintf(&types, "%s  %s: {\n    input: %s;\n    output: %s;\n    code: %s;\n  };\n", doc, propertyName(t.Name),
			inputs[i].writer().write(input, "    "), outputs[i].writer().write(outputs[i].root, "    "), codeType(t))
		fmt.Fprintf(&functions, "%s  readonly %s: (input%s: Input<%s>, options?: CallOptions) => Promise<Result<Output<%[4]s>, ErrorCode<%[4]s>>>;\n",
			doc, propertyName(t.Name), optionalMark(!needsInput), name)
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
	fmt.Fprintf(out, "%s\n/** Each tool's input, output and error codes. */\nexport interface ToolMap {\n%s}\n", declareForms(forms), &types)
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
	fmt.Fprintf(out, "\nexport type PageTool = %s;\n", cmp.Or(strings.Join(pageTools, " | "), "never"))
	out.WriteString(libraryDeclarations(featuresFor(m)))
	out.WriteString("\nexport {};\n") // keeps the aliases private
	return out.Bytes(), nil
}

func codeType(t webmcp.ManifestTool) string {
	if t.ErrorCodes == nil {
		return "string"
	}
	codes := []string{"LibraryCode"}
	for _, code := range t.ErrorCodes {
		codes = append(codes, literal(code))
	}
	return strings.Join(codes, " | ")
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
		members = append(members, property(field, fields[field], true))
	}
	return "{ " + strings.Join(members, "; ") + " }"
}
