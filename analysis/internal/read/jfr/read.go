// Package jfr reads Flight Recorder files of format 2, from the JDK and from async-profiler.
package jfr

import (
	"context"
	"regexp"
	"strconv"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
)

// reader gathers the events of a recording.
type reader struct {
	file *contract.File
	vm   jvm.VM
	// origin is the moment that times count from.
	origin time.Time
	// counts holds the number of events of each type.
	counts map[string]int

	profile profile.Builder
	// cpuTime holds jdk.CPUTimeSample, which tells of the same time as jdk.ExecutionSample.
	cpuTime profile.Series

	jit jitEvents

	// These are of the chunk that is being read.
	chunk     *chunk
	constants *constants
}

// event is a value, and where it is.
type event struct {
	value
	pos source.Pos
}

var handlers = map[string]func(*reader, event){
	"jdk.JVMInformation":  (*reader).readJVM,
	"jdk.ExecutionSample": func(r *reader, e event) { r.sample(&r.profile.CPU, e, "sampledThread") },
	"jdk.CPUTimeSample":   func(r *reader, e event) { r.sample(&r.cpuTime, e, "eventThread") },
	"jdk.ObjectAllocationSample": func(r *reader, e event) {
		r.sample(&r.profile.Allocations, e, "eventThread")
		r.profile.Allocations.Weights = append(r.profile.Allocations.Weights, max(e.integer("weight"), 0))
	},
}

// Read reads a recording.
func Read(ctx context.Context, file *contract.File) (contract.Contents, error) {
	r := &reader{file: file, counts: map[string]int{}}
	err := r.readChunks(ctx)
	if r.chunk == nil {
		return contract.Contents{}, err
	}
	if len(r.profile.CPU.Samples) == 0 {
		r.profile.CPU = r.cpuTime
	}
	r.profile.Start = r.origin
	run := &contract.Run{Records: []*contract.Record{r.jitRecord(ctx)}}
	run.Profile = new(r.profile.Profile)
	return contract.Contents{Runs: []*contract.Run{run}}, err
}

func (r *reader) readChunks(ctx context.Context) error {
	var buffer []byte
	for offset := int64(0); offset < r.file.Size() && ctx.Err() == nil; offset += int64(len(buffer)) {
		c, err := readChunk(r.file.File, offset, buffer)
		if err != nil {
			return err
		}
		if r.chunk == nil {
			r.origin = time.Unix(0, c.Start).Add(-c.span(c.StartTicks))
		}
		r.chunk, r.constants, buffer = c, newConstants(&r.profile), c.data
		r.readEvents()
		r.file.OnRead(len(c.data))
		if c.State != 0 {
			break
		}
	}
	return ctx.Err()
}

func (r *reader) readEvents() {
	c := r.chunk
	for record := range c.records() {
		k := c.classes[record.id]
		if record.id == metadataID || record.id == checkpointID || k == nil {
			continue
		}
		r.counts[k.name]++
		for _, handle := range [...]func(*reader, event){handlers[k.name], jitHandlers[k.name]} {
			if handle != nil {
				handle(r, event{value{c, k, record.body}, r.file.At(c.offset + int64(record.start))})
			}
		}
	}
}

func (r *reader) timeOf(e event) time.Duration {
	return r.chunk.since(r.origin, e.integer("startTime"))
}

func (r *reader) sample(to *profile.Series, e event, thread string) {
	to.Samples = append(to.Samples, profile.Sample{
		Time: r.timeOf(e), Stack: r.constants.stack(e.get("stackTrace"), e.get("objectClass"), e.pos), Thread: r.constants.thread(e.get(thread)),
	})
}

var jreRelease = regexp.MustCompile(`JRE .*?\(((?:1\.)?(\d+)[^()]*)\)`)

func (r *reader) readJVM(e event) {
	r.vm.Name, r.vm.Command, r.vm.PID = e.text("jvmName"), e.text("javaArguments"), int(e.integer("pid"))
	r.vm.Args = jvm.SplitOptions(e.text("jvmArguments"))
	if match := jreRelease.FindStringSubmatch(e.text("jvmVersion")); match != nil {
		feature, _ := strconv.Atoi(match[2])
		r.vm.Release, r.vm.Version = match[1], jvm.StatedVersion(feature)
	}
}
