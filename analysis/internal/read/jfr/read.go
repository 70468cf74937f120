// Package jfr reads Flight Recorder files of format 2, from the JDK and from async-profiler.
package jfr

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// reader gathers the events of one JVM.
type reader struct {
	process *process
	vm      jvm.VM
	// origin is the moment that times count from. If exactOrigin is set, it is within 2 ms of that of the JVM's logs.
	origin      time.Time
	exactOrigin bool
	// counts holds the number of events of each type.
	counts  map[string]int
	notices []source.Notice
	// skipsInlining is set if no trees are wanted, and the frames say by themselves what was inlined.
	skipsInlining bool

	profile profile.Builder
	samples sampleEvents
	jit     jitEvents

	// These are of the chunk that is being read.
	file      *contract.File
	chunk     *chunk
	constants *constants
}

// event is a value, and where it is.
type event struct {
	value
	pos source.Pos
}

var handlers = map[string]func(*reader, event){
	"jdk.JVMInformation":              (*reader).readJVM,
	"jdk.BooleanFlag":                 (*reader).readDebugFlag,
	"jdk.ActiveSetting":               (*reader).readProfilerSetting,
	"jdk.ExecutionSample":             (*reader).readExecutionSample,
	"jdk.CPUTimeSample":               func(r *reader, e event) { r.sample(&r.samples.cpuTime, e, "eventThread") },
	"jdk.CPUTimeSamplesLost":          func(r *reader, e event) { r.samples.lost += max(e.integer("lostSamples"), 0) },
	"jdk.ObjectAllocationSample":      (*reader).readAllocationSample,
	"jdk.ObjectAllocationInNewTLAB":   func(r *reader, e event) { r.allocation(&r.samples.tlab, e, "tlabSize") },
	"jdk.ObjectAllocationOutsideTLAB": func(r *reader, e event) { r.allocation(&r.samples.tlab, e, "allocationSize") },
	"jdk.DataLoss": func(r *reader, _ event) {
		r.notify(source.Warning, "The recorder dropped events that it could not write in time. -XX:FlightRecorderOptions=memorysize=100m gives it more room.")
	},
}

// Read reads a recording.
func Read(ctx context.Context, file *contract.File) (contract.Contents, error) {
	found, err := ReadTogether(ctx, []*contract.File{file})
	return found[0], err
}

// ReadTogether reads files that can hold chunks of the same JVMs. The first has all the runs, and each its own notices.
func ReadTogether(ctx context.Context, files []*contract.File) ([]contract.Contents, error) {
	inputs, readers := readProcesses(ctx, files)
	found := make([]contract.Contents, len(files))
	for i, in := range inputs {
		found[i].Notices = in.notices
	}
	first := &found[0]
	for _, r := range readers {
		first.Runs, first.Keys = append(first.Runs, r.run(ctx)), append(first.Keys, r.process.keys()...)
		for _, n := range r.notices {
			first.Notices = notify(first.Notices, n.Severity, "%s", n.Text)
		}
	}
	if fault := inputs[0].fault; first.Empty() && fault != nil {
		first.Notices, first.Explained = notify(nil, source.Error, "This Flight Recorder file can't be read: %v.", fault), true
	}
	return found, ctx.Err()
}

// marksInliningSince is the first JDK whose recorder is known to mark inlined frames.
const marksInliningSince = 17

func readProcesses(ctx context.Context, files []*contract.File) (inputs []*input, readers []*reader) {
	var buffer []byte
	var parts []*part
	for _, file := range files {
		in := &input{File: file}
		buffer = in.survey(ctx, buffer)
		inputs, parts = append(inputs, in), append(parts, in.parts...)
	}
	for _, own := range processesOf(parts) {
		r := &reader{process: own, counts: map[string]int{}}
		r.skipsInlining = slices.ContainsFunc(own.parts, func(p *part) bool { return p.in.HotMethodsOnly && p.feature >= marksInliningSince })
		var known bool
		if r.origin, r.exactOrigin, known = own.origin(); known {
			r.vm.Start = r.origin
		}
		for _, p := range own.parts {
			if ctx.Err() == nil {
				buffer = r.read(p, buffer)
			}
		}
		if r.chunk != nil {
			readers = append(readers, r)
		}
	}
	return inputs, readers
}

