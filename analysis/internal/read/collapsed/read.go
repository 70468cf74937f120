// Package collapsed reads collapsed stacks, the text that flame graphs are made from: "outer;…;inner count" a line.
package collapsed

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

const (
	sampleSize = 256 << 10
	// maxOthers is how many lines of other text there may be among the first, such as a profiler's greeting.
	maxOthers = 5
	// maxTotal is the most that the counts may add up to. A share, and a number in JSON, are exact below it.
	maxTotal = 1 << 53
)

// Recognize reports whether the first lines are stacks with counts, and one of them has a Java method.
func Recognize(ctx context.Context, text *scan.Text) bool {
	stacks, others, java := 0, 0, false
	for lines := text.Quiet().Lines(ctx, 0, sampleSize); others <= maxOthers && lines.Scan(); {
		line := lines.Line()
		switch stack, _, ok := cutCount(line.Text); {
		case line.Offset == 0 && endInCR(line.Text):
			return true // so that Read says what is wrong
		case ok && len(line.Tags) == 0:
			names := appendNames(nil, stack)
			stacks, java = stacks+1, java || len(names) > 1 && slices.ContainsFunc(names, isJava)
		case !isComment(line.Text) && !line.Last:
			others++
		}
	}
	return java && others <= maxOthers && stacks > 2*others
}

// endInCR reports whether a line is really several stacks of Java, each of which ends in a carriage return.
func endInCR(line []byte) bool {
	pieces := bytes.SplitN(line, []byte("\r"), 3)
	if len(pieces) < 2 {
		return false
	}
	first, _, ok := cutCount(pieces[0])
	second, _, secondOK := cutCount(pieces[1])
	return ok && secondOK && bytes.Contains(line, []byte(";")) && slices.ContainsFunc(appendNames(appendNames(nil, first), second), isJava)
}

func isComment(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 || line[0] == '#' }

func cutCount(line []byte) (stack []byte, count uint64, ok bool) {
	line = bytes.TrimSpace(line)
	i := bytes.LastIndexAny(line, " \t")
	if i < 0 || len(bytes.Trim(line[i+1:], "0123456789")) > 0 || bytes.IndexByte(line, '\r') >= 0 { // a lone CR would hide lines
		return nil, 0, false
	}
	count, err := strconv.ParseUint(string(line[i+1:]), 10, 64)
	return bytes.TrimSpace(line[:i]), count, err == nil || count > 0 // too big a count is read as the greatest
}

type reader struct {
	profile.Builder
	frames map[string]int32
	total  uint64
	// allocates is set once a stack ends in an array class, which is how async-profiler writes an allocation.
	allocates bool

	names  [][]byte
	buffer []int32
}

// Read reads the stacks as CPU samples.
func Read(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	r := &reader{frames: map[string]int32{}}
	var unread scan.Evidence
	lines := text.Lines(ctx, 0, text.File.Size())
	for lines.Scan() {
		line, at := lines.Line(), text.File.At(lines.Line().Offset)
		if line.Offset == 0 && endInCR(line.Text) {
			return contract.Contents{}, scan.ErrCarriageReturns
		}
		if !isComment(line.Text) && !r.add(line.Text, at) {
			unread.Add(at)
		}
	}
	var found contract.Contents
	if unread.Count > 0 {
		found.Notices = append(found.Notices, source.Notice{Severity: source.Warning, Evidence: unread.Lines,
			Text: fmt.Sprintf("Some lines (%d) are left out, as they are not a stack and a count, or the count is too big to add up.", unread.Count)})
	}
	switch {
	case r.allocates:
		found.Explained, found.Notices = true, []source.Notice{{Severity: source.Warning, Text: "These collapsed stacks are of " +
			"allocations, and don't say whether they count samples or bytes. Record with -o jfr, and open that."}}
	case r.total == 0:
		found.Explained, found.Notices = true, append(found.Notices, source.Notice{Severity: source.Warning, Text: "These collapsed stacks hold no sample."})
	default:
		run := contract.NewUntimedRun(text.File, jvm.VM{})
		run.Profile, found.Runs = new(r.Profile), []*contract.Run{run}
		found.Notices = append(found.Notices, source.Notice{Severity: source.Info,
			Text: "Collapsed stacks don't say what was sampled. Their counts are taken for CPU samples."})
	}
	return found, lines.Err()
}

var (
	threadFrame = regexp.MustCompile(`^\[(?:(.*?) )?(tid=\d+)\](?:;|$)`)
	arrayClass  = regexp.MustCompile(`^[\w$./]+(?:\[\])+(?:_\[[ik]\])?$`)
)

// add reports whether a line was understood.
func (r *reader) add(line []byte, at source.Pos) bool {
	stack, count, ok := cutCount(line)
	if !ok || count > maxTotal-r.total {
		return false
	} else if count == 0 {
		return true
	}
	thread := ""
	if match := threadFrame.FindSubmatch(stack); match != nil {
		if thread, stack = string(match[1]), stack[len(match[0]):]; thread == "" {
			thread = string(match[2])
		}
	}
	r.names, r.buffer = appendNames(r.names[:0], stack), r.buffer[:0]
	for _, name := range slices.Backward(r.names[max(len(r.names)-profile.MaxFrames, 0):]) {
		frame, known := r.frames[string(name)]
		if !known {
			method, line, mode := parseFrame(string(name))
			frame = r.Frame(r.Method(method), jit.Unknown, line, mode)
			r.frames[string(name)] = frame
			r.allocates = r.allocates || len(r.buffer) == 0 && arrayClass.Match(name) && !bytes.HasPrefix(name, []byte("operator"))
		}
		r.buffer = append(r.buffer, frame)
	}
	r.CPU.Samples = append(r.CPU.Samples, profile.Sample{Time: jit.Unknown, Thread: r.Thread(thread),
		Stack: r.Stack(profile.Stack{Frames: r.buffer, Truncated: len(r.names) > len(r.buffer), At: at})})
	r.CPU.Weights, r.total = append(r.CPU.Weights, int64(count)), r.total+count
	return true
}
