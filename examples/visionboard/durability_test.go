package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets the test binary be the app.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_APP") == "" {
		os.Exit(m.Run())
	}
	main()
}

func TestDataSurvivesRestartAndKill(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "board.db")
	launch := func() (*exec.Cmd, string) {
		app := exec.CommandContext(t.Context(), os.Args[0], "-addr", "127.0.0.1:0", "-db", db)
		app.Env, app.Stderr = append(os.Environ(), "BE_THE_APP=1"), os.Stderr
		stdout, _ := app.StdoutPipe()
		if err := app.Start(); err != nil {
			t.Fatal(err)
		}
		url, _ := bufio.NewReader(stdout).ReadString('\n')
		return app, strings.TrimSuffix(url, "/\n")
	}
	app, url := launch()
	member := signIn(url, "member")
	contains(t, member.call("create_goal", `{"title":"Before the restart","objective":"x"}`), "200")
	const comment = "taskId=2&text=Once&webmcp-once=abc"
	member.form("/w/launch/task-comments", comment)
	if app.Process.Signal(os.Interrupt) != nil { // Windows has no such signal
		_ = app.Process.Kill()
	}
	_ = app.Wait()

	// The kill lands among writes. The session, too, has outlived the first process.
	app, member.url = launch()
	contains(t, member.form("/w/launch/task-comments", comment)+member.call("get_task", `{"taskId":2}`), "200 <!doctype", `"total":1`)
	acknowledged := 0
	for strings.HasPrefix(member.call("create_task", `{"milestoneId":1,"title":"Survivor"}`), "200") {
		if acknowledged++; acknowledged == 10 {
			go func() { _ = app.Process.Kill() }()
		}
	}
	_ = app.Wait()

	app, member.url = launch()
	defer func() {
		_ = app.Process.Kill()
		_ = app.Wait()
	}()
	contains(t, member.call("list_goals", ""), "Before the restart")
	kept := strings.Count(member.get("/w/launch/tasks"), ">Survivor<")
	if acknowledged < 10 || kept < acknowledged || kept > acknowledged+1 {
		t.Errorf("%d writes were acknowledged and %d kept", acknowledged, kept)
	}
	contains(t, member.call("search_workspace", `{"query":"survivor"}`), fmt.Sprintf(`"total":%d`, kept))
}
