package webmcp

import "net/http"

// PageHeaders wraps the handler of pages that offer tools. It sets
// Origin-Agent-Cluster: ?1, without which some builds of Chromium list no tools,
// and an Origin-Trial header for each token, which turns WebMCP on for visitors
// who have not set the browser's flag.
func PageHeaders(next http.Handler, originTrialTokens ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Origin-Agent-Cluster", "?1")
		for _, token := range originTrialTokens {
			if token != "" {
				w.Header().Add("Origin-Trial", token)
			}
		}
		next.ServeHTTP(w, req)
	})
}
