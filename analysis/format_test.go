package analysis_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/internal/formats"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func addFormat(t *testing.T, row formats.Format) {
	before := formats.Table
	t.Cleanup(func() { formats.Table = before })
	formats.Table = append(slices.Clone(before), row)
}

// A toy recording is its magic, a process id, and then toyEvents. It starts in mid-run.
var toyFormat = formats.Format{Name: "toy", Title: "Toy recording", Magic: "TOY\x00", Read: readToy}

// toyEvent is a trap that fired. The id 0 stands for lost events.
type toyEvent struct{ ID, Millis, BCI uint16 }

const toyHeaderSize, toyEventSize = 8, 6

func toyRecording(pid uint32, events ...toyEvent) string {
	data, _ := binary.Append(binary.BigEndian.AppendUint32([]byte(toyFormat.Magic), pid), binary.BigEndian, events)
	return string(data)
}

func decodeAt[T any](file *source.File, offset int64) (value T, err error) {
	err = binary.Read(io.NewSectionReader(file, offset, file.Size()), binary.BigEndian, &value)
	return value, err
}

func readToy(_ context.Context, file *contract.File) (found contract.Contents, err error) {
	log := new(jit.Log)
	var starts []int64
	for at := int64(toyHeaderSize); at < file.Size(); at += toyEventSize {
		var e toyEvent
		if e, err = decodeAt[toyEvent](file.File, at); err != nil {
			break
		}
		starts = append(starts, at)
		file.OnRead(toyEventSize)
		if e.ID == 0 {
			found.Notices = append(found.Notices, source.Notice{Severity: source.Warning, Text: "Events were lost.", Evidence: []source.Pos{file.At(at)}})
			continue
		}
		c := log.ByID(int(e.ID))
		if c == nil {
			c = jit.NewCompilation(int(e.ID))
			log.Compilations = append(log.Compilations, c)
		}
		c.Traps = append(c.Traps, jit.FiredTrap{
			Time: time.Duration(e.Millis) * time.Millisecond, Reason: "null_check", Action: "none",
			Frames: []jit.Frame{{BCI: int(e.BCI)}}, At: file.At(at),
		})
	}
	startsIn := func(source.EventBlock) ([]int64, error) { return starts, nil }
	file.SetEvents([]source.EventBlock{{Start: toyHeaderSize, End: file.Size()}}, startsIn, func(start int64) (string, error) {
		e, err := decodeAt[toyEvent](file.File, start)
		return fmt.Sprintf("%+v", e), err
	})
	log.Declared = &jit.Coverage{MidRun: true, Traps: jit.Complete}
	log.Declared.From, log.Declared.To = log.Span()
	pid, _ := decodeAt[uint32](file.File, int64(len("TOY\x00")))
	record := contract.NewRecord(file.File, contract.Traits{Rank: contract.RankText + 1, Clock: toyClock}, jvm.VM{PID: int(pid)}, log)
	found.Runs = []*contract.Run{{Records: []*contract.Record{record}}}
	return found, err
}

var toyClock = &contract.Clock{Exact: true}

func TestBinaryFormatNeedsOnlyARow(t *testing.T) {
	addFormat(t, toyFormat)
	// The byte 10 would be a line break in text.
	recording := toyRecording(4711, toyEvent{7, 10, 3}, toyEvent{7, 20, 3}, toyEvent{}, toyEvent{9, 30, 10})
	w := load(t, folderOf(t, map[string]string{"run.toy.gz": gzipped(recording + "\x00")}))
	wantEqual(t, "title", w.Files[0].Format.Title(), "Toy recording")
	wantNotice(t, w, "Reading stopped early")
	log := onlyRun(t, w)
	wantEqual(t, "coverage", log.Coverage(), jit.Coverage{From: 10 * time.Millisecond, To: 30 * time.Millisecond, MidRun: true, Traps: jit.Complete})

	at := log.ByID(9).Traps[0].At
	wantEqual(t, "position", at.String(), "run.toy.gz:event 4")
	wantEqual(t, "number within an event", at.File.At(at.Offset-1).Line(), 3)
	want := []source.Line{{Number: 3, Text: "{ID:0 Millis:0 BCI:0}"}, {Number: 4, Text: "{ID:9 Millis:30 BCI:10}"}}
	if lines, err := at.Excerpt(1, 5); err != nil || !slices.Equal(lines, want) {
		t.Errorf("excerpt = %v, %v", lines, err)
	}
	_ = w.Close()
	if lines, err := at.Excerpt(0, 0); err == nil {
		t.Errorf("a closed file gave %v", lines)
	}
}

func TestRecordingFromMidRunJoinsATextLog(t *testing.T) {
	addFormat(t, toyFormat)
	var text strings.Builder
	var events []toyEvent
	for ms := range uint16(60) {
		if ms < 30 {
			fmt.Fprintf(&text, "[0.%03ds][4711][4712][debug][deoptimization] cid=   7     level=4 A.f()I trap_bci=3 null_check none pc=0x1\n", ms+1)
		}
		if ms >= 20 {
			events = append(events, toyEvent{7, ms + 1, 3})
		}
	}
	w := load(t, fixture.Write(t, "run.toy", toyRecording(4711, events...)), fixture.Write(t, "jit.txt", text.String()))
	wantEqual(t, "firings", len(onlyRun(t, w).ByID(7).Traps), 60)
	wantEqual(t, "coverage", onlyRun(t, w).Coverage(), jit.Coverage{From: time.Millisecond, To: 60 * time.Millisecond, Traps: jit.Complete})
}

func TestPanicInReaderBecomesNotice(t *testing.T) {
	sound := formats.Named(string(analysis.FormatAOTLog)).Lines
	addFormat(t, formats.Format{Name: "broken", Lines: func(text *scan.Text) contract.LineReader {
		if strings.HasSuffix(text.File.Path, "pasted") {
			panic("out of cheese")
		}
		return sound(text)
	}})
	w := load(t, fixture.Write(t, "pasted", "text\n"), casePath("plain.txt"))
	if broken := w.Files[0]; !broken.Failed() || !strings.Contains(broken.Notices[0].Text, "out of cheese") || len(w.Runs) != 1 {
		t.Errorf("%d runs, and the broken file is %+v", len(w.Runs), broken)
	}
}

func TestEveryExportedFormatHasARow(t *testing.T) {
	for _, format := range []analysis.Format{
		analysis.FormatUnknown, analysis.FormatFolder, analysis.FormatLogCompilation, analysis.FormatJITText, analysis.FormatAOTMap,
		analysis.FormatAOTLog, analysis.FormatGraphXML, analysis.FormatGraphText, analysis.FormatListing, analysis.FormatClasses,
		analysis.FormatSources, analysis.FormatJFR, analysis.FormatBGV,
	} {
		if format.Title() == "" {
			t.Errorf("%s has no title", format)
		}
	}
}
