// Command webmcp-gen writes the browser bundle for a registry of tools.
//
//	//go:generate go tool webmcp-gen -func Tools -out web/webmcp
//
// It builds the package in the current directory, calls the function that -func
// names, and writes tools.js, tools.d.ts and tools.json into the -out directory. The
// function may be unexported or in package main. It returns a *webmcp.Registry, and
// may return an error too. Its parameters get zero values, and no handler is run.
//
// With -comments it also reads the source of the tools' types, in any package, and writes
// 00_webmcp_comments.go beside the function. Doc comments then describe tools and fields that
// have no description tag, and the constants of a string or integer type are its enum. The
// line //webmcp:open in a type's comment says that it may hold other values too.
//
// With -react it also writes react.js and react.d.ts, which have the hooks useScope, usePageTool
// and useWrites. With -minify=false the runtime stays readable, for a bundler to minify.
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
	"path/filepath"
	"testing/fstest"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
)

func main() {
	var job job
	flag.StringVar(&job.function, "func", "", "the `function` that returns the *webmcp.Registry")
	flag.StringVar(&job.out, "out", "", "the `directory` to write into")
	flag.StringVar(&job.tags, "tags", "", "a comma-separated `list` of build tags")
	flag.BoolVar(&job.comments, "comments", false, "take descriptions and enums from the source, and write "+commentsFile)
	flag.BoolVar(&job.check, "check", false, "write nothing, and fail if the files are stale")
	flag.BoolVar(&job.options.React, "react", false, "also write react.js, with hooks for React")
	minify := flag.Bool("minify", true, "minify the runtime")
	flag.Parse()
	job.options.Readable = !*minify
	if job.function == "" || job.out == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: webmcp-gen -func FUNCTION -out DIRECTORY [-comments] [-react] [-minify=false] [-check] [-tags LIST]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := job.run(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "webmcp-gen:", err)
		os.Exit(1)
	}
}

type job struct {
	// dir is the package's directory. If it is empty, that is the current one.
	dir                 string
	function, out, tags string
	comments, check     bool
	options             jsgen.Options
}

// path resolves a file's name against the package's directory.
func (j job) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(j.dir, name)
}

func (j job) run(log io.Writer) error {
	manifest, comments, err := j.read(log)
	if err != nil {
		return err
	}
	if len(manifest.Tools) == 0 {
		return errors.New(j.function + " returned a registry with no tools; add some with webmcp.Handle")
	}
	for _, finding := range manifest.Lint() {
		_, _ = fmt.Fprintln(log, "webmcp-gen: warning:", finding)
	}
	for _, finding := range manifest.Advice() {
		_, _ = fmt.Fprintln(log, "webmcp-gen: advice:", finding)
	}
	if j.check {
		return j.verify(manifest, comments)
	}
	files, err := j.options.Generate(manifest)
	if err != nil {
		return err
	}
	if err := write(files, j.path(j.out)); err != nil || !j.comments {
		return err
	}
	return write(fstest.MapFS{commentsFile: {Data: comments}}, j.path("."))
}

// read returns the manifest, and with -comments the Go file that gives a binary the same one.
func (j job) read(log io.Writer) (manifest webmcp.Manifest, comments []byte, err error) {
	temp, err := os.MkdirTemp("", "webmcp-gen")
	if err != nil {
		return manifest, nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	program, err := j.build(temp, log)
	if err == nil && j.comments {
		comments, err = j.readComments(program, log)
	}
	if err == nil {
		manifest, err = program.run(log)
	}
	return manifest, comments, err
}

// verify fails if any generated file is stale.
func (j job) verify(manifest webmcp.Manifest, comments []byte) error {
	err := j.options.Check(manifest, os.DirFS(j.path(j.out)))
	if err != nil {
		err = fmt.Errorf("%s: %w", j.out, err)
	}
	if j.comments {
		err = errors.Join(err, j.checkComments(comments))
	}
	return err
}
