package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
	"github.com/gowebmcp/sdk/webmcp/internal/mask"
)

const (
	// advisedSchemaBytes is about 600 tokens, which a model reads again on every turn.
	advisedSchemaBytes = 2500
	// advisedItemFields is how many values each item of a result's list may have. A model reads
	// them all, with their names, once for each item.
	advisedItemFields = 30
	// mostNamedFields is how many fields one piece of advice names.
	mostNamedFields = 5
)

// A cost is how much of a schema one field accounts for.
type cost struct {
	path   string
	amount int
}

// adviseOnInputSize names the optional fields that make an input's schema large.
func (f *findings) adviseOnInputSize(t Tool, input *shape.Shape) {
	if len(t.InputSchema) <= advisedSchemaBytes {
		return
	}
	costs := costliest(inputCosts("", input), len(t.InputSchema)-advisedSchemaBytes)
	advice := fmt.Sprintf("the input schema has %d bytes, which crowds a model's context; bring it under %d", len(t.InputSchema), advisedSchemaBytes)
	if len(costs) == 0 {
		f.add(t.Name, "%s with shorter descriptions, or split the tool", advice)
		return
	}
	f.add(t.Name, "%s. %s", advice, remedy("ForInput", "bytes", costs))
}

// inputCosts returns the bytes of each field that can be left out. It looks inside one that is
// required, or that is most of its object, as a request's body is.
func inputCosts(outer string, value *shape.Shape) (costs []cost) {
	for _, object := range value.Held() {
		whole, _ := sourceOf(object)
		for _, field := range object.Fields {
			path := outer + field.Name
			text, _ := sourceOf(field.Shape)
			isRequired := slices.Contains(object.Required, field.Name)
			var inner []cost
			if (isRequired || 2*len(text) > len(whole)) && strings.Count(path, ".") < 3 {
				inner = inputCosts(path+".", field.Shape)
			}
			if costs = append(costs, inner...); len(inner) == 0 && !isRequired {
				costs = append(costs, cost{path, len(field.Name) + sizeOf(field.Shape)})
			}
		}
	}
	return costs
}

// sizeOf counts the bytes of a schema, and of the definitions that it needs.
func sizeOf(s *shape.Shape) (size int) {
	parts := []*shape.Shape{s}
	for each := range s.All() {
		if each.Ref != nil && each.Ref.Pointer() != "" && !slices.Contains(parts, each.Ref) {
			parts = append(parts, each.Ref)
		}
	}
	for _, part := range parts {
		text, _ := sourceOf(part)
		size += len(text)
	}
	return size
}

// adviseOnResultSize names the fields that make each item of a result's list large.
func (f *findings) adviseOnResultSize(t Tool, result *shape.Shape) {
	for path, item := range result.Walk() {
		if !strings.HasSuffix(path, "[]") {
			continue
		}
		var costs []cost
		total := 0
		for _, field := range item.Fields {
			costs = append(costs, cost{fieldpath.Of(path, field.Name), max(countValues(field.Shape), 1)})
			total += costs[len(costs)-1].amount
		}
		if total > advisedItemFields {
			f.add(t.Name, "each item of the result%s has %d values, which crowds a model's context; bring it under %d. %s",
				path, total, advisedItemFields, remedy("ForResult", "values", costliest(costs, total-advisedItemFields)))
			return
		}
	}
}

func countValues(s *shape.Shape) (count int) {
	for _, value := range s.Walk() {
		if kind := value.Kind(); kind != "" && kind != "object" && kind != "array" {
			count++
		}
	}
	return count
}

// costliest returns the largest costs, as few as make up an excess.
func costliest(costs []cost, excess int) []cost {
	slices.SortStableFunc(costs, func(a, b cost) int { return cmp.Or(b.amount-a.amount, strings.Compare(a.path, b.path)) })
	costs = slices.Compact(costs)
	n := 0
	for ; n < min(len(costs), mostNamedFields) && excess > 0; n++ {
		excess -= costs[n].amount
	}
	return costs[:n]
}

func remedy(option, unit string, costs []cost) string {
	var named, paths []string
	for _, each := range costs {
		named, paths = append(named, fmt.Sprintf("%s (%d)", each.path, each.amount)), append(paths, strconv.Quote(each.path))
	}
	return fmt.Sprintf("The most %s are in %s. Leave those out with webmcp.%s(schema.Omit(%s)), or name what the agent needs with schema.Only",
		unit, strings.Join(named, ", "), option, strings.Join(paths, ", "))
}

// adviseOnCredentials finds what a result should probably not tell an agent. A field that has been
// made secret for the result's own sake has been thought of.
func (f *findings) adviseOnCredentials(t Tool, input, result *shape.Shape) {
	var paths []string
	for outer, object := range result.Walk() {
		for _, field := range object.Fields {
			isMeant := slices.Contains(t.Secrets, field.Name) && !field.Shape.Secret && input.Field(field.Name) == nil
			isText := slices.ContainsFunc(field.Shape.Held(), func(s *shape.Shape) bool { return s.Kind() == "string" })
			path := strconv.Quote(fieldpath.Of(outer, field.Name))
			if isText && !isMeant && mask.IsCredentialName(field.Name) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) > 0 {
		f.add(t.Name, "the result may hold a credential, which the agent would read; leave it out with webmcp.ForResult(schema.Omit(%s)), "+
			"or if the agent needs it, keep it out of traces with schema.Secret", strings.Join(paths, ", "))
	}
}
