package webmcp_test

import "testing"

func TestForgottenOriginIsNamed(t *testing.T) {
	for _, test := range []struct {
		name, origin, site string
		readable           bool
	}{
		{"another port", "http://example.com:3000", "same-site", true},
		{"a development server", "http://localhost:5173", "cross-site", true},
		{"an unrelated site", "https://other.example", "cross-site", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			r, c := newCounter()
			preflight := serve(r, request("OPTIONS", "/call/add", "", "Origin", test.origin, "Sec-Fetch-Site", test.site,
				"Access-Control-Request-Headers", "content-type,webmcp-version"))
			refusal := post(r, "/call/add", `{"n":1}`, "Origin", test.origin, "Sec-Fetch-Site", test.site, "Webmcp-Version", "v")
			refusal.want(t, 403, "FORBIDDEN", test.origin, "was not run", "WithTrustedOrigins")
			equal(t, c.runs.Load(), 0)

			read := serve(r, request("GET", "/tools.json", "", "Origin", test.origin, "Sec-Fetch-Site", test.site, "Webmcp-Version", "v"))
			allows := func(got reply) bool { return got.Header().Get("Access-Control-Allow-Origin") != "" }
			if allows(preflight) != test.readable || allows(refusal) != test.readable || allows(read) {
				t.Errorf("the page may read the preflight: %v, the refusal: %v, the manifest: %v; want %v, %[4]v, false",
					allows(preflight), allows(refusal), allows(read), test.readable)
			}
		})
	}
}
