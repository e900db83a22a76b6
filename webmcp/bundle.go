package webmcp

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// SetBundle serves the files that webmcp-gen or package jsgen made. They may lie
// in any folder of fsys, so an embed.FS can be passed as it is. They are read on
// the next request, which logs any tool that differs from the registry's.
func (r *Registry) SetBundle(fsys fs.FS) {
	load := sync.OnceValue(func() *bundle {
		b, dir, err := readBundle(fsys)
		if err != nil {
			r.log().Error("webmcp: cannot serve the bundle; run go generate and embed its output", "error", err)
		} else if stale := r.staleTools(fsys, dir); len(stale) > 0 {
			r.log().Warn("webmcp: the bundle was made from other declarations; run go generate", "tools", stale)
		}
		return b
	})
	r.bundle.Store(&load)
}

// loadBundle returns nil if there is none.
func (r *Registry) loadBundle() *bundle {
	if load := r.bundle.Load(); load != nil {
		return (*load)()
	}
	return nil
}

type bundle struct {
	plain, gzipped []byte
	version        string
	// isLinked reports that a page has been given the address that has the version.
	isLinked atomic.Bool
}

func readBundle(fsys fs.FS) (b *bundle, dir string, err error) {
	if fsys == nil {
		return nil, "", errors.New("the file system is nil")
	}
	var found []string
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "tools.js" {
			found = append(found, name)
		}
		return err
	})
	if len(found) > 1 { // a page may have a script of that name too
		found = slices.DeleteFunc(found, func(name string) bool {
			_, err := fs.Stat(fsys, path.Join(path.Dir(name), "tools.json"))
			return err != nil
		})
	}
	if err != nil || len(found) != 1 {
		return nil, "", errors.Join(err, errors.New("the file system must hold exactly one generated tools.js"))
	}
	plain, err := fs.ReadFile(fsys, found[0])
	if err != nil {
		return nil, "", err
	}
	// This tells the bundle that its endpoint is the folder from which it was loaded.
	plain = bytes.Replace(plain, []byte("const webmcpServed = false;"), []byte("const webmcpServed = true;"), 1)
	var gzipped bytes.Buffer
	zw, _ := gzip.NewWriterLevel(&gzipped, gzip.BestCompression) // fails only on a bad level
	_, _ = zw.Write(plain)                                       // a buffer takes everything
	_ = zw.Close()
	return &bundle{plain: plain, gzipped: gzipped.Bytes(), version: digest(plain)[:16]}, path.Dir(found[0]), nil
}

// staleTools returns the tools that have been added, removed or changed since the bundle
// in dir was generated.
func (r *Registry) staleTools(fsys fs.FS, dir string) []string {
	var generated Manifest
	data, err := fs.ReadFile(fsys, path.Join(dir, "tools.json"))
	if err != nil || json.Unmarshal(data, &generated) != nil {
		return nil // only the script was handed over
	}
	unmatched := map[string]ManifestTool{}
	for _, t := range generated.Tools {
		unmatched[t.Name] = t
	}
	var stale []string
	for _, t := range r.all() {
		if !sameDeclaration(unmatched[t.Name], t.ManifestTool) {
			stale = append(stale, t.Name)
		}
		delete(unmatched, t.Name)
	}
	return slices.Sorted(slices.Values(slices.AppendSeq(stale, maps.Keys(unmatched))))
}

func sameDeclaration(generated, current ManifestTool) bool {
	// These follow from the schemas, and are not worked out until they are needed.
	generated.Version, generated.OutputVersion = current.Version, current.OutputVersion
	generated.InputTypes, generated.OutputTypes = nil, nil
	a, _ := json.Marshal(generated) // their schemas have been parsed before
	b, _ := json.Marshal(current)
	return bytes.Equal(a, b)
}

const (
	headerOutputVersion = "Webmcp-Output-Version"
	headerStale         = "Webmcp-Stale"
)

// noteStaleBundle tells the page and the log of a call from a bundle that was generated from another
// declaration of the tool. The call goes on, since an open page may only be older than a deploy.
func (r *Registry) noteStaleBundle(w http.ResponseWriter, req *http.Request, t *tool) {
	input, output := header(req, headerVersion), header(req, headerOutputVersion)
	if t == nil || input == "" || input == t.version() && (output == "" || output == t.outputVersion()) {
		return
	}
	w.Header().Set(headerStale, "true")
	t.warnOfStaleBundle.Do(func() {
		r.log().WarnContext(req.Context(), "webmcp: a page's bundle has another input or result for this tool; unless a deploy has just changed it, run go generate", "tool", t.Name)
	})
}

// link returns the address, within the registry's, at which a browser may keep the bundle for good.
func (b *bundle) link() string {
	b.isLinked.Store(true)
	return "tools.js?v=" + b.version
}

var acceptsGzip = regexp.MustCompile(`(^|,)gzip(;q=(1|0\.0*[1-9])[0-9.]*)?(,|$)`)

func (b *bundle) serve(w http.ResponseWriter, req *http.Request) {
	if b == nil {
		writeResult(w, Result{Error: Errorf(CodeNotFound, "The registry has no bundle. Run go generate, and pass its output to SetBundle.")})
		return
	}
	h, content, etag := w.Header(), b.plain, b.version
	if b.isLinked.Load() && req.URL.RawQuery == "" && req.Header.Get("Sec-Fetch-Dest") == "script" {
		// A browser knows a module by its address, so it would load the page's bundle a second time.
		content, etag = []byte(`export * from "./tools.js?v=`+b.version+`";`), etag+"-link"
	} else if acceptsGzip.MatchString(strings.ReplaceAll(req.Header.Get("Accept-Encoding"), " ", "")) {
		content, etag = b.gzipped, etag+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	h.Set("Cache-Control", "no-cache")
	if req.URL.Query().Get("v") == b.version {
		h.Set("Cache-Control", "private, max-age=31536000, immutable")
	}
	h.Add("Vary", "Accept-Encoding")
	h.Add("Vary", "Sec-Fetch-Dest")
	h.Set("Content-Type", "text/javascript; charset=utf-8")
	h.Set("ETag", `"`+etag+`"`)
	http.ServeContent(w, req, "", time.Time{}, bytes.NewReader(content))
}
