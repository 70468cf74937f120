package follow

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func listen(t *testing.T, limit int64) *Receiver {
	r, err := Listen(t.Context(), 0, &Spool{Folder: t.TempDir(), limit: limit})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// jvm is a compiler thread's end of a connection.
type jvm struct {
	*net.TCPConn
	t *testing.T
}

func connect(t *testing.T, r *Receiver) jvm {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp4", r.Address())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	j := jvm{conn.(*net.TCPConn), t}
	j.awaitYes()
	return j
}

func (j jvm) awaitYes() {
	answer := make([]byte, 1)
	if _, err := io.ReadFull(j, answer); err != nil || answer[0] != 'y' {
		j.t.Fatalf("the answer is %q, %v", answer, err)
	}
}

func (j jvm) send(data []byte) {
	for piece := range slices.Chunk(data, 997) {
		if _, err := j.Write(piece); err != nil {
			j.t.Fatal(err)
		}
	}
}

// exit returns once the receiver has dealt with all that was sent.
func (j jvm) exit() {
	_ = j.CloseWrite()
	_, _ = io.Copy(io.Discard, j)
}

func recording(t *testing.T) []byte {
	file := fixture.Open(t, fixture.Path("graph/network.bin.gz"))
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func graphsIn(t *testing.T, paths ...string) int {
	ws, err := analysis.Load(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	return ws.Counts().Graphs
}

func TestAGraphCanBeReadAtItsEndTag(t *testing.T) {
	r, data, end := listen(t, MaxSpooledSize), recording(t), []byte("</graph>")
	thread, cut := connect(t, r), bytes.Index(data, end)+len(end)
	thread.send(data[:cut])
	var watcher Watcher
	poll := func() int {
		return graphsIn(t, watcher.Poll(t.Context(), Targets{Paths: []string{r.spool.Folder}}).Stale...)
	}
	for poll() != 1 {
		time.Sleep(time.Millisecond)
	}
	thread.send(data[cut:])
	thread.exit()
	if got, want := poll(), bytes.Count(data, end); got != want {
		t.Errorf("%d graphs, want %d", got, want)
	}
}

func TestConnectionsAtOnceAreKeptApart(t *testing.T) {
	r, data := listen(t, MaxSpooledSize), recording(t)
	threads := []jvm{connect(t, r), connect(t, r), connect(t, r)}
	for piece := range slices.Chunk(data, 20_000) {
		for _, thread := range threads {
			thread.send(piece)
		}
	}
	for _, thread := range threads {
		thread.exit()
	}
	entries, _ := os.ReadDir(r.spool.Folder)
	for _, entry := range entries {
		if got, _ := os.ReadFile(filepath.Join(r.spool.Folder, entry.Name())); !bytes.Equal(got, data) {
			t.Errorf("%s differs from what was sent", entry.Name())
		}
	}
	if len(entries) != len(threads) || r.Err() != nil {
		t.Errorf("%d files, %v", len(entries), r.Err())
	}
}

func TestJDK8IsAnsweredForEachCompilation(t *testing.T) {
	thread := connect(t, listen(t, MaxSpooledSize))
	for range 2 {
		thread.send([]byte("<group>\n<properties>\n</properties>\n"))
		thread.awaitYes()
		thread.send([]byte("</group>\n"))
	}
}

func TestPastTheLimitGraphsAreDroppedAndTheJVMGoesOn(t *testing.T) {
	const limit = 150_000
	r := listen(t, limit)
	thread := connect(t, r)
	thread.send(recording(t))
	thread.exit()
	kept, _ := os.ReadFile(filepath.Join(r.spool.Folder, "live-graphs-1.xml"))
	if err := r.Err(); err == nil || !strings.Contains(err.Error(), "limit") || len(kept) > limit || graphsIn(t, r.spool.Folder) == 0 {
		t.Errorf("%d bytes were kept, with %v", len(kept), err)
	}
}

func TestOnlyLoopbackIsUsedAndAPortInUseIsExplained(t *testing.T) {
	r := listen(t, MaxSpooledSize)
	address := r.listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		t.Errorf("listening on %s", address)
	}
	if _, err := Listen(t.Context(), address.Port, r.spool); err == nil || !strings.Contains(err.Error(), "choose another port") {
		t.Errorf("a second listener got %v", err)
	}
}

func TestGraalSendsWithoutAHandshake(t *testing.T) {
	r := listen(t, MaxSpooledSize)
	for _, name := range []string{"walk", "price"} {
		file := fixture.Open(t, fixture.Path("graal/level1/"+name+".bgv.gz"))
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp4", r.Address())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		if _, err := io.Copy(conn, io.NewSectionReader(file, 0, file.Size())); err != nil {
			t.Fatal(err)
		}
		jvm{conn.(*net.TCPConn), t}.exit()
	}
	if got := graphsIn(t, r.spool.Folder); got != 10 {
		t.Errorf("%d graphs, want 10", got)
	}
}
