package asm_test

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/read/disasm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// loopsOf returns the offsets of the heads of loops, and the depth of the innermost.
func loopsOf(code *asm.Code) (heads []uint64, depth int) {
	for _, b := range code.Blocks {
		depth = max(depth, b.LoopDepth)
		for _, s := range b.Successors {
			if s.Back {
				heads = append(heads, code.Instructions[code.Blocks[s.Block].First].Address-code.Instructions[0].Address)
			}
		}
	}
	slices.Sort(heads)
	return slices.Compact(heads), depth
}

func TestDecodedBlocksAgreeWithOpto(t *testing.T) {
	for opto, machine := range optoTwins(t) {
		wantHeads, wantDepth := loopsOf(opto)
		heads, depth := loopsOf(machine)
		// Opto doesn't show a loop inside one node, such as the clearing of an array.
		heads = slices.DeleteFunc(heads, func(head uint64) bool {
			return !slices.ContainsFunc(opto.Instructions, func(in asm.Instruction) bool { return in.Address == head })
		})
		if !slices.Equal(heads, wantHeads) || depth != wantDepth {
			t.Errorf("%v: loops at %x, %d deep; Opto has %x, %d deep", opto.Listing.Method, heads, depth, wantHeads, wantDepth)
		}
		var starts []uint64
		for _, b := range machine.Blocks {
			starts = append(starts, machine.Instructions[b.First].Address-machine.Instructions[0].Address)
		}
		for _, in := range opto.Instructions {
			if in.Target != asm.Unknown && !slices.Contains(starts, opto.Instructions[in.Target].Address) {
				t.Errorf("%v: no block starts where %q leads", opto.Listing.Method, in.Text)
			}
		}
	}
}

func TestBlocksCoverTheCodeAndEndAtTraps(t *testing.T) {
	for _, name := range []string{"jdk17-aarch64-c2.machcode", "jdk25-c2.att", "jdk25-c2.machcode"} {
		for _, code := range codesIn(t, fixture.Path("code/"+name+".txt.gz")) {
			next := 0
			for _, b := range code.Blocks {
				traps := slices.ContainsFunc(code.Traps, func(t asm.Trap) bool { return b.First <= t.Instruction && t.Instruction < b.End })
				if b.First != next || b.End <= b.First || traps && len(b.Successors) > 0 {
					t.Errorf("%s: %v has %+v after instruction %d", name, code.Listing.Method, b, next)
				}
				next = b.End
			}
			if next != len(code.Instructions) {
				t.Errorf("%s: the blocks of %v end at %d of %d", name, code.Listing.Method, next, len(code.Instructions))
			}
		}
	}
}

func TestASwitchInALoop(t *testing.T) {
	const text = "\x4c\x8d\x15\xd9\xff\xff\xff\x43\xff\x24\xda" + // 0x1020: lea r10, [0x1000]; jmp [r10+r11*8]
		"\xeb\xf3" + // 0x102b: jmp 0x1020
		"\xc3\xf4\xf4" // 0x102d: ret
	code := &asm.Code{ConstantsAt: 0x1000, Instructions: disasm.Decode(asm.Intel, 0x1020, []byte(text), nil)}
	code.Instructions[2].Target = 0
	for _, entry := range []uint64{0x102d, 0x102b, 0x102d, 0xf4f4f4f4f4f4f4f4} {
		code.Constants = binary.LittleEndian.AppendUint64(code.Constants, entry)
	}
	listing := asm.Listing{Read: func(context.Context) (*asm.Code, error) { return code, nil }}
	if _, err := listing.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	to := func(block int, back bool) asm.Successor {
		return asm.Successor{Block: block, Kind: asm.Taken, Probability: asm.Unknown, Back: back}
	}
	want := []asm.Block{
		{Name: "B1", First: 0, End: 2, Frequency: asm.Unknown, LoopDepth: 1, Successors: []asm.Successor{to(1, false), to(2, false)}},
		{Name: "B2", First: 2, End: 3, Frequency: asm.Unknown, LoopDepth: 1, Successors: []asm.Successor{to(0, true)}},
		{Name: "B3", First: 3, End: 6, Frequency: asm.Unknown},
	}
	if diff := cmp.Diff(want, code.Blocks); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyMethodsWithLoopsHaveThem(t *testing.T) {
	for _, name := range []string{"jdk17-aarch64-c1.machcode", "jdk17-aarch64-c2.machcode", "jdk11-tiered.att", "jdk21-c1.att",
		"jdk25-c1.machcode", "jdk27-c2.machcode"} {
		for _, code := range codesIn(t, corpusListing(t, name+".txt")) {
			want, known := map[string]bool{"sum": true, "scale": true, "fib": false, "distance": false}[code.Listing.Method.Name]
			if heads, _ := loopsOf(code); known && (len(heads) > 0) != want {
				t.Errorf("%s: %v has loops at %x", name, code.Listing.Method, heads)
			}
		}
	}
}

func TestBlocksAreNotNamedLikeTheCompilersOwn(t *testing.T) {
	for note, want := range map[string]string{";; B3: #\tout( B4 ) <- in( B2 )": "L1", ";;  block B3 [0, 5]": "L1", ";; Branch": "B1"} {
		listing := &asm.Listing{Read: func(context.Context) (*asm.Code, error) {
			return &asm.Code{Instructions: []asm.Instruction{
				{Text: "ret", Flow: asm.Return, Labels: []string{note}, Target: asm.Unknown, OnFault: asm.Unknown},
			}}, nil
		}}
		if code, err := listing.Load(t.Context()); err != nil || code.Blocks[0].Name != want {
			t.Errorf("below %q: %+v, %v", note, code, err)
		}
	}
}
