// Package source reads what reflection cannot see of a type: its comments and its constants.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// Config says how the packages are built. The one in Dir may be package main.
type Config struct {
	// Dir is where the go command runs. If it is empty, that is the current directory.
	Dir             string
	BuildFlags, Env []string
	Warn            func(string)
}

// A declaration is a named type and the syntax that declares it.
type declaration struct {
	pkg   *goPackage
	named *types.TypeName
	doc   *ast.CommentGroup
}

// An index holds what some packages declare.
type index struct {
	packages map[string]*goPackage
	// declarations are by full name. Types that are declared inside functions may share one.
	declarations map[string][]declaration
	// fieldComments are by a package, and then by the position of a field's name.
	fieldComments map[*types.Package]map[token.Pos]string
}

// Read returns the comments of the types that have any. A type's name starts with its
// package's path, as in example.com/shop.Order, or with "main".
func Read(typeNames []string, config Config) (map[string]schema.Comments, error) {
	all := map[string]schema.Comments{}
	if len(typeNames) == 0 {
		return all, nil
	}
	packages, err := load(patternsFor(typeNames), config)
	if err != nil {
		return nil, err
	}
	found := newIndex(packages)
	for _, name := range typeNames {
		switch candidates := found.declarations[name]; {
		case len(candidates) > 1:
			config.Warn(fmt.Sprintf("%d types are named %s, so their comments cannot be told apart; rename those inside functions", len(candidates), name))
		case len(candidates) == 1:
			comments, err := found.commentsOn(candidates[0])
			if err != nil {
				return nil, fmt.Errorf("%s: %w; build webmcp-gen with the Go that builds your package, as go tool does", name, err)
			}
			if comments.Doc+comments.Legend != "" || len(comments.Fields)+len(comments.Enum) > 0 {
				all[name] = comments
			}
		}
	}
	return all, nil
}

// patternsFor names the packages of some types as the go command does.
func patternsFor(typeNames []string) []string {
	patterns := map[string]bool{}
	for _, name := range typeNames {
		path := name[:strings.LastIndexByte(name, '.')]
		if path == "main" {
			path = "."
		}
		patterns[path] = true
	}
	return slices.Sorted(maps.Keys(patterns))
}

// pathOf names a package as reflection does in a program.
func pathOf(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func newIndex(packages map[string]*goPackage) *index {
	x := &index{packages, map[string][]declaration{}, map[*types.Package]map[token.Pos]string{}}
	for _, pkg := range packages {
		if !pkg.DepOnly {
			eachNode(pkg, func(group *ast.GenDecl) { x.addTypes(pkg, group) })
		}
	}
	return x
}

func eachNode[T ast.Node](pkg *goPackage, visit func(T)) {
	for _, file := range pkg.files {
		for node := range ast.Preorder(file) {
			if node, ok := node.(T); ok {
				visit(node)
			}
		}
	}
}

// fieldComment looks in the field's own package, which for "type Order db.Order" is not the type's.
func (x *index) fieldComment(field types.Object) string {
	comments := x.fieldComments[field.Pkg()]
	if comments == nil {
		comments = map[token.Pos]string{}
		x.fieldComments[field.Pkg()] = comments
		eachNode(x.packages[field.Pkg().Path()], func(declared *ast.Field) {
			for _, name := range declared.Names {
				comments[name.Pos()] = cmp.Or(prose(declared.Doc), prose(declared.Comment))
			}
		})
	}
	return comments[field.Pos()]
}

func (x *index) addTypes(pkg *goPackage, group *ast.GenDecl) {
	for _, spec := range group.Specs {
		typeSpec, isType := spec.(*ast.TypeSpec)
		if !isType || typeSpec.Assign.IsValid() { // reflection never sees an alias
			continue
		}
		doc := typeSpec.Doc
		if doc == nil && len(group.Specs) == 1 {
			doc = group.Doc
		}
		if doc == nil {
			doc = typeSpec.Comment
		}
		named, _ := pkg.info.Defs[typeSpec.Name].(*types.TypeName)
		name := pathOf(pkg.types) + "." + typeSpec.Name.Name
		x.declarations[name] = append(x.declarations[name], declaration{pkg, named, doc})
	}
}

func (x *index) commentsOn(declared declaration) (comments schema.Comments, err error) {
	if declared.named == nil || declared.named.Type().Underlying() == types.Typ[types.Invalid] {
		return comments, errors.New("its declaration cannot be read")
	}
	switch underlying := declared.named.Type().Underlying().(type) {
	case *types.Basic:
		comments.Enum, comments.Legend, err = constantsOf(declared, underlying)
		comments.Doc = prose(declared.doc)
	case *types.Struct, *types.Interface:
		comments.Doc = prose(declared.doc)
	}
	eachField(declared.named.Type().Underlying(), "", func(path string, field types.Object) {
		text := x.fieldComment(field)
		if text == "" {
			return
		}
		if comments.Fields == nil {
			comments.Fields = map[string]string{}
		}
		comments.Fields[path] = text
	})
	return comments, err
}

// eachField visits the exported fields of a struct, and of the structs that are declared in place within it.
// Of an interface, such as a protobuf service's, it visits the methods.
func eachField(t types.Type, prefix string, visit func(path string, field types.Object)) {
	switch t := types.Unalias(t).(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				visit(prefix+field.Name(), field.Origin())
				eachField(field.Type(), prefix+field.Name()+".", visit)
			}
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			if method.Exported() && prefix == "" {
				visit(method.Name(), method.Origin())
			}
		}
	case interface{ Elem() types.Type }: // a pointer, slice, array or map
		eachField(t.Elem(), prefix, visit)
	}
}