// read reads the events of a chunk. It returns the buffer, for reuse.
func (r *reader) read(p *part, buffer []byte) []byte {
	c, err := readChunk(p.in.File.File, p.offset, p.header, buffer)
	if err != nil {
		p.in.warn("A chunk could not be read: %v.", err)
		return c.data
	}
	c.findConstants()
	r.file, r.chunk, r.constants = p.in.File, c, newConstants(&r.profile)
	r.readEvents()
	r.file.OnRead(len(c.data))
	if c.damaged || c.budget < 0 {
		p.in.warn("The constants of a chunk are damaged, so events and names can be missing.")
	}
	return c.data
}

func (r *reader) readEvents() {
	type kind struct {
		class    *class
		handlers []func(*reader, event)
		count    int
	}
	c, kinds := r.chunk, map[int64]*kind{}
	for id, k := range c.classes {
		kinds[id] = &kind{class: k}
		for _, handle := range [...]func(*reader, event){handlers[k.name], jitHandlers[k.name]} {
			if handle != nil && (!r.skipsInlining || k.name != inliningEventName) {
				kinds[id].handlers = append(kinds[id].handlers, handle)
			}
		}
	}
	for record := range c.events() {
		if k := kinds[record.id]; k != nil && c.budget >= 0 {
			k.count++
			for _, handle := range k.handlers {
				handle(r, event{value{c, k.class, record.body}, r.file.At(c.offset + int64(record.start))})
			}
		}
	}
	for _, k := range kinds {
		if k.count > 0 {
			r.counts[k.class.name] += k.count
		}
	}
}

// run returns what the events say, once all chunks are read.
func (r *reader) run(ctx context.Context) *contract.Run {
	if gaps := r.process.gaps(); gaps > 0 {
		r.notify(source.Info, "The chunks of this JVM leave out %.1f s between them, of which nothing is known.", gaps.Seconds())
	}
	run := &contract.Run{Records: []*contract.Record{r.jitRecord(ctx)}, HotMethodsOnly: r.skipsInlining}
	r.profile.MarksInlining = r.profile.MarksInlining || r.vm.Version.Min >= marksInliningSince
	run.Profile = r.finishProfile()
	return run
}

func (r *reader) notify(severity source.Severity, format string, args ...any) {
	r.notices = notify(r.notices, severity, format, args...)
}

func (r *reader) timeOf(e event) time.Duration {
	return r.chunk.since(r.origin, e.integer("startTime"))
}

// The JDK writes all of -Xinternalversion, and async-profiler only the release.
var jreRelease = regexp.MustCompile(`(?:^|JRE .*?\()((?:1\.)?(\d+)[^() ]*)(?:\)|$)`)

func (r *reader) readJVM(e event) {
	if r.vm.Name != "" {
		return // each chunk repeats it, and the JDK's come first
	}
	r.vm.Name, r.vm.Command, r.vm.PID = e.text("jvmName"), e.text("javaArguments"), int(e.integer("pid"))
	r.vm.Args = jvm.SplitOptions(e.text("jvmArguments"))
	if release, feature := releaseOf(e.value, r.chunk.async); feature > 0 {
		r.vm.Release, r.vm.Version = release, jvm.StatedVersion(feature)
	}
}

// releaseOf returns what jdk.JVMInformation says of the JDK, or zero.
func releaseOf(information value, async bool) (release string, feature int) {
	match := jreRelease.FindStringSubmatch(information.text("jvmVersion"))
	if match == nil {
		return "", 0
	}
	if feature, _ = strconv.Atoi(match[2]); async && feature == 25 && strings.Contains(match[1], "-b") {
		return "", 8 // its HotSpot has a number of its own, as in 25.472-b08
	}
	return match[1], feature
}
