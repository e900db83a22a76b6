package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// standInsForEmbeds returns an overlay with an empty file for each //go:embed pattern that matches nothing yet,
// in the package or in one that it imports. On the first run that is the output, and whatever a bundler makes of it.
func (j job) standInsForEmbeds(pkg target, log io.Writer) map[string]string {
	out := j.out
	if !filepath.IsAbs(out) {
		out = filepath.Join(pkg.Dir, out)
	}
	standIns := map[string]string{}
	// If this fails so does the build, which says why.
	output, _ := j.goCommand("list", "-e", "-deps", "-json=Dir,EmbedPatterns,EmbedFiles,Error", ".").Output()
	for decoder := json.NewDecoder(bytes.NewReader(output)); ; {
		var listed struct {
			Dir           string
			EmbedPatterns []string
			Error         any
		}
		if decoder.Decode(&listed) != nil {
			return standIns
		}
		for _, pattern := range listed.EmbedPatterns {
			if listed.Error == nil || embedsAFile(os.DirFS(listed.Dir), pattern) {
				continue
			}
			file := filepath.Join(listed.Dir, fileMatching(pattern))
			standIns[file] = empty
			if folder := filepath.Dir(file); folder != out && !strings.HasPrefix(out, folder+string(filepath.Separator)) {
				_, _ = fmt.Fprintf(log, "webmcp-gen: note: //go:embed %s matches nothing yet, so an empty file stands in for it\n", pattern)
			}
		}
	}
}

// embedsAFile reports whether a pattern matches a file, or a folder that holds one which it would embed.
func embedsAFile(dir fs.FS, pattern string) bool {
	pattern, takesHidden := strings.CutPrefix(pattern, "all:")
	matches, _ := fs.Glob(dir, pattern) // the build reports a bad pattern
	return slices.ContainsFunc(matches, func(match string) (found bool) {
		_ = fs.WalkDir(dir, match, func(name string, entry fs.DirEntry, err error) error {
			isHidden := !takesHidden && (strings.Contains(name[len(match):], "/.") || strings.Contains(name[len(match):], "/_"))
			if found = err == nil && !entry.IsDir() && !isHidden; found {
				return fs.SkipAll
			}
			return nil
		})
		return found
	})
}

var wildcard = regexp.MustCompile(`[*?]`)

// fileMatching returns the path of a file that a pattern embeds. A last element with no extension is taken for a folder.
func fileMatching(pattern string) string {
	name := wildcard.ReplaceAllString(strings.TrimPrefix(pattern, "all:"), "x")
	if path.Ext(strings.TrimPrefix(path.Base(name), ".")) == "" {
		name += "/index.html"
	}
	return filepath.FromSlash(name)
}
