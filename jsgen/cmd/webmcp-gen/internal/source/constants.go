package source

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// openDirective, in a type's comment, says that the type may hold more than its constants.
const openDirective = "//webmcp:open"

// A member is one constant of a type.
type member struct {
	name, value string
	// scaled reports that it is made by shifting or multiplying, as flags and units are.
	scaled bool
	// unknown reports that its value comes from source that could not be read.
	unknown bool
}

// landmarkName matches a constant that marks a place in a range, as MaxSize and defaultLocale do.
var landmarkName = regexp.MustCompile(`^([Mm]in|[Mm]ax|[Dd]efault)[A-Z]|[a-z](Min|Max|Default)$`)

// constantsOf returns the values that a type may hold, if its constants are all of them, and for
// integers a sentence that names them.
func constantsOf(declared declaration, underlying *types.Basic) (enum []string, legend string, err error) {
	isInteger := underlying.Info()&types.IsInteger != 0
	if !isInteger && underlying.Info()&types.IsString == 0 {
		return nil, "", nil
	}
	members := membersOf(declared)
	if i := slices.IndexFunc(members, func(m member) bool { return m.unknown }); i >= 0 {
		return nil, "", fmt.Errorf("the value of %s cannot be worked out", members[i].name)
	}
	if isInteger && slices.ContainsFunc(members, func(m member) bool { return token.IsExported(m.name) }) {
		for !token.IsExported(members[len(members)-1].name) {
			members = members[:len(members)-1] // it counts the others, as numColours does
		}
	}

	var names []string
	choices := 0
	for _, m := range members {
		if !landmarkName.MatchString(m.name) {
			choices++
		}
		if !slices.Contains(enum, m.value) {
			enum, names = append(enum, m.value), append(names, m.value+" = "+m.name)
		}
	}
	// One constant alone is a special value among many, as SystemUser is for a UserID.
	isOpen := choices <= 1 || declared.doc != nil && slices.ContainsFunc(declared.doc.List, func(c *ast.Comment) bool { return c.Text == openDirective })
	if isInteger && len(names) > 0 {
		legend = strings.Join(names, ", ") + "."
		isOpen = isOpen || areFlags(enum) || slices.ContainsFunc(members, func(m member) bool { return m.scaled })
	}
	if isOpen {
		enum = nil
	}
	return enum, legend, nil
}

// areFlags reports whether integers are written out as 1, 2, 4 and so on, with or without 0.
func areFlags(values []string) bool {
	flags := 0
	for _, value := range values {
		n, err := strconv.ParseUint(value, 10, 64)
		if err != nil || bits.OnesCount64(n) > 1 {
			return false
		}
		flags += bits.OnesCount64(n)
	}
	return flags >= 3
}

// membersOf returns the constants that the type's own package declares, in source order.
func membersOf(declared declaration) []member {
	var members []member
	for _, file := range declared.pkg.files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
				members = append(members, membersIn(group, declared)...)
			}
		}
	}
	return members
}

func membersIn(group *ast.GenDecl, declared declaration) []member {
	var members []member
	var expressions []ast.Expr // a line with none repeats those of the line before
	for _, spec := range group.Specs {
		line, _ := spec.(*ast.ValueSpec)
		if len(line.Values) > 0 {
			expressions = line.Values
		}
		for i, name := range line.Names {
			c, _ := declared.pkg.info.Defs[name].(*types.Const)
			if c == nil || name.Name == "_" || !types.Identical(c.Type(), declared.named.Type()) {
				continue
			}
			value := c.Val().ExactString()
			if c.Val().Kind() == constant.String {
				value = constant.StringVal(c.Val())
			}
			members = append(members, member{name.Name, value, isScaled(expressions[i]), c.Val().Kind() == constant.Unknown})
		}
	}
	return members
}

func isScaled(expression ast.Expr) bool {
	for node := range ast.Preorder(expression) {
		if operation, ok := node.(*ast.BinaryExpr); ok && slices.Contains([]token.Token{token.SHL, token.MUL, token.OR}, operation.Op) {
			return true
		}
	}
	return false
}
