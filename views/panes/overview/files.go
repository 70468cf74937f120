package overview

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// mostListed bounds the lists of files and notices, which a dropped folder can make as long as it likes.
const mostListed = 100

func fileBlocks(ws *analysis.Workspace) []widgets.Block {
	blocks := []widgets.Block{widgets.Heading("Files")}
	for _, file := range ws.Files[:min(mostListed, len(ws.Files))] {
		facts := file.Format.Title()
		if file.Size > 0 {
			facts += " · " + words.Bytes(file.Size)
		}
		for _, other := range ws.Runs {
			if len(ws.Runs) > 1 && slices.Contains(other.Files, file) {
				facts += fmt.Sprintf(" · run %d", other.Index)
			}
		}
		blocks = append(blocks, widgets.Prose(file.Path), widgets.Code(facts).Toned(diagram.Routine))
	}
	return append(blocks, andMore(len(ws.Files), "file")...)
}

func andMore(total int, noun string) []widgets.Block {
	if total <= mostListed {
		return nil
	}
	return []widgets.Block{widgets.Prose("and " + words.Count(total-mostListed, "more "+noun) + "; hotlens summary lists them all").Toned(diagram.Routine)}
}

func noticeBlocks(ws *analysis.Workspace, show func([]source.Pos)) []widgets.Block {
	tones := [...]diagram.Tone{source.Info: diagram.Routine, source.Warning: diagram.Caution, source.Error: diagram.Trouble}
	blocks, count := []widgets.Block{widgets.Heading("Notices")}, 0
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Info} {
		for _, file := range ws.Files {
			for _, notice := range file.Notices {
				if notice.Severity != severity {
					continue
				}
				if count++; count > mostListed {
					continue
				}
				blocks = append(blocks, widgets.Callout(filepath.Base(file.Path)+": "+severity.String(), notice.Text, tones[severity]))
				if len(notice.Evidence) > 0 {
					blocks = append(blocks, widgets.Link("Show "+words.Count(len(notice.Evidence), "line"), func() { show(notice.Evidence) }))
				}
			}
		}
	}
	if count == 0 {
		return nil
	}
	return append(blocks, andMore(count, "notice")...)
}

func vmBlocks(vm jvm.VM) []widgets.Block {
	var blocks []widgets.Block
	field := func(label, value string) {
		if value != "" {
			blocks = append(blocks, widgets.Field(label, value))
		}
	}
	if vm.Version != (jvm.Version{}) {
		field("Version", vm.Version.String())
	}
	field("Build", strings.TrimSpace(vm.Name+" "+vm.Release))
	field("Program", diagram.Shorten(vm.Command, 400))
	field("Options", diagram.Shorten(strings.Join(vm.Args, "\n"), 2000))
	if vm.PID != 0 {
		field("Process", fmt.Sprint(vm.PID))
	}
	if !vm.Start.IsZero() {
		field("Started", vm.Start.UTC().Format(time.DateTime)+" UTC")
	}
	if len(blocks) == 0 {
		return nil
	}
	return append([]widgets.Block{widgets.Heading("JVM")}, blocks...)
}
