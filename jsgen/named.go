package jsgen

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

// This file decides which TypeScript types are declared, and what they are called. One Go type may
// have several forms: a default makes a field optional in an input, and a rule hides one in a result.

// A use is a place where a document has a named Go type, or else the target of a $ref, whose Name is empty.
type use struct {
	webmcp.ManifestType
	in    *document
	shape *shape.Shape
	form  *form
}

// A form is one TypeScript type.
type form struct {
	id int
	// model is the use that it is written from, and named after.
	model *use
	// name is exported, unless the form is of no Go type. local is its name within the file.
	name, local string
}

// findUses fills in a document's named shapes, and returns them in order.
func findUses(d *document, types []webmcp.ManifestType) (uses []*use) {
	byPointer := map[string]webmcp.ManifestType{}
	for _, t := range types {
		byPointer[t.Pointer] = t
	}
	isTarget := map[*shape.Shape]bool{}
	for s := range d.root.All() {
		isTarget[s.Ref] = true
	}
	d.named = map[*shape.Shape]*use{}
	for s := range d.root.All() {
		if t, isNamed := byPointer[s.Pointer()]; isNamed || isTarget[s] {
			d.named[s] = &use{ManifestType: t, in: d, shape: s}
			uses = append(uses, d.named[s])
		}
	}
	return uses
}

// groupByForm gives one form to the uses of a Go type that are written alike. As types may contain
// each other, it starts with a single form, and splits until nothing more can be told apart.
func groupByForm(uses []*use) (forms []*form) {
	whole := &form{}
	for _, u := range uses {
		u.form = whole
	}
	for {
		keys := make([]string, len(uses))
		for i, u := range uses {
			w := typeWriter{u.in, func(inner *use) string { return fmt.Sprint("$", inner.form.id) }, true}
			keys[i] = fmt.Sprintln(u.form.id, cmp.Or(u.Name, u.privateName()), w.expand(u.shape, ""))
		}
		var split []*form
		byKey := map[string]*form{}
		for i, u := range uses {
			if byKey[keys[i]] == nil {
				byKey[keys[i]] = &form{id: len(split), model: u}
				split = append(split, byKey[keys[i]])
			}
			if u.form = byKey[keys[i]]; byPlainness(u, u.form.model) < 0 {
				u.form.model = u
			}
		}
		if len(split) == len(forms) {
			return split
		}
		forms = split
	}
}

// byPlainness puts first the use that is nearest to the Go type itself: an enum with all its values and no
// quotes around its numbers, then one that no rule has edited, and a result before an input.
func byPlainness(a, b *use) int {
	order := func(isLater bool) int {
		if isLater {
			return 1
		}
		return 0
	}
	count := func(u *use, mark string) int { return strings.Count(string(u.shape.Keyword("enum")), mark) }
	return cmp.Or(count(b, ",")-count(a, ","), count(a, `"`)-count(b, `"`),
		order(a.Edited)-order(b.Edited), order(a.in.isInput)-order(b.in.isInput))
}

// nameForms names a Go type's plainest form as Go does, and the others by what sets them apart: Ticket,
// TicketInput, TicketInListTickets. A type whose name is taken gets its package's before it, as in
// ShopStatus. No name depends on a tool that uses no type of that name.
func nameForms(forms []*form, library vocabulary) {
	taken := maps.Clone(library.declared)
	claim := func(f *form, name string) bool {
		if f.name != "" || taken[name] {
			return false
		}
		taken[name], f.name, f.local = true, name, name
		if library.mentioned[name] { // Within the file, Document must stay the DOM's.
			f.local += "$"
		}
		return true
	}
	claimNumbered := func(f *form, base string) {
		for n, name := 2, base; f.name == "" && !claim(f, name); n++ {
			name = base + strconv.Itoa(n)
		}
	}

	plainest := map[string]*form{}
	for _, f := range forms {
		if best := plainest[f.model.Name]; best == nil || byPlainness(f.model, best.model) < 0 {
			plainest[f.model.Name] = f
		}
	}
	// Every type's own name is claimed before any that is made up.
	for _, f := range forms {
		if _, name, isNamed := strings.Cut(f.model.Name, "."); isNamed {
			claim(plainest[f.model.Name], pascalCase(name))
		}
	}
	for _, f := range forms {
		if pkg, name, isNamed := strings.Cut(f.model.Name, "."); isNamed {
			if pkg == "main" {
				pkg = "app"
			}
			claimNumbered(plainest[f.model.Name], pascalCase(pkg+" "+name))
		} else {
			claimNumbered(f, f.model.privateName())
		}
	}
	for _, f := range forms {
		u, suffix := f.model, ""
		if u.in.isInput {
			suffix = "Input"
		}
		base := plainest[u.Name]
		if u.in.isInput && !u.Edited && u.shape.Keyword("enum") == nil && !base.model.in.isInput {
			claim(f, base.name+suffix)
		}
		claimNumbered(f, base.name+"In"+pascalCase(u.in.tool)+suffix)
	}
}

// privateName is that of a $ref's target which is of no Go type.
func (u *use) privateName() string {
	side := " output "
	if u.in.isInput {
		side = " input "
	}
	return "_" + pascalCase(u.in.tool+side+path.Base(u.shape.Pointer()))
}

var word = regexp.MustCompile(`[\pL\p{Nd}]+`)

func pascalCase(text string) string {
	var out strings.Builder
	for _, each := range word.FindAllString(text, -1) {
		letters := []rune(each)
		letters[0] = unicode.ToUpper(letters[0])
		out.WriteString(string(letters))
	}
	if out.Len() == 0 || unicode.IsDigit([]rune(out.String())[0]) {
		return "_" + out.String()
	}
	return out.String()
}

func (d *document) writer() typeWriter {
	return typeWriter{document: d, nameOf: func(u *use) string { return u.form.local }}
}

// declareForms writes the types in the order of their names, so that a change gives a small diff.
func declareForms(forms []*form) string {
	var out strings.Builder
	for _, f := range slices.SortedFunc(slices.Values(forms), func(a, b *form) int { return strings.Compare(a.name, b.name) }) {
		u := f.model
		declaration := fmt.Sprintf("type %s = %s;\n", f.local, u.in.writer().expand(u.shape, ""))
		switch {
		case f.local != f.name:
			declaration += fmt.Sprintf("export type { %s as %s };\n", f.local, f.name)
		case u.Name != "":
			declaration = "export " + declaration
		}
		out.WriteString("\n" + docComment(u.Doc, "") + declaration)
	}
	return out.String()
}
