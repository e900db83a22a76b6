package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/jsgen/cmd/webmcp-gen/internal/source"
)

// commentsFile is written into the user's package. Go initialises a package's files in the
// order of their names, and this one must come before any that makes a registry.
const commentsFile = "00_webmcp_comments.go"

// readComments runs the program once to learn which types its tools use, and reads their
// source. It leaves the comments where the next run finds them, and returns the file to write.
func (j job) readComments(p *program, log io.Writer) ([]byte, error) {
	var firstLog bytes.Buffer // the next run would say it all again
	if _, err := p.run(&firstLog); err != nil {
		_, _ = firstLog.WriteTo(log)
		return nil, err
	}
	asked, err := os.ReadFile(p.tempFile("TYPES"))
	if err != nil {
		return nil, err
	}
	typeNames := slices.Compact(slices.Sorted(strings.FieldsSeq(string(asked))))

	// The generated file is left out, so that one which no longer compiles can be replaced.
	replace := maps.Clone(p.standIns)
	replace[filepath.Join(p.target.Dir, commentsFile)] = deleted
	overlay, err := p.writeOverlay("source", replace)
	if err != nil {
		return nil, err
	}
	types, err := source.Read(typeNames, source.Config{
		Dir: j.dir, BuildFlags: j.buildFlags("-overlay", overlay), Env: hostEnvironment(),
		Warn: func(text string) { _, _ = fmt.Fprintln(log, "webmcp-gen: warning:", text) },
	})
	if err != nil {
		return nil, fmt.Errorf("reading the source: %w", err)
	}
	data, _ := json.Marshal(types) // strings always encode
	if err := os.WriteFile(p.tempFile("COMMENTS"), data, 0o600); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := shims.ExecuteTemplate(&file, "generated.go.tmpl", map[string]any{"Package": p.target.Package, "Types": types}); err != nil {
		return nil, err
	}
	return format.Source(file.Bytes())
}

// checkComments fails if the package's file is not the fresh one. Line endings do not count.
func (j job) checkComments(fresh []byte) error {
	present, _ := os.ReadFile(j.path(commentsFile)) // a file that cannot be read is reported as missing
	if !bytes.Equal(bytes.ReplaceAll(present, []byte("\r\n"), []byte("\n")), fresh) {
		return fmt.Errorf("stale or missing: %s; run go generate", commentsFile)
	}
	return nil
}
