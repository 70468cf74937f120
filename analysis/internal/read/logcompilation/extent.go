package logcompilation

import (
	"bytes"
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// Recognize reports whether a file's first lines are LogCompilation's: those of a whole log, of an hs_c* file or of
// bare tasks. It also looks a little further for a whole log, which can come after other text, as when a CI job prints it.
func Recognize(ctx context.Context, text *scan.Text) bool {
	const rootReach = 1 << 20
	_, found := findStart(ctx, text, rootReach)
	return found
}

// Start returns the offset at which the XML starts, or 0 if there is none.
func Start(ctx context.Context, text *scan.Text) int64 {
	start, _ := findStart(ctx, text, text.File.Size())
	return start
}

// IsRoot reports whether a line opens a whole log.
func IsRoot(line []byte) bool { return scan.HasPrefix(line, "<hotspot_log ") }

func findStart(ctx context.Context, text *scan.Text, rootReach int64) (offset int64, found bool) {
	const reach = 20
	lines := text.Quiet().Lines(ctx, 0, text.File.Size())
	var tag scan.Tags
	for n := 0; (n < reach || lines.Offset() < rootReach) && lines.Scan(); n++ {
		line := lines.Line()
		if n >= reach && !IsRoot(line.Text) {
			continue
		}
		tag.Reset(bytes.TrimSpace(line.Text))
		if !tag.Next() || len(tag.Text()) > 0 {
			continue
		}
		switch string(tag.Name()) {
		case "hotspot_log":
			return line.Offset, true
		case "compilation_log", "start_compile_thread":
			return 0, true
		case "task", "task_queued", "nmethod":
			if tag.Attr("compile_id") != nil {
				return 0, true
			}
		}
	}
	return 0, false
}

// End returns the offset after the last </hotspot_log> before limit, or limit if there is none.
func End(ctx context.Context, file *source.File, limit int64) int64 {
	const endTag = "</hotspot_log>"
	block := make([]byte, 64<<10)
	for to := limit; ctx.Err() == nil; to -= int64(len(block) - len(endTag)) {
		from := max(0, to-int64(len(block)))
		n, _ := file.ReadAt(block[:to-from], from)
		if i := bytes.LastIndex(block[:n], []byte(endTag)); i >= 0 {
			return from + int64(i+len(endTag))
		}
		if from == 0 {
			break
		}
	}
	return limit
}
