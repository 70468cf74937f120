package layout

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// What Dot and package graphviz agree on. The child reads DOT text up to RequestEnd, writes Graphviz's json0 and
// exits. It gives up as soon as its standard input closes.
const (
	// ChildArg is the only argument of the child. It looks like a flag so that a test binary which doesn't serve it
	// refuses it, and doesn't run its tests again.
	ChildArg   = "--graphviz-child"
	RequestEnd = '\x00'
)

// Dot lays a graph out in layers with Graphviz's dot. The work is done by a second process of the running binary,
// which must serve it with package graphviz, and which is killed when ctx ends. It suits only small graphs: see Auto.
func Dot(ctx context.Context, g Graph) (Result, error) {
	if err := g.validate(); err != nil {
		return Result{}, fmt.Errorf("can't lay out the graph: %w", err)
	}
	if len(g.Nodes) == 0 {
		return Result{}, nil
	}
	reply, err := askChild(ctx, dotText(g))
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if err != nil {
		return Result{}, fmt.Errorf("the Graphviz process failed: %w", err)
	}
	result, err := readGeometry(reply, g)
	if err != nil {
		return Result{}, fmt.Errorf("can't read Graphviz's layout: %w", err)
	}
	return result, nil
}

func askChild(ctx context.Context, request string) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(ctx, self, ChildArg)
	child.Stdout, child.Stderr, child.SysProcAttr = &stdout, &stderr, childAttributes()
	stdin, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Linux sends the parent-death signal when the starting thread ends, so no other goroutine may get to end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := child.Start(); err != nil {
		return nil, err
	}
	// The write fails only if the child is gone, and then Wait says why.
	_, _ = io.WriteString(stdin, request+string(RequestEnd))
	if err := child.Wait(); err != nil {
		if cause, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); cause != "" {
			return nil, fmt.Errorf("%s (%w)", cause, err)
		}
		return nil, err
	}
	return stdout.Bytes(), nil
}
