package report

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// SampleMeter is a weight as "7.0% · 112", with a bar.
func SampleMeter(shares *profile.Shares, label string, weight int64) Block {
	value := "none"
	if weight > 0 {
		value = words.SampleShare(weight, shares.Total) + " · " + words.Number(weight)
	}
	return Meter(label, value, float32(shares.Share(weight))).Toned(diagram.Accent)
}

// WeightMeters gives both parts of a weight, and says what they mean.
func WeightMeters(shares *profile.Shares, w profile.Weight, meaning string) []Block {
	return []Block{SampleMeter(shares, "Self", w.Self), SampleMeter(shares, "Total", w.Total), Note(meaning)}
}

// SamplesHeading heads some SampleMeters.
func SamplesHeading(shares *profile.Shares) Block {
	return Heading("Of " + words.Count(shares.Total, "CPU sample"))
}

// CodeSamples says how much of the time a compilation took, and how sure that is. The shares may be nil.
func CodeSamples(shares *profile.Shares, c *jit.Compilation) []Block {
	if shares == nil {
		return nil
	}
	if gap := NotSampled(shares, c); gap != nil {
		return gap
	}
	w := shares.Compilation(c)
	blocks := Page{SamplesHeading(shares)}
	blocks.Add(WeightMeters(shares, w, "Self is this code with what it inlines, and total adds its callees.")...)
	return append(blocks, CodeInference(shares, c)...)
}

// NotSampled says why samples could not have fallen on a compilation. It is nil if they could.
func NotSampled(shares *profile.Shares, c *jit.Compilation) []Block {
	gap := shares.Gap(c)
	if gap == profile.NoGap {
		return nil
	}
	text := "Its share is unknown: " + words.GapText(gap) + "."
	if gap != profile.NotTold {
		text += fmt.Sprintf(" The samples run from %s to %s.", words.Uptime(shares.First), words.Uptime(shares.Last))
	}
	return []Block{Callout(words.CompileID(c)+" was not sampled", text, diagram.Routine)}
}

// CodeInference says how samples came to be put down to a compilation.
func CodeInference(shares *profile.Shares, c *jit.Compilation) []Block {
	own, all := shares.Ambiguous(c)
	switch {
	case own.Total > 0:
		return []Block{Callout("The compilation is ambiguous", fmt.Sprintf("A sample doesn't name its compilation. For %s of the %s in %s, "+
			"other code of this method was valid and fits as well.", words.Number(own.Total), words.Count(shares.Compilation(c).Total, "sample"), words.CompileID(c)), diagram.Caution)}
	case all.Total > 0:
		return []Block{Callout("The compilation is ambiguous", fmt.Sprintf("A sample doesn't name its compilation. Several of this method's fit %s, "+
			"which went to another than %s.", words.Count(all.Total, "sample"), words.CompileID(c)), diagram.Caution)}
	}
	return []Block{Note("The compilation is inferred from a sample's time and inlined frames.")}
}

// MethodSamples says how much of the time a method took, however it ran. The shares may be nil.
func MethodSamples(shares *profile.Shares, m *jvm.Method) []Block {
	if shares == nil || m == nil {
		return nil
	}
	w := shares.Method(m)
	blocks := Page{Heading("The method, however it ran")}
	blocks.Add(WeightMeters(shares, w, "Self is its own bytecodes, and total adds all that it calls.")...)
	if m.Descriptor == "" && w.Total > 0 {
		blocks.Add(Note("The log gives no descriptor, so any overloads count too."))
	}
	return blocks
}
