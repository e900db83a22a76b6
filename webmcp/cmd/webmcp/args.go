package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

const usage = `Usage:
  webmcp list URL              list the page's tools
  webmcp call URL TOOL [JSON]  call one as an agent does; JSON of - reads standard input
  webmcp doctor URL            say why the page has no tools, and lint those it has
  webmcp login URL             sign in by hand, and keep that profile for later commands
  webmcp diff OLD NEW          compare two tools.json, files or URLs, and fail if a caller may break

The browser is the one that WEBMCP_BROWSER names, or else the one installed.

Exit codes:
  0 success    1 the tool failed, or doctor or diff found a fault    2 wrong usage
  3 no browser, or the page or file did not load    4 no such tool, or none    5 timeout

Flags, before or after the arguments:`

type command struct {
	verb, tool        string
	url               *url.URL
	input             json.RawMessage
	json, public, try bool
	cookies           []*http.Cookie
	header            http.Header
	localStorage      map[string]string
	hasProfile        bool
	browserFlags      []string
	timeout           time.Duration
	wait              time.Duration
	cancelAfter       time.Duration
	approve           bool
	person            browser.Values
	// wasAsked reports that the call has put a question to the person.
	wasAsked bool
	views    []string
	// manifests are diff's arguments, and accepted has the lines of --accept.
	manifests, accepted []string
	// files are the values of --file.
	files          []string
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (c *command) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("webmcp", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.BoolVar(&c.public, "public", false, "doctor: expect an origin-trial token on localhost too")
	flags.BoolVar(&c.try, "try", false, "doctor: call each read-only tool that needs no input")
	flags.DurationVar(&c.timeout, "timeout", 30*time.Second, "give up after this long")
	flags.DurationVar(&c.wait, "wait", 2*time.Second, "how long after loading to wait for tools")
	flags.BoolVar(&c.approve, "approve", false, "call: give the person's approval, if the tool asks for it")
	flags.DurationVar(&c.cancelAfter, "cancel-after", 0, "call: cancel the call after this long")
	flags.Func("accept", "diff: pass the breaks that this `file` lists, one to a line", c.accept)
	flags.Func("view", "first open the view with this `name`; may be repeated", func(name string) error {
		c.views = append(c.views, name)
		return nil
	})
	flags.Func("file", "call: add a file to the input, written `field=path`, or field[]=path for a list; may be repeated", func(text string) error {
		c.files = append(c.files, text)
		return nil
	})
	flags.Func("person", "call: fill in one of the person's own fields, written `field=value`, or field=@path for a file; may be repeated", c.addPersonsValue)
	flags.Func("cookie", "send these cookies, written `name=value; other=value`; may be repeated", func(text string) error {
		cookies, err := http.ParseCookie(text)
		c.cookies = append(c.cookies, cookies...)
		return err
	})
	flags.Func("header", "send this header to the page's origin, written `'Name: value'`; may be repeated", c.addHeader)
	flags.Func("local-storage", "store this for the page's origin before it loads, written `key=value`; may be repeated", func(text string) error {
		key, value, ok := strings.Cut(text, "=")
		if c.localStorage[key] = value; !ok {
			return errors.New("write it as key=value")
		}
		return nil
	})
	flags.Func("profile", "use the browser profile in this `directory`, which no running browser may have open", func(dir string) error {
		// The defaults would hide the keychain that encrypts the profile's cookies.
		c.browserFlags = append(c.browserFlags, "--user-data-dir="+dir, "--password-store=false", "--use-mock-keychain=false")
		c.hasProfile = true
		return nil
	})
	flags.Func("browser-flag", "pass this `flag` to the browser; may be repeated", func(text string) error {
		c.browserFlags = append(c.browserFlags, text)
		return nil
	})
	return flags
}

// A verb says how many words a command has, and which flags have an effect on it.
type verb struct {
	words []int
	flags string
}

const pageFlags = "json timeout wait view cookie header local-storage profile browser-flag"

var verbs = map[string]verb{
	"list":   {[]int{2}, pageFlags},
	"call":   {[]int{3, 4}, pageFlags + " approve cancel-after file person"},
	"doctor": {[]int{2}, pageFlags + " public try"},
	"login":  {[]int{2}, "browser-flag"},
	"diff":   {[]int{3}, "json timeout accept cookie header"},
}

func (c *command) checkFlags(flags *flag.FlagSet) (err error) {
	flags.Visit(func(given *flag.Flag) {
		if !slices.Contains(strings.Fields(verbs[c.verb].flags), given.Name) {
			err = fmt.Errorf("--%s has no effect on %s; remove it", given.Name, c.verb)
		}
	})
	switch {
	case err != nil:
		return err
	case c.timeout <= 0 || c.wait < 0 || c.cancelAfter < 0:
		return errors.New("--timeout must be positive, and --wait and --cancel-after not negative")
	case c.cancelAfter >= c.timeout:
		return errors.New("--cancel-after has no effect unless it is shorter than --timeout")
	}
	return nil
}

func (c *command) addHeader(text string) error {
	name, value, ok := strings.Cut(text, ":")
	switch {
	case !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
		return errors.New("write it as 'Name: value'")
	case strings.EqualFold(name, "Cookie"): // the browser would send its own in place of it
		return errors.New("use --cookie for cookies")
	}
	c.header.Add(name, strings.TrimSpace(value))
	return nil
}

func parse(args []string, stdin io.Reader, stdout io.Writer) (*command, error) {
	c := &command{stdin: stdin, stdout: stdout, input: json.RawMessage("{}"), person: browser.Values{}, header: http.Header{}, localStorage: map[string]string{}}
	flags := c.flags()
	var words []string
	for len(args) > 0 {
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			say(stdout, usage)
			flags.SetOutput(stdout)
			flags.PrintDefaults()
		}
		if err != nil {
			return nil, err
		}
		if args = flags.Args(); len(args) > 0 {
			words, args = append(words, args[0]), args[1:]
		}
	}
	if len(words) == 0 || !slices.Contains(verbs[words[0]].words, len(words)) {
		return nil, errors.New("use list URL, call URL TOOL [JSON], doctor URL, login URL or diff OLD NEW")
	}
	c.verb = words[0]
	if err := c.checkFlags(flags); err != nil {
		return nil, err
	}
	if c.verb == "diff" {
		c.manifests = words[1:]
		return c, nil
	}
	var err error
	if c.url, err = url.Parse(words[1]); err != nil || !slices.Contains([]string{"http", "https", "file"}, c.url.Scheme) {
		return nil, fmt.Errorf("%q is not a page's URL; start it with http:// or https://", words[1])
	}
	if c.url.Scheme == "file" && (c.verb == "login" || len(c.cookies)+len(c.header)+len(c.localStorage) > 0) {
		return nil, errors.New("a file has no origin to sign in to; serve the page over HTTP")
	}
	if c.verb == "call" {
		c.tool = words[2]
	}
	if len(words) == 4 {
		if err := c.readInput(words[3]); err != nil {
			return nil, err
		}
	}
	return c, c.addFiles()
}

