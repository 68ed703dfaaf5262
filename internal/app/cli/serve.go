package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/daemon"
	"github.com/lode/lode/internal/app/mcp"
	"github.com/lode/lode/internal/app/ops"
	"github.com/lode/lode/internal/app/stdio"
)

// servers are the commands that run until they are stopped.
func (a *app) servers() []*cobra.Command {
	var addr string
	var requireProject bool
	mcpCmd := a.server(&cobra.Command{
		Use: "mcp", GroupID: "Agents", Short: "Serve the Model Context Protocol",
		Long: "Serve the Model Context Protocol.\n\n" +
			"The root is --root, else the client's, else the working directory's. Indexing starts in the background after the handshake. " +
			"Over HTTP, clients must send the bearer token in LODE_MCP_TOKEN; without that variable, one is made and printed.",
		Example: examples([]string{"lode mcp", "lode mcp --http 127.0.0.1:8765"}),
	}, func(ctx context.Context) error { return a.serveMCP(ctx, addr, requireProject) })
	mcpCmd.Flags().StringVar(&addr, "http", "", "serve streamable HTTP on this loopback `ADDR` in place of stdio")
	mcpCmd.Flags().BoolVar(&requireProject, "require-project", false,
		"without a root, serve the working directory only if it is in a git work tree")
	return []*cobra.Command{
		mcpCmd,
		a.uiCommand(),
		a.hookCommand(),
		a.server(&cobra.Command{
			Use: "daemon", GroupID: "Agents", Short: "Answer JSON requests, one a line, on stdin and stdout",
			Long: "Answer JSON requests, one a line, on stdin and stdout.\n\n" +
				`The first line out is {"ok":true,"status":"ready"}. A request names a command and its arguments, and gets ` +
				`{"ok":true,"result":...} or {"ok":false,"error":"..."}.`,
			Example: examples([]string{`echo '{"cmd":"context","args":{"q":"retry","limit":3}}' | lode daemon`}),
		}, a.serveDaemon),
		a.server(&cobra.Command{
			Use:     "watch",
			GroupID: "Index",
			Short:   "Re-index on each change until interrupted",
			Long:    "Re-index on each change until interrupted.\n\nQueries are fresh without it; it only does their indexing ahead of time.",
			Example: examples([]string{"lode watch"}),
		}, a.watch),
	}
}

const heapFloor = 16 << 20

// server makes cmd run serve, for which a signal is the ordinary way to end.
func (a *app) server(cmd *cobra.Command, serve func(context.Context) error) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a.started, a.options.Watch = true, true
		// The index is mapped, so the heap is tiny and would be collected every few calls. Untouched, this takes no memory.
		defer runtime.KeepAlive(make([]byte, heapFloor))
		if err := serve(cmd.Context()); cmd.Context().Err() == nil {
			return err
		}
		return nil
	}
	return cmd
}

func (a *app) serveMCP(ctx context.Context, addr string, requireProject bool) error {
	config := mcp.Config{Root: a.root, Options: a.options, RequireProject: requireProject, Log: a.console.notice}
	if addr == "" {
		ctx, cancel := stdio.WhileParentLives(ctx)
		defer cancel()
		return mcp.ServeStdio(ctx, config, stdio.ClaimStdin(), stdio.ClaimStdout())
	}
	l, err := mcp.Listen(addr)
	if err != nil {
		return err
	}
	token := os.Getenv("LODE_MCP_TOKEN")
	a.console.notice(fmt.Sprintf("serving MCP at http://%s/mcp", l.Addr()))
	if token == "" {
		token = rand.Text()
		a.console.notice("clients must send Authorization: Bearer " + token)
	}
	return mcp.ServeHTTP(ctx, config, l, token)
}

func (a *app) serveDaemon(ctx context.Context) error {
	ctx, cancel := stdio.WhileParentLives(ctx)
	defer cancel()
	return a.withRepo(func(repo *lode.Repo) error { return daemon.Serve(ctx, repo, stdio.ClaimStdin(), stdio.ClaimStdout()) })
}

func (a *app) watch(ctx context.Context) error {
	ctx, cancel := context.WithCancel(lode.WithObserver(ctx, a.console.observer()))
	defer cancel()
	return a.withRepo(func(repo *lode.Repo) error {
		a.console.notice("watching " + repo.Root() + "; Ctrl-C stops")
		var printErr error
		err := repo.Watch(ctx, func(s lode.SyncResult) {
			printErr = a.print(ops.Synced(s))
			if printErr != nil {
				cancel()
			}
		})
		if printErr != nil {
			return printErr
		}
		return err
	})
}
