package main

import (
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsQueriesNameWhatIsExported(t *testing.T) {
	server, scrape := routes(), httptest.NewRecorder()
	server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/webmcp/call/add_todo", nil))
	server.ServeHTTP(scrape, httptest.NewRequest("GET", "/metrics", nil))
	manual, err := os.ReadFile("../../../../docs/production.md")
	if err != nil {
		t.Fatal(err)
	}
	names := regexp.MustCompile(`\b(gen_ai|webmcp|error)_\w+`).FindAllString(string(manual), -1)
	if len(names) == 0 {
		t.Error("the manual has no queries")
	}
	for _, name := range names {
		if !regexp.MustCompile(`\b` + name + `[{=]`).MatchString(scrape.Body.String()) {
			t.Errorf("%s is not exported", name)
		}
	}
	if !strings.Contains(scrape.Body.String(), `error_type="INVALID_INPUT",gen_ai_tool_name="add_todo"`) {
		t.Errorf("the refusal is not in:\n%s", scrape.Body)
	}
}
