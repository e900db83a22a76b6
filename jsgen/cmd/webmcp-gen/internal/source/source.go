// Package source reads what reflection cannot see of a type: its comments and its constants.
package source

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gowebmcp/sdk/schema"
)

// Config says how the packages are built. The one in the current directory may be package main.
type Config struct {
	BuildFlags, Env []string
	Warn            func(string)
}

// A declaration is a named type and the syntax that declares it.
type declaration struct {
	pkg   *packages.Package
	named *types.TypeName
	doc   *ast.CommentGroup
}

// An index holds what some packages declare.
type index struct {
	// declarations are by full name. Types that are declared inside functions may share one.
	declarations map[string][]declaration
	// fieldComments are by the position of a field's name.
	fieldComments map[token.Pos]string
}

// Read returns the comments of the types that have any. A type's name starts with its
// package's path, as in example.com/shop.Order, or with "main".
func Read(typeNames []string, config Config) (map[string]schema.Comments, error) {
	paths := map[string]bool{}
	for _, name := range typeNames {
		paths[name[:strings.LastIndexByte(name, '.')]] = true
	}
	found, err := load(paths, config)
	if err != nil {
		return nil, err
	}
	// The fields of "type Order db.Order" are declared in a package that nothing else may name.
	known := len(paths)
	for _, name := range typeNames {
		for _, declared := range found.declarations[name] {
			eachField(declared.named.Type().Underlying(), "", func(_ string, field *types.Var) { paths[pathOf(field.Pkg())] = true })
		}
	}
	if len(paths) > known {
		found, err = load(paths, config)
		if err != nil {
			return nil, err
		}
	}

	all := map[string]schema.Comments{}
	for _, name := range typeNames {
		switch candidates := found.declarations[name]; {
		case len(candidates) > 1:
			config.Warn(fmt.Sprintf("%d types are named %s, so their comments cannot be told apart; rename those inside functions", len(candidates), name))
		case len(candidates) == 1:
			comments := found.commentsOn(candidates[0])
			if comments.Doc+comments.Legend != "" || len(comments.Fields)+len(comments.Enum) > 0 {
				all[name] = comments
			}
		}
	}
	return all, nil
}

// pathOf names a package as reflection does in a program.
func pathOf(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func load(paths map[string]bool, config Config) (*index, error) {
	found := &index{map[string][]declaration{}, map[token.Pos]string{}}
	if len(paths) == 0 {
		return found, nil
	}
	patterns := slices.Sorted(maps.Keys(paths))
	if i := slices.Index(patterns, "main"); i >= 0 {
		patterns[i] = "."
	}
	loaded, err := packages.Load(&packages.Config{
		Mode:       packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
		BuildFlags: config.BuildFlags, Env: config.Env,
	}, patterns...)
	if err != nil {
		return nil, err
	}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		for _, file := range pkg.Syntax {
			found.addFile(pkg, file)
		}
	}
	return found, nil
}

func (x *index) addFile(pkg *packages.Package, file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.Field:
			x.addField(node)
		case *ast.GenDecl:
			x.addTypes(pkg, node)
		}
	}
}

func (x *index) addField(field *ast.Field) {
	text := prose(field.Doc)
	if text == "" {
		text = prose(field.Comment)
	}
	for _, name := range field.Names {
		x.fieldComments[name.Pos()] = text
	}
}

func (x *index) addTypes(pkg *packages.Package, group *ast.GenDecl) {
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
		named, _ := pkg.TypesInfo.Defs[typeSpec.Name].(*types.TypeName)
		name := pathOf(pkg.Types) + "." + typeSpec.Name.Name
		x.declarations[name] = append(x.declarations[name], declaration{pkg, named, doc})
	}
}

func (x *index) commentsOn(declared declaration) schema.Comments {
	var comments schema.Comments
	switch underlying := declared.named.Type().Underlying().(type) {
	case *types.Basic:
		comments.Enum, comments.Legend = constantsOf(declared, underlying)
	case *types.Struct:
		comments.Doc = prose(declared.doc)
	}
	eachField(declared.named.Type().Underlying(), "", func(path string, field *types.Var) {
		text := x.fieldComments[field.Origin().Pos()]
		if text == "" {
			return
		}
		if comments.Fields == nil {
			comments.Fields = map[string]string{}
		}
		comments.Fields[path] = text
	})
	return comments
}

// eachField visits the exported fields of a struct, and of the structs that are declared in place within it.
func eachField(t types.Type, prefix string, visit func(path string, field *types.Var)) {
	switch t := types.Unalias(t).(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				visit(prefix+field.Name(), field)
				eachField(field.Type(), prefix+field.Name()+".", visit)
			}
		}
	case interface{ Elem() types.Type }: // a pointer, slice, array or map
		eachField(t.Elem(), prefix, visit)
	}
}
