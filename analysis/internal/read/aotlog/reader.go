package aotlog

import (
	"bytes"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Reader picks its lines out of a file that may hold anything else.
type Reader struct {
	file *source.File
	done []*Log
	log  *Log
	// open is the block that the latest entry went to.
	open *block
	// rewriting is set in the lists of rewritten bytecodes, whose lines have no wording of their own.
	rewriting      bool
	classes, texts map[string]string

	startUp startUp
}

// NewReader returns a reader of a file's lines.
func NewReader(file *source.File) *Reader {
	return &Reader{file: file, log: new(Log), classes: map[string]string{}, texts: map[string]string{}}
}

// Line reads the file's next line and reports whether it was one of the reader's.
func (r *Reader) Line(line *scan.Line) bool {
	var taken bool
	switch tag, _, _ := bytes.Cut(line.Tags, []byte(",")); string(tag) {
	case "":
		taken = r.archiveLine(line) || r.load(line)
	case "class":
		taken = string(line.Tags) == "class,load" && r.load(line) ||
			string(line.Tags) == "class,path" && r.readStartUp(line)
	case "aot", "cds":
		// A map's heap has any text in it.
		if scan.HasPrefix(line.Tags[len(tag):], ",map") {
			return false
		}
		taken = r.archiveLine(line) || string(line.Tags[len(tag):]) == ",resolve"
		if taken && string(tag) == "aot" {
			r.narrow(jvm.Version{Min: 25})
		}
	}
	if taken && line.PID != 0 {
		r.log.VM.PID = line.PID
	} else if taken && !line.Escaped && r.log.LoneID == 0 {
		r.log.LoneID = line.Thread
	}
	return taken
}

// Logs returns a Log for each JVM that wrote to the file. Call it after the last line.
func (r *Reader) Logs() []*Log {
	r.settleStartUp(false)
	r.nextLog()
	return r.done
}

func (r *Reader) nextLog() {
	if !r.log.empty() {
		r.log.finish()
		r.done = append(r.done, r.log)
	}
	r.log, r.open = new(Log), nil
}

// splitIfAfterPools starts a new Log if the current one has pools. Call it for a line that a JVM writes only before
// its pools.
func (r *Reader) splitIfAfterPools() {
	if len(r.log.Pools) > 0 {
		r.nextLog()
	}
}

func (r *Reader) archiveLine(line *scan.Line) bool {
	text := line.Text
	if r.rewriting && isRewrite(text) {
		return true
	}
	if len(text) == 0 {
		return false
	}
	r.rewriting = false
	switch first := text[0]; {
	case r.assemblyLine(line):
		return true
	case 'a' <= first && first <= 'z':
		return r.entry(line) || r.readStartUp(line)
	case 'A' <= first && first <= 'Z':
		if r.resolveMessage(line) || r.exclusion(line) || r.phase(text) {
			r.startUp = startUp{}
			return true
		}
	}
	return r.readStartUp(line)
}

// dumpMessages start lines of a JVM that writes a cache or its configuration. All but the first need no -Xlog.
var dumpMessages = []string{
	"Dumping shared data to file", "AOTConfiguration recorded: ", "Temporary AOTConfiguration recorded: ", "AOTCache creation is complete: ",
}

// phase reads the lines that tell training, assembly and production apart.
func (r *Reader) phase(text []byte) bool {
	switch {
	case scan.HasPrefix(text, "Writing binary AOTConfiguration file"):
		r.splitIfAfterPools()
		r.log.Training = true
	case scan.HasPrefix(text, "ConstantPool entries for ") && bytes.Contains(text, []byte(" to be pre-resolved")):
		r.log.Training = true
	case scan.HasPrefix(text, "Opened AOT configuration file"):
		r.splitIfAfterLoads()
		r.log.Training, r.log.Assembles = false, true
	case string(text) == "Regenerate MethodHandle Holder classes...":
		r.log.loadsBeforeDump = len(r.log.Loads)
	case scan.HasAnyPrefix(text, dumpMessages):
		r.log.dumps = true
		r.log.logsDump = r.log.logsDump || scan.HasPrefix(text, dumpMessages[0])
	default:
		return false
	}
	return true
}

func (r *Reader) at(line *scan.Line) source.Pos { return r.file.At(line.Offset) }

func (r *Reader) narrow(version jvm.Version) { r.log.VM.Version = r.log.VM.Version.Narrow(version) }

// unreadable records one of the reader's lines that could not be read.
func (r *Reader) unreadable(line *scan.Line) {
	if line.Last {
		r.log.cut, r.log.lastPartialLine = true, r.at(line)
	} else {
		r.log.unread.Add(r.at(line))
	}
}

func (r *Reader) className(raw []byte) string { return scan.Intern(r.classes, raw, jvm.ClassName) }

func (r *Reader) text(raw []byte) string { return scan.Intern(r.texts, raw, jvm.DecodeName) }

// cutWord splits text at its first space.
func cutWord(text []byte) (word, rest []byte) {
	if i := bytes.IndexByte(text, ' '); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, nil
}
