package redisstore_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/idempotency"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

type (
	Write struct {
		webmcp.Tool `name:"write" description:"Write once."`
		Orders
	}
	WriteByForm struct {
		webmcp.Tool `name:"write_by_form" description:"Write once." form:"auto"`
		Orders
	}
	// Orders tell a write how to behave.
	Orders struct {
		ID     int  `json:"id"`
		Refuse bool `json:"refuse,omitempty"`
		// Slow makes it last until after its first heartbeat.
		Slow bool `json:"slow,omitempty"`
		Hang bool `json:"hang,omitempty"`
	}
)

// A runLog is a file with a line for each run of a write. It outlives a process that is
// killed, and does not depend on Redis.
type runLog string

func newRunLog(t *testing.T) runLog { return runLog(filepath.Join(t.TempDir(), "runs")) }

func (l runLog) add(id int) error {
	file, err := os.OpenFile(string(l), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, id)
	return errors.Join(err, file.Close())
}

// counts returns how often each write has run.
func (l runLog) counts() map[int]int {
	data, _ := os.ReadFile(string(l)) // there is no file before the first run
	counts := map[int]int{}
	for _, line := range strings.Fields(string(data)) {
		id, _ := strconv.Atoi(line)
		counts[id]++
	}
	return counts
}

func (l runLog) await(id int) {
	for l.counts()[id] == 0 {
		time.Sleep(5 * time.Millisecond)
	}
}

func tools(store webmcp.Store, runs runLog) *webmcp.Registry {
	write := func(in Orders) (int, error) {
		if err := runs.add(in.ID); err != nil {
			return 0, err
		}
		switch {
		case in.Refuse:
			return 0, webmcp.Errorf("REFUSED", "No.")
		case in.Hang:
			select {}
		case in.Slow:
			time.Sleep(1200 * time.Millisecond)
		}
		time.Sleep(time.Duration(in.ID%5) * time.Millisecond)
		return in.ID, nil
	}
	r := webmcp.New(webmcp.WithStore(store), webmcp.WithLogger(slog.New(slog.DiscardHandler)))
	webmcp.Handle(r, func(_ context.Context, in Write) (int, error) { return write(in.Orders) })
	webmcp.Handle(r, func(_ context.Context, in WriteByForm) (int, error) { return write(in.Orders) })
	return r
}

func connect(socket string) *redis.Client {
	return redis.NewClient(&redis.Options{Network: "unix", Addr: socket})
}

// TestMain lets the test binary be a replica.
func TestMain(m *testing.M) {
	socket := os.Getenv("REPLICA_REDIS")
	if socket == "" {
		_ = flag.Set("test.parallel", "8") // these tests mostly wait, and the flag exists
		os.Exit(m.Run())
	}
	idempotency.StoreTimeout = replicaStoreTimeout
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ready http://%s\n", listener.Addr())
	r := tools(redisstore.New(connect(socket), redisstore.Options{}), runLog(os.Getenv("REPLICA_RUNS")))
	mux := http.NewServeMux()
	mux.Handle("/", r)
	mux.Handle("/form", r.FormHandler("write_by_form", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) {
		result.ServeHTTP(w, req)
	}))
	log.Fatal(http.Serve(listener, mux))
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

// A redisServer is a real one, which listens on a Unix socket.
type redisServer struct {
	socket  string
	process *os.Process
	kill    func()
}

func startRedis(t *testing.T) redisServer {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("needs Redis: install redis-server")
	}
	socket := newSocket(t)
	cmd := exec.Command("redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--dir", filepath.Dir(socket))
	_, kill := start(t, cmd)
	return redisServer{socket, cmd.Process, kill}
}

// newSocket avoids t.TempDir, whose path may be too long for a socket.
func newSocket(t *testing.T) string {
	dir, err := os.MkdirTemp("", "redis")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, "s")
}

// pause stops the process. What is sent to it meanwhile waits in its sockets, and is run on resuming.
func (s redisServer) pause(t *testing.T) (resume func()) {
	signal := func(name string) {
		// The shell's kill knows these signals by name, where package syscall lacks them on some systems.
		if err := exec.Command("sh", "-c", fmt.Sprintf("kill -%s %d", name, s.process.Pid)).Run(); err != nil {
			t.Errorf("sending %s to Redis: %v", name, err)
		}
	}
	signal("STOP")
	return func() { signal("CONT") }
}

// newClient returns a client with go-redis's default options, and one connection open.
func newClient(t *testing.T, socket string) *redis.Client {
	client := connect(socket)
	t.Cleanup(func() { _ = client.Close() })
	if err := client.Ping(t.Context()).Err(); err != nil {
		t.Fatal(err)
	}
	return client
}

func startReplica(t *testing.T, socket string, runs runLog) (url string, kill func()) {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "REPLICA_REDIS="+socket, "REPLICA_RUNS="+string(runs))
	return start(t, cmd)
}

// startSlowLink returns a socket that leads to Redis. It passes each packet on once hold has
// returned, even if the client has given up and closed its connection by then.
func startSlowLink(t *testing.T, s redisServer, hold func(packet []byte)) (socket string) {
	socket = newSocket(t)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, s.socket, hold)
		}
	}()
	return socket
}

func relay(client net.Conn, socket string, hold func(packet []byte)) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	go func() { _, _ = io.Copy(client, server) }()
	packet := make([]byte, 64<<10)
	for {
		n, err := client.Read(packet)
		if err != nil {
			return
		}
		hold(packet[:n])
		_, _ = server.Write(packet[:n]) // the client finds out by getting no reply
	}
}