func (c *command) addPersonsValue(text string) error {
	field, given, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write it as field=value")
	}
	var value any = given
	if path, isFile := strings.CutPrefix(given, "@"); isFile {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		value = webmcp.File{Name: filepath.Base(path), Data: data}
	}
	c.person[field] = append(c.person[field], value)
	return nil
}

// addFiles puts the files that --file names into the input.
func (c *command) addFiles() error {
	if len(c.files) == 0 {
		return nil
	}
	var given map[string]json.RawMessage
	_ = json.Unmarshal(c.input, &given) // readInput has checked it
	input, lists := map[string]any{}, map[string][]webmcp.File{}
	for name, value := range given {
		input[name] = value
	}
	for _, each := range c.files {
		field, path, ok := strings.Cut(each, "=")
		if !ok {
			return fmt.Errorf("write --file %s as field=path", each)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		file := webmcp.File{Name: filepath.Base(path), Data: data}
		if list, isList := strings.CutSuffix(field, "[]"); isList {
			lists[list] = append(lists[list], file)
			input[list] = lists[list]
		} else {
			input[field] = file
		}
	}
	encoded, err := json.Marshal(input)
	c.input = encoded
	return err
}

func (c *command) readInput(arg string) (err error) {
	if c.input = json.RawMessage(arg); arg == "-" {
		if c.input, err = io.ReadAll(c.stdin); err != nil {
			return err
		}
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal(c.input, &object); err != nil || object == nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("the input is not JSON: %w", syntax)
		}
		return errors.New(`the input must be a JSON object, such as {"name":"Ada"}`)
	}
	return nil
}
