// Command webmcp-gen writes the browser bundle for a registry of tools.
//
//	//go:generate go tool webmcp-gen -func Tools -out web/webmcp
//
// It builds the package in the current directory, calls the function that -func
// names, and writes tools.js, tools.d.ts and tools.json into the -out directory. The
// function may be unexported or in package main. It returns a *webmcp.Registry, and
// may return an error too. Its parameters get zero values, and no handler is run.
//
// With -check it writes nothing, and fails if the files are stale. With -tags it
// builds with those tags. It warns of tools that models would find hard to use.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/gowebmcp/sdk/jsgen"
)

func main() {
	var job job
	flag.StringVar(&job.function, "func", "", "the `function` that returns the *webmcp.Registry")
	flag.StringVar(&job.out, "out", "", "the `directory` to write into")
	flag.StringVar(&job.tags, "tags", "", "a comma-separated `list` of build tags")
	flag.BoolVar(&job.check, "check", false, "write nothing, and fail if the files are stale")
	flag.Parse()
	if job.function == "" || job.out == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: webmcp-gen -func FUNCTION -out DIRECTORY [-check] [-tags LIST]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := job.run(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "webmcp-gen:", err)
		os.Exit(1)
	}
}

type job struct {
	function, out, tags string
	check               bool
}

func (j job) run(log io.Writer) error {
	manifest, err := j.readManifest(log)
	if err != nil {
		return err
	}
	if len(manifest.Tools) == 0 {
		return errors.New(j.function + " returned a registry with no tools; add some with webmcp.Handle")
	}
	for _, finding := range manifest.Lint() {
		_, _ = fmt.Fprintln(log, "webmcp-gen: warning:", finding)
	}
	if j.check {
		if err := jsgen.Check(manifest, os.DirFS(j.out)); err != nil {
			return fmt.Errorf("%s: %w", j.out, err)
		}
		return nil
	}
	files, err := jsgen.Generate(manifest)
	if err != nil {
		return err
	}
	return write(files, j.out)
}
