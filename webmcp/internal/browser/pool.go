package browser

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"
)

// pool has the browsers that nobody is using, by their executable and flags. Each is represented by its
// first tab, which stays blank.
var pool = struct {
	sync.Mutex
	idle map[string][]*Tab
}{idle: map[string][]*Tab{}}

// Borrow is like [Start], but reuses a browser that an earlier caller has finished with. The tab is in a new
// browser context, so it shares no cookies, storage or cache with theirs. A browser has one borrower at a
// time, since its windows share the keyboard focus. Pooled browsers end with the process.
//
// A browser whose flags concern the whole of it, such as its profile, is not pooled.
func Borrow(ctx context.Context, flags []string) (*Tab, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(flags, needsOwnBrowser) {
		return Start(ctx, flags)
	}
	profiles, err := profileDirectory()
	if err != nil { // nothing would delete a pooled browser's profile
		return Start(ctx, flags)
	}
	kind := strings.Join(append([]string{path}, flags...), "\x00")
	for browser := takeIdle(kind); browser != nil; browser = takeIdle(kind) {
		if tab, err := lend(ctx, kind, browser); err == nil {
			return tab, nil
		}
	}
	dir, err := os.MkdirTemp(profiles.path, "")
	if err != nil {
		return nil, err
	}
	browser, err := start(context.Background(), flags, chromedp.UserDataDir(dir), chromedp.Env("TMPDIR="+profiles.path))
	if err != nil {
		return nil, err
	}
	return lend(ctx, kind, browser)
}

// needsOwnBrowser reports whether a flag is about a profile, an extension that lives in one, a debugging
// port or a visible window.
func needsOwnBrowser(flag string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name == "user-data-dir" || name == "load-extension" || name == "headless" || strings.HasPrefix(name, "remote-debugging-")
}

func takeIdle(kind string) (browser *Tab) {
	pool.Lock()
	defer pool.Unlock()
	if idle := pool.idle[kind]; len(idle) > 0 {
		browser, pool.idle[kind] = idle[0], idle[1:]
	}
	return browser
}

// lend opens a tab that lasts until it is closed or ctx ends, which returns the browser to the pool. It ends a
// browser that cannot open one.
func lend(ctx context.Context, kind string, browser *Tab) (*Tab, error) {
	tab, err := open(browser.Context, func() {}, chromedp.WithNewBrowserContext())
	if err != nil {
		browser.Close()
		return nil, err
	}
	closeTab := tab.Close
	tab.Close = sync.OnceFunc(func() {
		closeTab()
		pool.Lock()
		defer pool.Unlock()
		pool.idle[kind] = append(pool.idle[kind], browser)
	})
	context.AfterFunc(ctx, tab.Close)
	return tab, nil
}

// A temporaryDirectory is deleted once the process has ended, which closes the pipe.
type temporaryDirectory struct {
	path string
	pipe io.Closer
}

// profileDirectory returns the directory for the profiles of pooled browsers. A library cannot run code as a
// test binary exits, so a shell waits to delete it.
var profileDirectory = sync.OnceValues(func() (temporaryDirectory, error) {
	path, err := os.MkdirTemp("", "webmcp") // a short name, since the browser puts a socket in it
	if err != nil {
		return temporaryDirectory{}, err
	}
	// It outlives an interrupt, and gives the browsers a moment to end.
	cleaner := exec.Command("sh", "-c", `trap "" INT HUP; read -r _; sleep 1; rm -rf -- "$1"`, "sh", path)
	pipe, err := cleaner.StdinPipe()
	if err == nil {
		err = cleaner.Start()
	}
	if err != nil {
		return temporaryDirectory{}, errors.Join(err, os.Remove(path))
	}
	return temporaryDirectory{path, pipe}, nil
})
