package record

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/words"
)

const productionLog = "production.log"

// cacheRound is what follows a training run: the cache is assembled, and then used.
type cacheRound struct {
	// training is the file that the program's JVM writes for the assembling one.
	training string
	assemble Step
	// verify is nil unless the program is to run on the new cache.
	verify *Step
	// flag gives a JVM the cache, where it lies in the end.
	flag string
}

// planCache adds the steps that follow the training run, and returns the flags for that run.
func (p *Plan) planCache(args []string, verify bool) ([]string, error) {
	if folder := p.launch.mainFolder(); folder != "" {
		return nil, fmt.Errorf("the JVM caches classes from jars only, and %s is in a folder; make one with: %s",
			p.launch.mainClass, words.CommandLine([]string{"jar", "cf", "app.jar", "-C", folder, "."}))
	}
	if folder := p.launch.folderBeforeMain(); folder != "" {
		return nil, fmt.Errorf("the JVM makes no cache while the folder %s comes before a jar that it loads from; put its files in a jar with: %s",
			folder, words.CommandLine([]string{"jar", "cf", "app.jar", "-C", folder, "."}))
	}
	logs, err := cacheLogFlags(p.JVM, p.file)
	if err != nil {
		return nil, err
	}
	round, option, name := new(cacheRound), aotCacheOption, aotCacheFile
	var train, create []string
	if p.JVM.Feature >= 24 {
		round.training = p.archiveFile("app.aotconf")
		train = []string{"-XX:AOTMode=record", "-XX:AOTConfiguration=" + round.training}
		create = []string{"-XX:AOTMode=create", "-XX:AOTConfiguration=" + round.training}
	} else {
		round.training, option, name = p.archiveFile("app.classlist"), archiveOption, archiveFile
		train = []string{"-Xshare:off", "-XX:DumpLoadedClassList=" + round.training}
		create = []string{"-Xshare:dump", "-XX:SharedClassListFile=" + round.training}
		p.Notices = append(p.Notices, fmt.Sprintf("JDK %d has no AOT cache, so this records a CDS archive", p.JVM.Feature))
	}
	if p.JVM.Feature >= 25 {
		train = append(train, exclusionFlags(p.JVM, p.file("training.log"), "class+load")...)
	}
	if strings.ContainsRune(p.Dir, filepath.ListSeparator) {
		p.Notices = append(p.Notices, fmt.Sprintf("the JVM can't read a cache whose path holds %q, so move it before you use it", filepath.ListSeparator))
	}
	java, cache := []string{p.JVM.Path}, []string{option + p.archiveFile(name)}
	if verify {
		round.verify = &Step{Title: "Running the program with the cache", Command: slices.Concat(java, cache, []string{p.productionLogFlag()}, args)}
	}
	// The assembling JVM needs the same options and never calls main. It must not write over the program's own logs.
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return slices.Contains(p.launch.options, arg) && lists.HasPrefix(arg, "-Xlog", "-XX:+LogCompilation", "-agentlib:jdwp", "-XX:StartFlightRecording")
	})
	round.assemble = Step{Title: "Assembling and mapping the cache", Command: slices.Concat(java, create, cache, logs, args)}
	round.flag, p.round = option+p.file(name), round
	return train, nil
}

// The options that give a JVM a cache, and the names that a recording gives one.
const (
	aotCacheOption, aotCacheFile = "-XX:AOTCache=", "app.aot"
	archiveOption, archiveFile   = "-XX:SharedArchiveFile=", "app.jsa"
)

// productionLogFlag logs whether the JVM took its cache, and where each class came from. JDK 25 still says some of that under cds.
func (p *Plan) productionLogFlag() string {
	tags := "class+load,cds"
	if p.JVM.Feature >= 25 {
		tags += ",aot"
	}
	return xlog(tags, p.file(productionLog), "uptime,level,pid,tags")
}

// CacheFlag returns the flag that gives a JVM the recording's cache, or "" if the recording makes none.
func (p *Plan) CacheFlag() string {
	if p.round == nil {
		return ""
	}
	return p.round.flag
}

// Production returns the command that runs the program with the recording's cache, and logs nothing.
func (p *Plan) Production() []string { return slices.Insert(p.Command(), 1, p.CacheFlag()) }

// finishRound assembles the cache after a training run that ended so, and verifies it if that was asked.
func (p *Plan) finishRound(ctx context.Context, training ending, console Console, result *Result) error {
	switch {
	case training.signal != 0 || !hasContent(p.round.training):
		result.say("the training did not finish, so no cache was assembled")
		return nil
	case training.stopped:
		ctx = context.WithoutCancel(ctx)
	case training.status != 0:
		result.say("the program failed, so the cache holds only what it used until then")
	}
	if err := p.runTool(ctx, p.round.assemble, console); err != nil {
		return err
	}
	if result.HasCache = true; p.round.verify == nil {
		return nil
	}
	if training.stopped {
		result.say("the program was stopped, so it was not run again; to verify the cache, add %s to the production command",
			words.CommandLine([]string{p.productionLogFlag()}))
		return nil
	}
	end, err := p.runStep(ctx, *p.round.verify, console)
	result.Verified = err == nil && hasContent(p.file(productionLog))
	if end.status != 0 && !end.stopped && training.status == 0 {
		result.say("the program succeeded in training, and failed when it ran again with the cache")
		result.Status = end.status
	}
	return err
}
