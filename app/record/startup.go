package record

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Startup is the preset of an experiment whose timed runs log nothing, since any log would slow a start. Each side
// first has an untimed run, which logs what became of its cache and warms the system's file cache.
const Startup Preset = "startup"

// DefaultPreset returns what an experiment on some flags should record.
func DefaultPreset(flags []string) Preset {
	if insistOnCache(flags) != nil {
		return Startup
	}
	return JIT
}

// insistOnCache returns the flag with which a JVM exits rather than go on without the cache that some options name, or
// nil if they name none.
func insistOnCache(options []string) []string {
	for _, option := range options {
		switch {
		case lists.HasPrefix(option, aotCacheOption):
			return []string{"-XX:AOTMode=on"}
		case lists.HasPrefix(option, archiveOption):
			return []string{"-Xshare:on"}
		}
	}
	return nil
}

// planStartup sets the timed step, and returns the flags for the untimed one.
func (p *Plan) planStartup(args, flags []string) ([]string, error) {
	if err := checkXlogFolder(p.Dir); err != nil {
		return nil, err
	}
	command := slices.Concat([]string{p.JVM.Path}, insistOnCache(slices.Concat(p.launch.options, flags)), args)
	p.timed, p.note.Startup = &Step{"Timing the program", command, overridingEnvironment(flags, nil)}, true
	return []string{p.productionLogFlag()}, nil
}

// Measured returns the step whose time an experiment takes.
func (p *Plan) Measured() Step {
	if p.timed != nil {
		return *p.timed
	}
	return p.program
}

// Untimed returns the step that goes before the timed runs of a Startup experiment, or nil in any other.
func (p *Plan) Untimed() *Step {
	if p.timed == nil {
		return nil
	}
	return &p.program
}

// runTimed makes one timed run of a Startup experiment.
func (p *Plan) runTimed(ctx context.Context, console Console) (Result, error) {
	end, err := p.runStep(ctx, *p.timed, console)
	if err == nil && end.status == 0 {
		p.note.Unlogged = append(p.note.Unlogged, end.elapsed.Seconds())
	}
	return Result{Status: end.status, Elapsed: end.elapsed, HasLogs: true}, err
}

// whyCacheUnused reads the log of the untimed run. It returns "" if that run used the cache which it was given, or was given none.
func (p *Plan) whyCacheUnused(ctx context.Context) (string, error) {
	if insistOnCache(slices.Concat(p.launch.options, p.note.Flags)) == nil {
		return "", nil
	}
	ws, err := analysis.Load(ctx, analysis.Paths(p.file(productionLog)), analysis.Options{})
	if err != nil {
		return "", err
	}
	defer func() { _ = ws.Close() }()
	for _, run := range ws.Runs {
		switch cache := run.AOT; {
		case cache == nil:
		case cache.Use() == aot.Rejected:
			return fmt.Sprintf("the JVM did not use the cache, and said: %q", cache.Rejections[0].Messages[0].Text), nil
		case !cache.Use().IsNo() && slices.ContainsFunc(cache.Loads, func(load aot.Load) bool { return load.Hit }):
			return "", nil
		}
	}
	return "its log shows no class from the cache, and no reason; another option may turn the cache, or the log, off", nil
}
