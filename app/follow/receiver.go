package follow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// DefaultPort is where a JVM sends its graphs unless it is told otherwise.
	DefaultPort = 4444
	// MaxPort is the highest port that a JVM accepts.
	MaxPort = 32767
	// MaxSpooledSize is the most that a Spool keeps.
	MaxSpooledSize = 4 << 30

	loopback = "127.0.0.1"
)

// Sender is a kind of JVM that can send its graphs.
type Sender struct {
	Name string
	// flags has verbs for the address and the port.
	flags string
}

const (
	graalFlags   = "-Dgraal.Dump=:1 -Dgraal.TrackNodeSourcePosition=true -Dgraal.PrintGraphHost=%s "
	graalVMFlags = "-Dgraal.PrintGraph=Network " + graalFlags + "-Dgraal.PrintGraphPort=%d"
)

// Senders lists the kinds.
var Senders = []Sender{
	{"Debug build, with C2", "-XX:PrintIdealGraphLevel=1 -XX:PrintIdealGraphAddress=%s -XX:PrintIdealGraphPort=%d"},
	{"GraalVM for JDK 22 and later", strings.ReplaceAll(graalVMFlags, "-Dgraal.", "-Djdk.graal.")},
	{"GraalVM for JDK 17 to 21", graalVMFlags},
	{"OpenJDK 11, with Graal", "-XX:+UnlockExperimentalVMOptions -XX:+UseJVMCICompiler -Dgraal.PrintBackendCFG=false " + graalFlags + "-Dgraal.PrintBinaryGraphPort=%d"},
}

// Flags returns the options that make the JVM send its graphs to a port.
func (s Sender) Flags(port int) string { return fmt.Sprintf(s.flags, loopback, port) }

// Spool is a private temporary folder with a file for each connection.
type Spool struct {
	// Folder is the path to follow.
	Folder string

	limit             int64
	size, connections atomic.Int64
}

// NewSpool makes an empty Spool, which the caller removes.
func NewSpool() (*Spool, error) {
	folder, err := os.MkdirTemp("", "hotlens-live-*")
	if err != nil {
		return nil, fmt.Errorf("live graphs need a temporary folder: %w", err)
	}
	return &Spool{Folder: folder, limit: MaxSpooledSize}, nil
}

// Remove deletes all that was received.
func (s *Spool) Remove() error { return os.RemoveAll(s.Folder) }

func (s *Spool) create(extension string) (*os.File, error) {
	name := fmt.Sprintf("live-graphs-%d.%s", s.connections.Add(1), extension)
	return os.OpenFile(filepath.Join(s.Folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (s *Spool) write(out *os.File, data []byte) error {
	if s.size.Add(int64(len(data))) > s.limit {
		return fmt.Errorf("they have reached the limit of %d GB; close all files to make room", MaxSpooledSize>>30)
	}
	_, err := out.Write(data)
	return err
}

// Receiver accepts graphs by the protocol of the Ideal Graph Visualizer, on the loopback address only.
type Receiver struct {
	listener net.Listener
	spool    *Spool
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	fault    atomic.Pointer[error]
}

// Listen starts receiving into a spool. Port 0 lets the system choose.
func Listen(ctx context.Context, port int, spool *Spool) (*Receiver, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("port %d can't be opened (%w). If another program such as IGV is using it, "+
			"close that or choose another port", port, rootCause(err))
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	r := &Receiver{listener: listener, spool: spool, cancel: cancel}
	r.workers.Go(func() { r.accept(ctx) })
	return r, nil
}

func rootCause(err error) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	return err
}

// Address returns the address that is listened on, as "127.0.0.1:4444".
func (r *Receiver) Address() string { return r.listener.Addr().String() }

// Err returns the first reason why graphs were dropped, or nil.
func (r *Receiver) Err() error {
	if fault := r.fault.Load(); fault != nil {
		return fmt.Errorf("live graphs are being dropped: %w", *fault)
	}
	return nil
}

// Close frees the port and ends all connections. What was received stays in the spool.
func (r *Receiver) Close() {
	r.cancel()
	_ = r.listener.Close()
	r.workers.Wait()
}

func (r *Receiver) accept(ctx context.Context) {
	for {
		conn, err := r.listener.Accept()
		if err != nil {
			if ctx.Err() == nil {
				r.fault.CompareAndSwap(nil, &err)
			}
			return
		}
		r.workers.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			r.receive(conn)
		})
	}
}

// greetingPause is how long a sender is silent before it counts as C2, which waits to be greeted. Graal starts at once
// and never reads, so a greeting could cost its last graphs.
const greetingPause = 300 * time.Millisecond

// receive spools the graphs of one of C2's threads, or of one of Graal's compilations. After a fault it reads on and
// drops them, so that the JVM keeps running.
func (r *Receiver) receive(conn net.Conn) {
	_ = conn.SetReadDeadline(time.Now().Add(greetingPause))
	first := make([]byte, 1)
	n, _ := conn.Read(first)
	extension := "xml"
	isGraal := n > 0 && first[0] == 'B' // of "BIGV"
	if isGraal {
		extension = "bgv"
	}
	out, err := r.spool.create(extension)
	if err == nil {
		defer out.Close()
	}
	keep := func(data []byte) {
		if err == nil {
			err = r.spool.write(out, data)
		}
		if err != nil {
			fault := err
			r.fault.CompareAndSwap(nil, &fault)
		}
	}
	keep(first[:n])
	converse(conn, !isGraal, keep)
}

// questionPause is how long a JVM is silent after "</properties>" before it counts as waiting for an answer. JDK 8
// asks there whether to send each compilation. Later ones never read an answer, and closing a socket with unread
// bytes can discard the last graphs, so they get none.
const questionPause = 100 * time.Millisecond

// converse hands on what a JVM sends until it hangs up. One that asks is told yes, at the start and whenever it waits.
func converse(conn net.Conn, asks bool, got func([]byte)) {
	const yes, question = "y", "</properties>"
	if asks {
		_, _ = conn.Write([]byte(yes)) // a failure shows in the next read
	}
	buffer := make([]byte, 64<<10)
	var recent []byte
	for {
		var deadline time.Time
		if asks && bytes.HasSuffix(bytes.TrimSpace(recent), []byte(question)) {
			deadline = time.Now().Add(questionPause)
		}
		_ = conn.SetReadDeadline(deadline)
		n, err := conn.Read(buffer)
		got(buffer[:n])
		recent = append(recent, buffer[:n]...)
		recent = recent[:copy(recent, recent[max(0, len(recent)-2*len(question)):])]
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_, _ = conn.Write([]byte(yes))
			recent = recent[:0]
		} else if err != nil {
			return
		}
	}
}
