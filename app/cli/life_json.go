package cli

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

type lifeJSON struct {
	Run int `json:"run"`
	methodJSON
	Deopts        int                 `json:"deopts"`
	TrapsFired    int                 `json:"trapsFired"`
	Trouble       int                 `json:"trouble"`
	NotCompilable []notCompilableJSON `json:"notCompilable"`
	Compilations  []lifeVersionJSON   `json:"compilations"`
}

type notCompilableJSON struct {
	Tier     *int          `json:"tier"`
	OSR      bool          `json:"osr"`
	Reason   *string       `json:"reason"`
	Time     *float64      `json:"time"`
	Evidence *evidenceJSON `json:"evidence"`
}

type lifeVersionJSON struct {
	Run           int            `json:"run"`
	ID            *int           `json:"id"`
	Tier          *int           `json:"tier"`
	Compiler      *string        `json:"compiler"`
	OSR           bool           `json:"osr"`
	EntryBCI      *int           `json:"entryBci"`
	Native        bool           `json:"native"`
	State         *string        `json:"state"`
	StateInferred bool           `json:"stateInferred"`
	Failure       *string        `json:"failure"`
	Queued        *float64       `json:"queued"`
	Started       *float64       `json:"started"`
	Finished      *float64       `json:"finished"`
	Evidence      *evidenceJSON  `json:"evidence"`
	Invalidation  *endingJSON    `json:"invalidation"`
	Flushed       *flushJSON     `json:"flushed"`
	Traps         []trapSiteJSON `json:"traps"`
	codeSamplesJSON
}

type flushJSON struct {
	Time     *float64      `json:"time"`
	Cold     *bool         `json:"cold"`
	Evidence *evidenceJSON `json:"evidence"`
}

type endingJSON struct {
	Reason     *string         `json:"reason"`
	Inferred   bool            `json:"inferred"`
	Routine    bool            `json:"routine"`
	Time       *float64        `json:"time"`
	Successor  *int            `json:"successor"`
	Trap       *fatalTrapJSON  `json:"trap"`
	Dependency *dependencyJSON `json:"dependency"`
	// FlightRecorder is always inferred, as is a dependency's Implementor.
	FlightRecorder bool          `json:"flightRecorder"`
	Evidence       *evidenceJSON `json:"evidence"`
}

type dependencyJSON struct {
	Type    *string `json:"type"`
	Context *string `json:"context"`
	methodJSON
	Witness     *string       `json:"witness"`
	Implementor *string       `json:"implementor"`
	Evidence    *evidenceJSON `json:"evidence"`
}

// firingJSON has the innermost frame's keys.
type firingJSON struct {
	Reason *string `json:"reason"`
	Action *string `json:"action"`
	trapFrameJSON
	Frames   []trapFrameJSON `json:"frames"`
	Resumed  bool            `json:"resumed"`
	Guard    *guardJSON      `json:"guard"`
	Evidence *evidenceJSON   `json:"evidence"`
}

type guardJSON struct {
	Graph     int             `json:"graph"`
	Node      string          `json:"node"`
	Name      string          `json:"name"`
	File      *string         `json:"file"`
	Line      *int            `json:"line"`
	Inferred  bool            `json:"inferred"`
	Merged    []string        `json:"merged"`
	ResumedAt []trapFrameJSON `json:"resumedAt"`
}

type trapFrameJSON struct {
	methodJSON
	BCI *int `json:"bci"`
}

type fatalTrapJSON struct {
	firingJSON
	Class *string `json:"class"`
}

type trapSiteJSON struct {
	firingJSON
	Count int      `json:"count"`
	First *float64 `json:"first"`
	Last  *float64 `json:"last"`
}

