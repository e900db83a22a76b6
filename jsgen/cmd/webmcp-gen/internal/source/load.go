package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
)

// A goPackage is what the go command says of a package, and then what its source says.
type goPackage struct {
	ImportPath, Dir string
	// CompiledGoFiles are those that the build tags choose, after cgo has translated them.
	CompiledGoFiles []string
	// ImportMap has the imports whose package has another path, as the standard library's vendored ones do.
	ImportMap map[string]string
	// DepOnly reports that the package was not asked for, but only imported.
	DepOnly bool

	files []*ast.File
	types *types.Package
	info  *types.Info
}

// load reads packages, and all that they import, from source. The compiler's export data would be
// quicker to read, but its format is private and changes with each release of Go.
func load(patterns []string, config Config) (map[string]*goPackage, error) {
	listed, err := list(patterns, config)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	if err := parseAll(positions, listed); err != nil {
		return nil, err
	}
	byPath := map[string]*goPackage{}
	for _, pkg := range listed {
		pkg.check(positions, byPath)
		byPath[pkg.ImportPath] = pkg
	}
	return byPath, nil
}

// list returns each package after those that it imports. One that does not exist has no files: the
// SDK asks for a service's comments in each package where a generator may have put them.
func list(patterns []string, config Config) ([]*goPackage, error) {
	cmd := exec.Command("go", "list", "-e", "-deps", "-compiled", "-pgo=off", "-json=ImportPath,Dir,CompiledGoFiles,ImportMap,DepOnly")
	var complaint bytes.Buffer
	cmd.Args = append(append(cmd.Args, config.BuildFlags...), patterns...)
	cmd.Dir, cmd.Env, cmd.Stderr = config.Dir, config.Env, &complaint
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	var listed []*goPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		pkg := new(goPackage)
		if err := decoder.Decode(pkg); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		listed = append(listed, pkg)
	}
	return listed, nil
}

func parseAll(positions *token.FileSet, packages []*goPackage) error {
	var parsers sync.WaitGroup
	turns, errs := make(chan struct{}, runtime.GOMAXPROCS(0)), make([]error, len(packages))
	for i, pkg := range packages {
		turns <- struct{}{}
		parsers.Go(func() {
			errs[i] = pkg.parse(positions)
			<-turns
		})
	}
	parsers.Wait()
	return errors.Join(errs...)
}

// parse keeps only the declarations of a package that is merely imported. It passes over syntax
// there that it does not know, which a generator that was built by an older Go may meet.
func (pkg *goPackage) parse(positions *token.FileSet) error {
	for _, path := range pkg.CompiledGoFiles {
		if !filepath.IsAbs(path) {
			path = filepath.Join(pkg.Dir, path)
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil && (file == nil || !pkg.DepOnly) {
			return err
		}
		if pkg.DepOnly {
			dropBodies(file)
		}
		pkg.files = append(pkg.files, file)
	}
	return nil
}

func dropBodies(file *ast.File) {
	file.Comments = nil // those of fields are kept by the fields
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body, function.Doc = nil, nil
		}
	}
}

// check works out the package's types and constants. The compiler has accepted it already, so an
// error here matters only if it leaves a tool's type or constant unknown, which [Read] reports.
func (pkg *goPackage) check(positions *token.FileSet, imported map[string]*goPackage) {
	if pkg.ImportPath == "unsafe" {
		pkg.types = types.Unsafe
		return
	}
	config := types.Config{
		Importer: importer{pkg, imported}, Sizes: types.SizesFor("gc", runtime.GOARCH),
		IgnoreFuncBodies: pkg.DepOnly, Error: func(error) {},
	}
	if !pkg.DepOnly {
		pkg.info = &types.Info{Defs: map[*ast.Ident]types.Object{}}
	}
	pkg.types, _ = config.Check(pkg.ImportPath, positions, pkg.files, pkg.info)
}

// An importer gives one package those that it imports.
type importer struct {
	into     *goPackage
	imported map[string]*goPackage
}

func (i importer) Import(path string) (*types.Package, error) {
	if mapped, ok := i.into.ImportMap[path]; ok {
		path = mapped
	}
	if pkg := i.imported[path]; pkg != nil {
		return pkg.types, nil
	}
	return nil, fmt.Errorf("go list did not name %s", path)
}
