package redisstore_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

type Write struct {
	webmcp.Tool `name:"write" description:"Write once."`

	ID     int  `json:"id"`
	Refuse bool `json:"refuse,omitempty"`
	Hang   bool `json:"hang,omitempty"`
}

// tools counts each run in Redis, where the count outlives the process.
func tools(client *redis.Client) *webmcp.Registry {
	r := webmcp.New(webmcp.WithStore(redisstore.New(client, redisstore.Options{})))
	webmcp.Handle(r, func(ctx context.Context, in Write) (int, error) {
		if err := client.HIncrBy(ctx, "runs", fmt.Sprint(in.ID), 1).Err(); err != nil {
			return 0, err
		}
		if in.Refuse {
			return 0, webmcp.Errorf("REFUSED", "No.")
		}
		if in.Hang {
			select {}
		}
		time.Sleep(time.Duration(in.ID%5) * time.Millisecond)
		return in.ID, nil
	})
	return r
}

func connect(socket string) *redis.Client {
	return redis.NewClient(&redis.Options{Network: "unix", Addr: socket})
}

// TestMain lets the test binary be a replica.
func TestMain(m *testing.M) {
	socket := os.Getenv("REPLICA_REDIS")
	if socket == "" {
		os.Exit(m.Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ready http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, tools(connect(socket))))
}

// start runs cmd until it prints a line with "ready", and returns the line's last word.
func start(t *testing.T, cmd *exec.Cmd) (word string, kill func()) {
	t.Helper()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	t.Cleanup(kill)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if line := lines.Text(); strings.Contains(strings.ToLower(line), "ready") {
			return line[strings.LastIndex(line, " ")+1:], kill
		}
	}
	t.Fatalf("%s ended early", cmd.Path)
	return "", nil
}

func startRedis(t *testing.T) (client *redis.Client, kill func()) {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("needs Redis: install redis-server")
	}
	dir := t.TempDir()
	socket := filepath.Join(dir, "s")
	_, kill = start(t, exec.Command("redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--dir", dir))
	client = connect(socket)
	t.Cleanup(func() { _ = client.Close() })
	return client, kill
}

func startReplica(t *testing.T, client *redis.Client) (url string, kill func()) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "REPLICA_REDIS="+client.Options().Addr)
	return start(t, cmd)
}

func awaitRun(t *testing.T, client *redis.Client, id int) {
	for !client.HExists(t.Context(), "runs", fmt.Sprint(id)).Val() {
		time.Sleep(5 * time.Millisecond)
	}
}
