// VisionBoard is a signed-in project-management app whose tools change with the page.
//
// Read tools.go, then goals.go, routes.go and auth.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/mail"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gowebmcp/sdk/examples/internal/serve"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/advisor"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

const samplePassword = "visionboard"

type settings struct {
	addr, db, originTrial, addMember, inspect string
	model                                     model.Client
}

func main() {
	s := settings{model: model.Client{Key: os.Getenv("VISIONBOARD_MODEL_KEY")}}
	flag.StringVar(&s.addr, "addr", "127.0.0.1:8081", "the address to listen on")
	flag.StringVar(&s.db, "db", "visionboard.db", "the SQLite `file`")
	flag.StringVar(&s.originTrial, "origin-trial", "", "a `token` that turns WebMCP on for visitors")
	flag.StringVar(&s.inspect, "inspector", "", "serve the inspector at /inspector/, and try tools in this `workspace`, such as launch")
	flag.StringVar(&s.addMember, "add-member", "", "add `workspace:email:role`, with the password in VISIONBOARD_PASSWORD, and exit")
	flag.StringVar(&s.model.URL, "model-url", "", "an OpenAI-compatible API, such as http://localhost:11434/v1; its key goes in VISIONBOARD_MODEL_KEY")
	flag.StringVar(&s.model.Chat, "model", "", "the model that writes digests, summaries and roadmaps")
	flag.StringVar(&s.model.Embedding, "embedding-model", "", "the model that ranks searches by meaning")
	flag.DurationVar(&s.model.Timeout, "model-timeout", 30*time.Second, "how long to wait for each of the model's answers")
	flag.Parse()
	if err := run(s); err != nil {
		log.Fatal(err)
	}
}

func run(s settings) error {
	if (s.model.URL == "") != (s.model.Chat+s.model.Embedding == "") {
		return errors.New("give -model-url together with -model, -embedding-model or both")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	db, err := store.Open(ctx, s.db)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // every write is on disk already
	if s.addMember != "" {
		return addMember(ctx, db, s.addMember, os.Getenv("VISIONBOARD_PASSWORD"))
	}

	listener, err := net.Listen("tcp", s.addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr", err)
	}
	sample := false
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() { // their password is public
		sample, err = db.EnsureSample(ctx, samplePassword)
		if err != nil {
			return err
		}
	}
	return serve.Until(ctx, listener, newApp(db, advisor.Advisor{Model: s.model}, sample, s))
}

func addMember(ctx context.Context, db *store.DB, spec, password string) error {
	parts := strings.Split(spec, ":")
	if len(parts) != 3 || !regexp.MustCompile(`^[a-z0-9-]{1,40}$`).MatchString(parts[0]) || !slices.Contains([]store.Role{store.RoleOwner, store.RoleMember, store.RoleViewer}, store.Role(parts[2])) {
		return errors.New("write -add-member as workspace:email:role, with a workspace of a-z 0-9 and -, and the role owner, member or viewer")
	}
	address, err := mail.ParseAddress(parts[1])
	if err != nil {
		return fmt.Errorf("%q: %w", parts[1], err)
	}
	if len(password) < 8 {
		return errors.New("set VISIONBOARD_PASSWORD to 8 characters or more")
	}
	return db.AddMember(ctx, parts[0], address.Address, password, store.Role(parts[2]))
}
