// Package graphviz is the child process behind layout.Dot. It has a process to itself because go-graphviz can't be
// cancelled, isn't safe for concurrent use, stalls other goroutines and never returns memory.
//
// Importing it loads Graphviz at start-up, so only the program's entry point and a TestMain should:
//
//	if graphviz.IsChild() {
//		os.Exit(graphviz.Serve())
//	}
package graphviz

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	gographviz "github.com/goccy/go-graphviz"

	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/layout/graphviz/internal/wasmcache"
)

// This runs after go-graphviz's own initialisation, which is the only user of the cache.
func init() { wasmcache.Release() }

// IsChild reports whether layout.Dot started this process.
func IsChild() bool { return len(os.Args) == 2 && os.Args[1] == layout.ChildArg }

// Serve answers the one request on standard input and returns the exit status.
func Serve() int {
	// WebAssembly code can't be preempted. The goroutine that watches the parent needs a thread of its own, and no
	// garbage collection may stop it while waiting for that code.
	runtime.GOMAXPROCS(2)
	debug.SetGCPercent(-1)

	stdin := bufio.NewReader(os.Stdin)
	request, err := stdin.ReadBytes(layout.RequestEnd)
	if err == nil {
		go exitAtEnd(stdin)
		err = render(request[:len(request)-1], os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// exitAtEnd ends the process when the parent's end of the pipe closes, as it does however the parent dies.
func exitAtEnd(stdin io.Reader) {
	_, _ = io.Copy(io.Discard, stdin)
	os.Exit(1)
}

func render(dot []byte, w io.Writer) error {
	ctx := context.Background()
	engine, err := gographviz.New(ctx)
	if err != nil {
		return err
	}
	graph, err := gographviz.ParseBytes(dot)
	if err != nil {
		return err
	}
	return engine.Render(ctx, graph, "json0", w)
}
