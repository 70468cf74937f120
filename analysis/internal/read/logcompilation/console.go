package logcompilation

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
)

// console puts the plain output in a log back into whole lines.
//
// When another thread takes over in the middle of a line, the JVM writes a line break and a <writer>, and the log
// looks the same as if the line had ended. Only the line itself can tell.
type console struct {
	emit    func(*scan.Line)
	threads map[int]*consoleLine
	current *consoleLine
	// breakPending is set when a line break follows the current line, and what comes next decides if it is real.
	breakPending bool
	out          scan.Line
}

// consoleLine is the line that one thread is writing.
type consoleLine struct {
	thread  int
	text    []byte
	offset  int64
	started bool
	// interrupted is set from a <writer> that came right after a line until the thread writes again.
	interrupted bool
	// within is the element that the thread has open, if that is one around console output.
	within *scan.Element
}

// PrintCompilation and PrintInlining write a line in several pieces; other output comes whole, or under a lock.
var (
	jitLineStart = regexp.MustCompile(`^(?:[ \d%s!bnm-]+$|[ s!m]+@ | *\d+ +(?:[A-Za-z\d ]*: *)?\d+ [% ][s ][! ][b ][n ] )`)
	methodSize   = regexp.MustCompile(`\((?:\d+ bytes|native|not loaded|method)\)`)
	// A call's message is yet to come, unless it is JDK 8's C1 that wrote the line.
	awaitsMessage = regexp.MustCompile(`^[ s!m]+@ .*(?:\((?:\d+ bytes|not loaded)\) *|failed to inline: )$`)
	// Any line of the compilers starts with a number or with more spaces than stand before a message.
	startsMessage = regexp.MustCompile(`^(?:$|(?:   )?[A-Za-z(])`)
)

func newConsoleJoiner(emit func(*scan.Line)) *console {
	unknown := &consoleLine{}
	return &console{emit: emit, threads: map[int]*consoleLine{0: unknown}, current: unknown}
}

// write adds text, still escaped, to the current thread's line.
func (c *console) write(text []byte, offset int64) {
	c.applyBreak()
	line := c.current
	if line.interrupted {
		line.interrupted = false
		if !line.started && len(text) == 0 {
			return // the break of a line that has been passed on already
		}
		if awaitsMessage.Match(line.text) && !startsMessage.Match(text) {
			c.flush(line, false)
		}
	}
	if !line.started {
		line.started, line.offset = true, offset
	}
	line.text = scan.AppendUnescaped(line.text, text)
}

// lineBreak notes that a line of the file ended in text.
func (c *console) lineBreak() { c.breakPending = true }

// applyBreak ends the current line if a line break is pending. Call it for anything but a <writer>.
func (c *console) applyBreak() {
	if c.breakPending {
		c.endLine()
	}
}

func (c *console) endLine() {
	c.breakPending = false
	c.flush(c.current, false)
}

// enter records the start tag of an element around the current thread's output.
func (c *console) enter(element *scan.Element) {
	c.endLine()
	c.current.within = element
}

// installed passes on that the current thread has installed code, which is how Graal's output gets its compile id.
func (c *console) installed(code *jit.Compilation, offset int64) {
	c.emit(&scan.Line{
		Text: []byte(code.Method.Class + "::" + code.Method.Name), Offset: offset,
		Within:     &scan.Element{Name: scan.InstalledByJVMCI, CompileID: code.ID},
		Decorators: scan.Decorators{Uptime: -1, Thread: c.current.thread},
	})
}

// leave records any end tag.
func (c *console) leave(name []byte) {
	c.endLine()
	if open := c.current.within; open != nil && open.Name == string(name) {
		c.current.within = nil
	}
}

// switchTo handles a <writer>. The line before it stays open only if it looks like an unfinished line of the
// compilers.
func (c *console) switchTo(thread int) {
	if line := c.current; c.breakPending {
		c.breakPending, line.interrupted = false, true
		if !jitLineStart.Match(line.text) || methodSize.Match(line.text) && !awaitsMessage.Match(line.text) {
			c.flush(line, false)
		}
	}
	if c.threads[thread] == nil {
		c.threads[thread] = &consoleLine{thread: thread}
	}
	c.current = c.threads[thread]
}

// close passes on what the threads had left unfinished. With cut, the file ended in the current line.
func (c *console) close(cut bool) {
	byOffset := func(a, b *consoleLine) int { return cmp.Or(cmp.Compare(a.offset, b.offset), a.thread-b.thread) }
	for _, line := range slices.SortedFunc(maps.Values(c.threads), byOffset) {
		c.flush(line, cut && line == c.current)
	}
}

func (c *console) flush(line *consoleLine, last bool) {
	if !line.started {
		return
	}
	c.out = scan.Line{
		Text: line.text, Offset: line.offset, Last: last, Escaped: true, Within: line.within,
		Decorators: scan.Decorators{Uptime: -1, Thread: line.thread},
	}
	c.emit(&c.out)
	line.text, line.started = line.text[:0], false
}
