package main

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

type finding struct {
	Kind    string `json:"kind"`
	Message string `json:"message"` // the fault, then its remedy
}

type findings []finding

func (f *findings) add(kind, format string, args ...any) {
	if next := (finding{kind, fmt.Sprintf(format, args...)}); !slices.Contains(*f, next) {
		*f = append(*f, next)
	}
}

// diagnose names causes, and leaves out what merely follows from one.
func (e *examination) diagnose() findings {
	found := findings{}
	switch {
	case e.response.Status >= 400:
		found.add("http-status", "%s answered %d. Check the URL, and run webmcp login if it needs a sign-in.", e.URL, e.response.Status)
	case !e.Secure:
		found.add("insecure-origin", "WebMCP does not exist on an insecure origin. Serve the page over HTTPS, or from localhost.")
	case !e.Native:
		found.add("no-api", "The browser has no document.modelContext here. Install a newer Chromium, or leave its WebMCP feature on.")
	case !e.Allowed:
		found.add("permissions-policy", "The Permissions-Policy header turns tools off. Remove tools=(), or write tools=(self).")
	case e.header("Origin-Agent-Cluster") == "?0":
		found.add("origin-agent-cluster", "The header Origin-Agent-Cluster: ?0 makes the browser refuse every tool. Send ?1.")
	default:
		e.checkScripts(&found)
		e.checkBundles(&found)
		if len(found) == 0 && len(e.tools) == 0 {
			e.explainAbsence(&found)
		}
		e.checkTrial(&found)
	}
	for _, message := range e.manifest().Lint() {
		found.add("lint", "%s", message)
	}
	return found
}

// manifest has the tools that the browser lists, without what their author cannot change: the
// browser gives a form with no required control an empty list of them.
func (e *examination) manifest() (m webmcp.Manifest) {
	for _, tool := range e.tools {
		input, err := shape.Parse(tool.InputSchema)
		if err == nil && slices.Contains(e.Forms, tool.Name) {
			tool.InputSchema = input.Document()
		}
		m.Tools = append(m.Tools, webmcp.ManifestTool{Definition: tool})
	}
	return m
}

func (e *examination) checkBundles(found *findings) {
	if e.sdk.Cause == "name-clash" {
		found.add("name-clash", "%s", e.sdk.Message)
	}
	for _, b := range e.bundles {
		switch {
		case b.WrongReply != "":
			found.add("endpoint", "The bundle posts its calls to %s, which %s. Mount the registry there, or name its address in <meta name=\"webmcp-endpoint\">.", b.Endpoint, b.WrongReply)
		case b.OtherRegistry:
			found.add("other-registry", "The bundle posts to %s, which has none of its tools. Set the endpoint to the registry that the bundle was generated from.", b.Endpoint)
		case len(b.Stale) > 0:
			found.add("stale-bundle", "The bundle differs from the server in these tools: %s. Run go generate, and build again.", strings.Join(b.Stale, ", "))
		}
	}
}

func (e *examination) header(name string) string {
	for key, value := range e.response.Headers {
		if strings.EqualFold(key, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

func (e *examination) checkScripts(found *findings) {
	for _, r := range e.Rejections {
		found.add("rejected", "The browser refused the tool %q (%s: %s). A tool needs a name of 1 to 128 of A-Z a-z 0-9 _ . - that no other has, a description, a JSON schema and an execute function.",
			r.Tool, r.Name, r.Message)
	}
	for _, name := range e.Forms {
		if !slices.ContainsFunc(e.tools, func(tool webmcp.Definition) bool { return tool.Name == name }) {
			found.add("form", "The form with toolname=%q is not a tool. Give it a tooldescription, and a name of 1 to 128 of A-Z a-z 0-9 _ . -", name)
		}
	}
	// Looking for the old API does no harm as a fallback; it does where it ends in an error or in no tools.
	crashed := strings.Join(e.console, "\n")
	for _, name := range e.Removed {
		_, member, _ := strings.Cut(name, ".")
		if len(e.tools)+len(e.Rejections) == 0 || strings.Contains(crashed, member+" is not a function") {
			found.add("removed-api", "The page uses %s, which has been removed. Call document.modelContext.registerTool(tool, {signal}), and abort the signal to unregister.", name)
		}
	}
}

// isSignedOutReply reports whether a line of the console is about a request that was refused for
// want of a sign-in. That is normal, unless it was for a script.
func isSignedOutReply(line string) bool {
	address, _, _ := strings.Cut(line, "?")
	refused := strings.Contains(line, "responded with a status of 401") || strings.Contains(line, "responded with a status of 403")
	return refused && !strings.HasSuffix(address, ".js") && !strings.HasSuffix(address, ".mjs")
}

func (e *examination) explainAbsence(found *findings) {
	problems, signIn := slices.DeleteFunc(slices.Clone(e.console), isSignedOutReply), ""
	if len(problems) < len(e.console) {
		signIn = " The page seems to be signed out: if its tools come after signing in, run webmcp login, or pass --cookie, --header or --local-storage."
	}
	switch {
	case len(problems) > 0:
		for _, problem := range problems[:min(len(problems), 5)] {
			line, _, _ := strings.Cut(problem, "\n")
			found.add("page-error", "The page has no tools, and its console says: %s. Fix that first.", strings.TrimSuffix(line, "."))
		}
	case strings.TrimSuffix(e.URL, "/") != strings.TrimSuffix(e.requested, "/") && e.sdk.Cause == "":
		found.add("redirected", "The page led to %s, which has no tools. If that is a sign-in page, run webmcp login, or pass --cookie, --header or --local-storage.", e.URL)
	case e.sdk.Cause == "no-active-scope":
		found.add("no-active-scope", "%s Add data-webmcp-scope to the page, or call activate.%s", e.sdk.Message, signIn)
	default:
		found.add("no-tools", "The page never called document.modelContext.registerTool. Load the script that does; if it is slow to, raise --wait.%s", signIn)
	}
}

// checkTrial looks past the flag that this browser was started with, which visitors lack.
func (e *examination) checkTrial(found *findings) {
	const remedy = "Register this origin for Chrome's WebMCP origin trial, and send its token in an Origin-Trial header."
	var refused []string
	for _, trial := range e.trials {
		if trial.TrialName == "WebMCP" && trial.Status == "Enabled" {
			return
		}
		for _, token := range trial.TokensWithStatus {
			if trial.TrialName == "WebMCP" || token.ParsedToken == nil {
				refused = append(refused, string(token.Status))
			}
		}
	}
	switch {
	case !e.public && isLocal(e.URL): // a developer has the flag, and a token for another origin
	case len(refused) > 0:
		found.add("origin-trial", "The browser refused the page's origin-trial token (%s). %s", strings.Join(refused, ", "), remedy)
	default:
		found.add("origin-trial", "The page has no origin-trial token, so only visitors who set a browser flag get WebMCP. %s", remedy)
	}
}

func isLocal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "file" || ip.IsLoopback() || strings.HasSuffix("."+u.Hostname(), ".localhost")
}
