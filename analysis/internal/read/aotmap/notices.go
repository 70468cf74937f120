package aotmap

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// firstWithFields is the first release that has the "oops" tag.
const firstWithFields = 24

func (j *joiner) notices() []source.Notice {
	const empty = "The map is empty. The JVM leaves it so if it rejects the cache, as it does after a jar or the class " +
		"path has changed. Only JDK 26 and later can map an existing cache."
	if len(j.pieces) == 0 {
		return []source.Notice{scan.NewNotice(source.Warning, empty)}
	}
	var notices []source.Notice
	if !j.pieces[0].HasStart {
		notices = append(notices, scan.NewNotice(source.Warning, "The start of the map is missing. Unless told otherwise, the JVM "+
			"cuts a log every 20 MB and keeps only the last pieces, named .0, .1 and so on. Open all of them together, "+
			"or write the map again with filesize=0, as in "+j.option("TAG+map=trace:file=aot.map:none:filesize=0")+".", j.Map.At))
	}
	if !j.hasEnd() {
		notices = append(notices, scan.NewNotice(source.Warning, "The end of the map is missing, so it is shown as far as it goes. "+
			"The file was cut, is still being written, or goes on in a rotated piece that is not open.", j.pieces[len(j.pieces)-1].last()))
	}
	if j.hasEnd() && j.pieces[0].HasStart && len(j.Map.Regions) == 0 && len(j.Map.Assets) == 0 {
		notices = append(notices, scan.NewNotice(source.Warning, empty, j.Map.At))
	}
	if j.Map.Kind == aot.TrainingArchive {
		notices = append(notices, scan.NewNotice(source.Info, "This map describes the configuration that the training run wrote, "+
			"not the cache. The cache's map comes from the JVM that assembles it: log with -XX:AOTMode=create, or put the "+
			"-Xlog option in JDK_AOT_VM_OPTIONS.", j.Map.At))
	}
	if text := j.missingDetail(); text != "" {
		notices = append(notices, scan.NewNotice(source.Info, text, j.Map.At))
	}
	return append(notices, j.unread.Warning(
		"line of the map was not understood and is left out.", "lines of the map were not understood and are left out.")...)
}

// missingDetail says what a higher log level would add. It speaks only of what the map goes far enough to show.
func (j *joiner) missingDetail() string {
	hasRegion := func(name string) bool {
		return slices.ContainsFunc(j.Map.Regions, func(r aot.Region) bool { return r.Name == name })
	}
	hasMetadata := len(j.metadata.entries) > 0
	lacksFields := !j.Map.HasFields && len(j.objects.entries) > 1 &&
		(j.VM.Version.Max == 0 || j.VM.Version.Max >= firstWithFields)
	const both = "TAG+map=trace,TAG+map+oops=trace"
	switch {
	case !hasMetadata && hasRegion("rw") && hasRegion("ro"):
		return "The map lists no classes, methods or other metadata. " + j.option("TAG+map=debug") + " adds them, and " +
			j.option("TAG+map=trace") + " adds their contents too."
	case hasMetadata && !j.Map.HasHex && lacksFields:
		return "The map has no hex dumps, which hold the pointers between assets, and no fields of heap objects. " +
			j.option(both) + " adds both."
	case hasMetadata && !j.Map.HasHex:
		return "The map has no hex dumps, which hold the pointers between assets. " + j.option("TAG+map=trace") + " adds them."
	case lacksFields:
		return "The map has no fields of heap objects, which lead to strings and lambda classes. " + j.option(both) + " adds them."
	}
	return ""
}

// option returns an -Xlog option with this JDK's tag in place of TAG.
func (j *joiner) option(selection string) string {
	with := func(tag string) string { return "-Xlog:" + strings.ReplaceAll(selection, "TAG", tag) }
	switch version := j.VM.Version; {
	case version.Min >= firstWithAOTTag:
		return with("aot")
	case version.Max != 0 && version.Max < firstWithAOTTag:
		return with("cds")
	}
	return with("aot") + " (cds for aot up to JDK 24)"
}