func newLifeJSON(l methodLife) lifeJSON {
	return lifeJSON{
		Run: l.run.Index, methodJSON: newMethodJSON(l.Method), Deopts: l.Deopts, TrapsFired: l.Traps, Trouble: l.Trouble(),
		NotCompilable: lists.Map(l.NotCompilable, func(n jit.NotCompilable) notCompilableJSON {
			return notCompilableJSON{numberOrNull(n.Tier), n.OSR, textOrNull(n.Reason), secondsOrNull(n.Time), newEvidenceJSON(n.At)}
		}),
		Compilations: lists.Map(l.Versions, func(v *jit.Version) lifeVersionJSON {
			return lifeVersionJSON{
				Run: l.run.Index, ID: numberOrNull(v.ID), Tier: numberOrNull(v.Tier), Compiler: textOrNull(v.Compiler.String()),
				OSR: v.OSR, EntryBCI: numberOrNull(v.EntryBCI), Native: v.Native,
				State: nullIf(v.State.String(), jit.StateUnknown.String()), StateInferred: v.StateInferred, Failure: textOrNull(v.Failure),
				Queued: secondsOrNull(v.Queued), Started: secondsOrNull(v.Started), Finished: secondsOrNull(v.Finished),
				Evidence: newEvidenceJSON(v.At), Invalidation: newEndingJSON(v), Flushed: newFlushJSON(v.Flush),
				Traps: lists.Map(v.TrapSites(), newTrapSiteJSON), codeSamplesJSON: newCodeSamplesJSON(l.run.Shares(), v.Compilation),
			}
		}),
	}
}

func newFlushJSON(f *jit.Flush) *flushJSON {
	if f == nil {
		return nil
	}
	entry := &flushJSON{Time: secondsOrNull(f.Time), Evidence: newEvidenceJSON(f.At)}
	if f.ColdKnown {
		entry.Cold = &f.Cold
	}
	return entry
}

func newEndingJSON(v *jit.Version) *endingJSON {
	e := v.Ending
	if e == nil {
		return nil
	}
	entry := &endingJSON{
		Reason: textOrNull(e.Reason), Inferred: e.Inferred || v.Invalidation.Implied, Routine: e.Routine, FlightRecorder: e.ByFlightRecorder(),
		Time: secondsOrNull(v.Invalidation.Time), Evidence: newEvidenceJSON(v.Invalidation.At),
	}
	if e.Successor != nil {
		entry.Successor = numberOrNull(e.Successor.ID)
	}
	if t := e.Trap; t != nil {
		entry.Trap = &fatalTrapJSON{newFiringJSON(t.Reason, t.Action, t.Frames, t.Resumed, t.Guard, newEvidenceJSON(t.At)), textOrNull(t.Class)}
	}
	if d := e.Dependency; d != nil {
		entry.Dependency = &dependencyJSON{textOrNull(d.Type), textOrNull(d.Context), newMethodJSON(d.Method), textOrNull(d.Witness), nil, newEvidenceJSON(d.At)}
		if e.Implementor != nil {
			entry.Dependency.Implementor = &e.Implementor.Class
		}
	}
	return entry
}

func newTrapSiteJSON(s jit.TrapSite) trapSiteJSON {
	return trapSiteJSON{newFiringJSON(s.Reason, s.Action, s.Frames, s.Resumed, s.Guard, newEvidenceJSON(s.At)), s.Count, secondsOrNull(s.First), secondsOrNull(s.Last)}
}

func newFiringJSON(reason, action string, frames []jit.Frame, resumed bool, guard *jit.Guard, evidence *evidenceJSON) firingJSON {
	entry := firingJSON{Reason: textOrNull(reason), Action: textOrNull(action), Resumed: resumed, Evidence: evidence}
	newFrame := func(f jit.Frame) trapFrameJSON { return trapFrameJSON{newMethodJSON(f.Method), numberOrNull(f.BCI)} }
	entry.Frames = lists.Map(frames, newFrame)
	if guard != nil {
		entry.Guard = &guardJSON{Graph: guard.Graph, Node: guard.Node, Name: guard.Name, Inferred: guard.Inferred, ResumedAt: lists.Map(guard.ResumedAt, newFrame)}
		entry.Guard.Merged = lists.Map(guard.Merged, jit.SourceLine.String)
		if len(guard.Lines) > 0 {
			entry.Guard.File, entry.Guard.Line = textOrNull(guard.Lines[0].File), numberOrNull(guard.Lines[0].Number)
		}
	}
	if len(frames) > 0 {
		entry.trapFrameJSON = entry.Frames[0]
	}
	return entry
}

func secondsOrNull(d time.Duration) *float64 {
	if d == jit.Unknown {
		return nil
	}
	// Duration.Seconds adds two floats, which can turn 1.118 into 1.1179999999999999.
	return new(float64(d) / float64(time.Second))
}
