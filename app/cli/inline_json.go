package cli

import (
	"context"
	"io"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/words"
)

// writeTreesJSON writes what writeLists would. That much JSON, about as long as the log, takes encoding/json several
// times as long as the load. So each core appends a batch of trees to a buffer of its own, and they take turns to write.
func writeTreesJSON(ctx context.Context, out io.Writer, found []compilation) error {
	const batch = 32
	if _, err := io.WriteString(out, `{"compilations": [`); err != nil {
		return err
	}
	turns := make([]chan struct{}, runtime.GOMAXPROCS(0))
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for core, turn := range turns {
		group.Go(func() error {
			var w treeWriter
			for from := core * batch; from < len(found); from += len(turns) * batch {
				w.json = w.json[:0]
				for i := from; i < min(from+batch, len(found)); i++ {
					w.item(i, "\n")
					w.compilation(found[i])
				}
				select {
				case <-ctx.Done():
					return ctx.Err()
				case <-turn:
				}
				if _, err := out.Write(w.json); err != nil {
					return err
				}
				turns[(core+1)%len(turns)] <- struct{}{}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err := io.WriteString(out, "]}\n")
	return err
}

// treeWriter appends JSON. A key comes with the punctuation on both sides of it.
type treeWriter struct {
	json  []byte
	lines source.LineCounter
	rows  []inlinefig.Row
}

func (w *treeWriter) compilation(c compilation) {
	var tree jit.Tree
	if c.hasTree() {
		tree = *c.Tree
	}
	w.number(`{"run":`, c.run.Index)
	w.number(`,"id":`, c.ID)
	w.method(c.Method)
	w.number(`,"tier":`, c.Tier)
	w.text(`,"compiler":`, c.Compiler.String())
	w.flag(`,"osr":`, c.OSR)
	w.number(`,"entryBci":`, c.EntryBCI)
	w.flag(`,"native":`, c.Native)
	w.number(`,"size":`, c.BytecodeSize)
	w.number(`,"codeSize":`, c.CodeSize)
	w.text(`,"state":`, either(c.State != jit.StateUnknown, c.State.String(), ""))
	w.flag(`,"stateInferred":`, c.StateInferred)
	w.text(`,"failure":`, c.Failure)
	w.flag(`,"hasTree":`, c.hasTree())
	w.flag(`,"uncertain":`, tree.Uncertain != "")
	w.text(`,"uncertainReason":`, tree.Uncertain)
	w.evidence(c.At)
	shares := c.callShares()
	if shares == nil {
		w.raw(`,"samples":null,"selfSamples":null,"ambiguousSamples":null`)
	} else {
		ambiguous, _ := shares.Ambiguous(c.Compilation)
		w.samples(shares.Compilation(c.Compilation))
		w.number(`,"ambiguousSamples":`, int(ambiguous.Total))
	}
	rows, hidden := w.shown(c)
	w.calls(rows, 0, shares)
	if hidden > 0 {
		w.number(`,"hiddenCalls":`, hidden)
	}
	if tree.OmitsCalls {
		w.raw(`,"omitsCalls":true`)
	}
	if c.hasTree() && c.Annotations != nil && c.Compiler != jit.JVMCI {
		w.eliminated(tree.Eliminated)
	} else {
		w.raw(`,"eliminated":null`) // the log can't show any
	}
	w.text(`,"escapeBailout":`, tree.EscapeBailout)
	w.raw("}")
}

// shown is c.calls, without its cost where no flag picks or orders them.
func (w *treeWriter) shown(c compilation) (rows []inlinefig.Row, hidden int) {
	if o := c.options; o.Depth > 0 || o.Filter.FailuresOnly || o.HottestFirst {
		return c.calls()
	}
	w.rows = w.rows[:0]
	for path, call := range c.Tree.All() {
		w.rows = append(w.rows, inlinefig.Row{Call: call, Depth: len(path) - 1})
	}
	return w.rows, 0
}

// callShares returns the profile if samples could have fallen on the compilation, or else nil.
func (c compilation) callShares() *profile.Shares {
	shares := c.options.Shares
	return either(shares != nil && shares.Gap(c.Compilation) == profile.NoGap, shares, nil)
}

func (w *treeWriter) eliminated(all []jit.Annotation) {
	w.raw(`,"eliminated":[`)
	for i, a := range all {
		frame := jit.Frame{BCI: jit.Unknown}
		if len(a.Frames) > 0 {
			frame = a.Frames[0]
		}
		w.item(i, `{"kind":`)
		w.raw(either(a.Kind == jit.EliminatedLock, `"lock"`, `"allocation"`))
		w.text(`,"class":`, a.Class)
		w.method(frame.Method)
		w.number(`,"bci":`, frame.BCI)
		w.raw("}")
	}
	w.raw("]")
}

// calls takes those of one depth, with the calls in them, from the start of rows, and returns the rest.
func (w *treeWriter) calls(rows []inlinefig.Row, depth int, shares *profile.Shares) []inlinefig.Row {
	w.raw(`,"calls":[`)
	for i := 0; len(rows) > 0 && rows[0].Depth == depth; i++ {
		w.item(i, "{")
		w.call(rows[0].Call, shares)
		rows = w.calls(rows[1:], depth+1, shares)
		w.raw("}")
	}
	w.raw("]")
	return rows
}

func (w *treeWriter) call(call *jit.Call, shares *profile.Shares) {
	w.number(`"bci":`, int(call.BCI))
	w.method(call.Callee)
	w.text(`,"outcome":`, call.Outcome.String())
	w.raw(`,"late":`)
	w.raw(either(call.Late == jit.LatenessUnknown, "null", strconv.FormatBool(call.Late == jit.Late)))
	w.text(`,"reason":`, call.Reason())
	w.number(`,"size":`, int(call.Size))
	w.number(`,"codeSize":`, either(call.CodeSize == 0, jit.Unknown, int(call.CodeSize)))
	w.number(`,"count":`, int(call.Count))
	w.profile(call)
	w.flag(`,"parentInferred":`, call.ParentInferred)
	if shares == nil {
		w.raw(`,"samples":null,"selfSamples":null`)
	} else {
		w.samples(shares.Call(call))
	}
	w.raw(`,"decisions":[`)
	for i, d := range call.Decisions {
		w.item(i, "{")
		w.name(`"method":`, d.Callee)
		w.text(`,"verdict":`, d.Verdict.String())
		w.text(`,"message":`, d.Message)
		w.evidence(d.At)
		w.raw("}")
	}
	w.raw("]")
}

func (w *treeWriter) profile(call *jit.Call) {
	if call.Profile == nil {
		w.raw(`,"profile":null`)
		return
	}
	w.number(`,"profile":{"total":`, call.Profile.Total)
	w.raw(`,"receivers":[`)
	for i, r := range call.Profile.Receivers {
		w.item(i, `{"class":`)
		w.quoted(r.Class)
		w.number(`,"count":`, r.Count)
		w.raw("}")
	}
	own, _ := words.OwnReceiver(call)
	w.text(`],"receiver":`, own.Class)
	w.raw("}")
}

func (w *treeWriter) samples(weight profile.Weight) {
	w.number(`,"samples":`, int(weight.Total))
	w.number(`,"selfSamples":`, int(weight.Self))
}

func (w *treeWriter) evidence(at source.Pos) {
	if !at.Valid() {
		w.raw(`,"evidence":null`)
		return
	}
	w.raw(`,"evidence":{"path":`)
	w.quoted(at.File.Path)
	w.number(`,"line":`, w.lines.Line(at))
	w.raw("}")
}

func (w *treeWriter) method(m *jvm.Method) {
	if m == nil {
		w.raw(`,"method":null,"descriptor":null`)
		return
	}
	w.name(`,"method":`, m)
	w.text(`,"descriptor":`, m.Descriptor)
}

func (w *treeWriter) name(key string, m *jvm.Method) {
	if w.raw(key); m == nil {
		w.raw("null")
	} else {
		w.quoted(m.Class, "::", m.Name)
	}
}

func (w *treeWriter) raw(json string) { w.json = append(w.json, json...) }

// item starts the item of a list that has an index.
func (w *treeWriter) item(index int, opening string) {
	w.raw(either(index > 0, ",", ""))
	w.raw(opening)
}

func (w *treeWriter) flag(key string, set bool) {
	w.json = strconv.AppendBool(append(w.json, key...), set)
}

func (w *treeWriter) number(key string, n int) {
	if w.raw(key); n == jit.Unknown {
		w.raw("null")
	} else {
		w.json = strconv.AppendInt(w.json, int64(n), 10)
	}
}

func (w *treeWriter) text(key, text string) {
	if w.raw(key); text == "" {
		w.raw("null")
	} else {
		w.quoted(text)
	}
}

// quoted joins parts into one string, and leaves it to encodeJSON if anything in it may need an escape.
func (w *treeWriter) quoted(parts ...string) {
	start := len(w.json)
	w.raw(`"`)
	for _, part := range parts {
		w.raw(part)
	}
	for _, c := range w.json[start+1:] {
		if !plain[c] {
			escaped, _ := encodeJSON(string(w.json[start+1:]), "") // a string can't fail
			w.json = append(w.json[:start], escaped...)
			return
		}
	}
	w.raw(`"`)
}

// plain has the bytes that stand for themselves in a string.
var plain = func() (set [256]bool) {
	for c := ' '; c <= '~'; c++ {
		set[c] = c != '"' && c != '\\'
	}
	return set
}()

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
