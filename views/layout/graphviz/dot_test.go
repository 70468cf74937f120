package graphviz

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// roleVariable makes the test binary play a small program.
const roleVariable = "HOTLENS_TEST_ROLE"

func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	switch {
	case IsChild() && role == "crash":
		panic("out of order")
	case IsChild() && role == "hang":
		time.Sleep(time.Hour)
	case IsChild():
		os.Exit(Serve())
	case role == "start":
		result, err := layout.Dot(context.Background(), randomGraph(3))
		tmpdir, isSet := os.LookupEnv("TMPDIR")
		fmt.Println(len(result.Nodes), err, tmpdir, isSet)
	default:
		os.Exit(m.Run())
	}
}

// randomGraph returns a spine with short forward edges into fixed slots, and a few loops.
func randomGraph(n int) layout.Graph {
	r := rand.New(rand.NewPCG(1, 2))
	var g layout.Graph
	for i := range n {
		g.Nodes = append(g.Nodes, diagram.Size{W: 40 + 120*r.Float32(), H: 24 + 30*r.Float32()})
		if i > 0 {
			g.Edges = append(g.Edges,
				layout.Edge{From: max(0, i-1-r.IntN(3)), To: i, Weight: 4, Leave: 0.5, Enter: 0.25},
				layout.Edge{From: max(0, i-1-r.IntN(8)), To: i, Enter: 0.75})
		}
		if i%10 == 9 {
			g.Edges = append(g.Edges, layout.Edge{From: i, To: i - 5, Back: true}, layout.Edge{From: i, To: i})
		}
	}
	return g
}

func TestDotGeometry(t *testing.T) {
	for _, n := range []int{1, 40, 200} {
		t.Run(fmt.Sprint(n, " nodes"), func(t *testing.T) {
			g := randomGraph(n)
			result, err := layout.Dot(t.Context(), g)
			if err != nil {
				t.Fatal(err)
			}
			checkNodes(t, g, result)
			checkEdges(t, g, result)
		})
	}
}

func checkNodes(t *testing.T, g layout.Graph, result layout.Result) {
	t.Helper()
	for i, size := range g.Nodes {
		r := result.Nodes[i]
		if r.W != size.W || r.H != size.H || r.X < -1 || r.Y < -1 {
			t.Errorf("node %d of size %v is at %v", i, size, r)
		}
		for j, other := range result.Nodes[:i] {
			if r.X < other.Right() && other.X < r.Right() && r.Y < other.Bottom() && other.Y < r.Bottom() {
				t.Errorf("nodes %d and %d overlap", i, j)
			}
		}
	}
}

func checkEdges(t *testing.T, g layout.Graph, result layout.Result) {
	t.Helper()
	for i, edge := range g.Edges {
		points := result.Edges[i].Points
		if !result.Edges[i].Curved || len(points)%3 != 1 {
			t.Fatalf("edge %d is not a curve: %v", i, result.Edges[i])
		}
		from, to, start, tip := result.Nodes[edge.From], result.Nodes[edge.To], points[0], points[len(points)-1]
		if !edge.Back && edge.From != edge.To && from.Bottom() >= to.Y {
			t.Errorf("edge %d runs against the flow", i)
		}
		if !touches(start, from, edge.Leave, from.Bottom()) || !touches(tip, to, edge.Enter, to.Y) {
			t.Errorf("edge %+v runs from %v to %v, between %v and %v", edge, start, tip, from, to)
		}
	}
}

// touches reports whether p is on r's outline and, if fraction is set, that far along the side at y.
func touches(p diagram.Point, r diagram.Rect, fraction, y float32) bool {
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 3 }
	if fraction > 0 {
		return near(p.X, r.X+fraction*r.W) && near(p.Y, y)
	}
	return near(max(r.X-p.X, p.X-r.Right(), r.Y-p.Y, p.Y-r.Bottom()), 0)
}

func TestDotRefusesBadGraphs(t *testing.T) {
	for want, g := range map[string]layout.Graph{
		"node 0 is NaN by 1":         {Nodes: []diagram.Size{{W: float32(math.NaN()), H: 1}}},
		"edge 0 joins nodes 0 and 1": {Nodes: []diagram.Size{{W: 1, H: 1}}, Edges: []layout.Edge{{To: 1}}},
	} {
		if _, err := layout.Dot(t.Context(), g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChildsCrashIsAnError(t *testing.T) {
	t.Setenv(roleVariable, "crash")
	_, err := layout.Dot(t.Context(), randomGraph(2000))
	if err == nil || !strings.Contains(err.Error(), "out of order") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want the cause in one line", err)
	}
}

func TestCancellingKillsTheChild(t *testing.T) {
	t.Setenv(roleVariable, "hang")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := layout.Dot(ctx, randomGraph(2000)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestChildGivesUpWhenItsParentGoes(t *testing.T) {
	// A dense graph, which dot would work on for many minutes.
	var request strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&request, "%d -> %d\n", rand.IntN(i/5+1), i/5+1)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0], layout.ChildArg)
	child.Env = append(os.Environ(), "GOMAXPROCS=1")
	stdin, err := child.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		fmt.Fprintf(stdin, "digraph {%s}%c", &request, layout.RequestEnd)
		time.Sleep(time.Second) // lets the layout get going
		stdin.Close()
	}()
	if output, err := child.CombinedOutput(); child.ProcessState.ExitCode() != 1 || len(output) > 0 {
		t.Errorf("the child ended with %v and wrote %.200q", err, output)
	}
}

func BenchmarkDot(b *testing.B) {
	for _, n := range []int{50, 200} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			g := randomGraph(n)
			for b.Loop() {
				if _, err := layout.Dot(b.Context(), g); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
