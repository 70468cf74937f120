// Package app puts the program together. It is part of the Hotlens program, not of its public interface.
package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/BurntSushi/toml"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/cli"
	"github.com/hotlens/hotlens/views/layout/graphviz"
)

// metadata is the part of FyneApp.toml that the running program needs.
type metadata struct {
	Details struct {
		ID, Name, Version string
		Build             int
	}
	Migrations map[string]bool
}

// Main runs the program, given the text of FyneApp.toml, and returns its exit status. It must be called on the main
// goroutine, which the window needs.
func Main(metadataTOML []byte) int {
	if graphviz.IsChild() {
		return graphviz.Serve()
	}
	postponeFirstCollection()
	var meta metadata
	if err := toml.Unmarshal(metadataTOML, &meta); err != nil {
		fmt.Fprintln(os.Stderr, "hotlens: this build has a broken FyneApp.toml:", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a tidy end. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	// A hangup always asks for a tidy end, since a closing terminal can send two. Under nohup it stays ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		var stopHangups context.CancelFunc
		ctx, stopHangups = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stopHangups()
	}

	// GLFW locks this goroutine to its thread, where each wait costs two switches of threads. So only the window runs on it.
	status, windows, closed := make(chan int), make(chan []analysis.Input), make(chan error)
	go func() {
		status <- cli.Run(ctx, os.Args[1:], cli.Env{
			Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
			Version:    meta.Details.Version,
			OpenWindow: func(inputs []analysis.Input) error { windows <- inputs; return <-closed },
		})
	}()
	for {
		select {
		case inputs := <-windows:
			closed <- openWindow(ctx, meta, inputs)
		case code := <-status:
			return code
		}
	}
}

// noWindow returns the error for a window that can't be opened, which points to the way round it.
func noWindow(cause string) error {
	return fmt.Errorf(`%s; the subcommands need none: try "hotlens summary FILE" or "hotlens --help"`, cause)
}
