// Package mcp serves operations as Model Context Protocol tools.
package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/ops"
	"github.com/lode/lode/internal/app/render"
	"github.com/lode/lode/internal/base/par"
	"github.com/lode/lode/internal/engine"
	"github.com/lode/lode/internal/text/format"
)

// Every client pays for the instructions and the tool list in every session, so they are terse.
// Codex passes on only the first 250 characters, which therefore name every tool.
const (
	instructionsLead = "Up-to-date code index; use before grep or reading files. symbols, show, skeleton: definitions. " +
		"refs: all uses. grep: text. context: code for a task. impact: after edits. graph: routes, paths. " +
		"packages: library APIs. sessions: past work."
	instructions = instructionsLead + " A symbol is a name, Class.method or path:line. " +
		"name@version/path is a package's file. budget is max tokens, default 2000. " +
		"An answer's last lines name what was cut or guessed; pass a --flag that they name as an argument."
)

// Config says what a server serves.
type Config struct {
	// Root is the repository. If it is empty, the client's root is taken, else the working directory's.
	Root    string
	Options lode.Options
	// RequireProject refuses a working directory that is in no git work tree, where no root is named.
	RequireProject bool
	// Log gets lines for the person who runs the server.
	Log func(string)
}

// maxParallel bounds the memory of a burst of calls; the rest queue.
const maxParallel = 16

// shortWait is how long a call waits for the first index before it tries to do without.
const shortWait = time.Second

type server struct {
	Config
	// life ends when the server does, and with it all background work.
	life context.Context
	// askRoots is set where there is one client, whose roots can be the server's.
	askRoots bool
	// patience is how long a call waits for the first index.
	patience time.Duration
	// rootsPatience is how long the client may take to name its roots before the working directory stands in.
	rootsPatience time.Duration
	slots         chan struct{}

	mu      sync.Mutex
	current *workspace
	// lateRoot is the one that the client named after the working directory had stood in.
	lateRoot string
}

func newServer(life context.Context, c Config) *server {
	c.Options.Watch = true
	// An editor with no folder open leaves its placeholder in the arguments.
	if strings.Contains(c.Root, "${") {
		c.Root = ""
	}
	return &server{
		Config: c, life: life, slots: make(chan struct{}, maxParallel),
		patience: 20 * time.Second, rootsPatience: 3 * time.Second,
	}
}

// protocol returns the SDK's server. Nothing is opened until a client has had its handshake.
func (s *server) protocol() *sdk.Server {
	srv := sdk.NewServer(&sdk.Implementation{Name: "lode", Version: ops.Version()}, &sdk.ServerOptions{
		Instructions:       instructions,
		Capabilities:       &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		InitializedHandler: func(_ context.Context, req *sdk.InitializedRequest) { s.workspace(req.Session) },
	})
	srv.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			par.GrowStack()
			session, _ := req.GetSession().(*sdk.ServerSession)
			switch method {
			case "tools/list": // newer clients have no handshake
				defer s.workspace(session)
			case "notifications/roots/list_changed":
				s.leaveWorkspace()
			}
			return next(ctx, method, req)
		}
	})
	for _, t := range tools() {
		srv.AddTool(t.declaration(), func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			text, err := s.call(ctx, t, req)
			if err != nil {
				text += format.SafeLines(format.Clip(err.Error(), 4*defaultBudget))
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	}
	return srv
}

func (s *server) call(ctx context.Context, t tool, req *sdk.CallToolRequest) (text string, err error) {
	defer ops.Recover(&err)
	op, given, unused, err := t.route(req.Params.Arguments)
	if err != nil {
		return "", err
	}
	request := request{op, given, unused}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	progress := newReporter(ctx, req)
	w := s.workspace(req.Session)
	if err := w.awaitOpen(ctx); err != nil {
		return "", err
	}
	needsIndex := !strings.HasPrefix(op.Name, "session ")
	if needsIndex && w.awaitIndex(ctx, min(shortWait, s.patience), progress) != nil {
		// Whatever a few files cannot answer, errors included, waits for the whole index.
		if text, err := s.answer(engine.Early(ctx), w, request, progress); err == nil {
			return text, nil
		}
		if err := w.awaitIndex(ctx, s.patience, progress); err != nil {
			return "", err
		}
	}
	return s.answer(ctx, w, request, progress)
}

// A request is a tool call as an operation. unused names the arguments that it has no use for.
type request struct {
	op     ops.Op
	given  map[string]any
	unused []string
}

func (s *server) answer(ctx context.Context, w *workspace, req request, progress *reporter) (string, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	var notices ops.Notices
	ctx = lode.WithObserver(ctx, lode.Observer{Notice: notices.Add, Progress: progress.report})
	if err := ops.Confine(ctx, w.repo, req.op, req.given); err != nil {
		return "", err
	}
	answer, err := req.op.Call(ops.ForText(ctx), w.repo, req.given)
	if err != nil {
		if ops.ErrorKind(err) != "usage" {
			err = fmt.Errorf("%w\n(root: %s)", err, w.repo.Root())
		}
		return noticeLines(notices.Take()), err
	}
	if w.provisional.Load() {
		notices.Add("the client has not named its folder yet, so this answer is for " + w.repo.Root())
	}
	if len(req.unused) > 0 {
		notices.Add("not used by this action: " + strings.Join(req.unused, ", "))
	}
	answer.Notes = append(answer.Notes, notices.Take()...)
	return answer.Render(render.Style{Budget: defaultBudget}), answer.Err
}

func noticeLines(notices []string) string {
	var p render.Page
	for _, n := range notices {
		p.Note("%s", n)
	}
	return p.Render(render.Style{})
}

// A reporter sends progress notifications for one call, if the client asked for them.
type reporter struct {
	send func(message string, step float64)

	mu   sync.Mutex
	last time.Time
	step float64
}

const progressInterval = 250 * time.Millisecond

func newReporter(ctx context.Context, req *sdk.CallToolRequest) *reporter {
	token := req.Params.GetProgressToken()
	if token == nil {
		return &reporter{}
	}
	return &reporter{send: func(message string, step float64) {
		// Progress is a courtesy; a client that has gone ends the call by itself.
		_ = req.Session.NotifyProgress(
			ctx,
			&sdk.ProgressNotificationParams{ProgressToken: token, Message: message, Progress: step},
		)
	}}
}

func (r *reporter) report(task string, done, total int64) {
	r.say(ops.DescribeProgress(task, done, total))
}

// say counts its own steps: the protocol wants a number that only rises, across tasks.
func (r *reporter) say(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.send != nil && time.Since(r.last) >= progressInterval {
		r.last, r.step = time.Now(), r.step+1
		r.send(message, r.step)
	}
}
