// Command webmcp lists, calls and diagnoses the WebMCP tools of any page, through a
// real browser. It also compares two versions of a tools.json.
//
//	webmcp list URL
//	webmcp call URL TOOL [JSON]
//	webmcp doctor URL
//	webmcp login URL
//	webmcp diff OLD NEW
//
// Run it with -h for its flags and exit codes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

const (
	exitOK      = 0
	exitFault   = 1
	exitUsage   = 2
	exitNoPage  = 3
	exitNoTool  = 4
	exitTimeout = 5
)

// errFault means that the command ran, and has printed what it found wrong.
var errFault = errors.New("fault")

var errNeedsApproval = errors.New("needs the person's approval")

var errNoEffect = errors.New("has no effect")

// startBrowser is a variable so that tests can share browsers.
var startBrowser = browser.Start

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c, err := parse(args, stdin, stdout)
	if errors.Is(err, flag.ErrHelp) {
		return exitOK
	}
	if err != nil {
		say(stderr, "webmcp: %v\nRun webmcp -h for help.", err)
		return exitUsage
	}
	c.stderr = stderr
	if c.verb != "login" { // a person takes their time
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	err = c.execute(ctx)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFault):
		return exitFault
	case errors.Is(err, errNeedsApproval), errors.Is(err, errViewNotOpened):
		say(stderr, "webmcp: %v.", strings.TrimSuffix(err.Error(), "."))
		return exitFault
	case errors.Is(err, errNoEffect):
		say(stderr, "webmcp: %v.", err)
		return exitUsage
	case errors.Is(err, browser.ErrNoTool):
		say(stderr, "webmcp: %v\nTo learn why, run webmcp doctor.", err)
		return exitNoTool
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		say(stderr, "webmcp: no answer in %v; raise --timeout. A call that was begun may have taken effect.", c.timeout)
		return exitTimeout
	}
	say(stderr, "webmcp: %v", err)
	return exitNoPage
}

func (c *command) execute(ctx context.Context) error {
	switch c.verb {
	case "diff":
		return c.diff(ctx)
	case "login":
		return c.login(ctx)
	}
	tab, end, err := c.start(ctx)
	if err != nil {
		return err
	}
	defer end()
	if c.verb == "doctor" {
		return c.doctor(tab)
	}
	response, err := c.load(tab)
	switch {
	case err != nil:
		return err
	case response.Status >= 400:
		return fmt.Errorf("%s answered %d; check the URL, and run webmcp login if it needs a sign-in", response.URL, response.Status)
	case c.verb == "list":
		return c.list(tab)
	}
	return c.call(tab)
}
