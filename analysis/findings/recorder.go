package findings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
)

// hasRecorder reports whether the Flight Recorder ran in the JVM.
func (s *scope) hasRecorder() bool {
	return s.Profile != nil || slices.ContainsFunc(s.lives, func(life *jit.Life) bool { return s.isRecorderMethod(life.Method) })
}

// isRecorderMethod reports whether a method is the Flight Recorder's, in a program other than the jfr tool.
func (s *scope) isRecorderMethod(m *jvm.Method) bool {
	return m != nil && strings.HasPrefix(m.Class, "jdk.jfr.") && !strings.Contains(s.VM.Command, "jdk.jfr.")
}

// recorderBurst returns the invalidations that the recorder of JDK 11 to 21 caused as it started, or nil. The log alone
// can miss them, as on a busy machine. They are the first after the recorder's code got hot, and end before its
// samples get going.
func (s *scope) recorderBurst() (first *jit.Burst) {
	if s.Profile == nil || !s.Profile.Timed() || len(s.Profile.CPU.Samples) == 0 || s.VM.Version.Min > 21 {
		return nil
	}
	i := slices.IndexFunc(s.JIT.Compilations, func(c *jit.Compilation) bool { return s.isRecorderMethod(c.Method) })
	if i < 0 {
		return nil
	}
	from := max(s.JIT.Compilations[i].Queued, s.JIT.Compilations[i].Started)
	to := slices.MinFunc(s.Profile.CPU.Samples, func(a, b profile.Sample) int { return cmp.Compare(a.Time, b.Time) }).Time + time.Second
	for _, life := range s.lives {
		for _, v := range life.Versions {
			if e := v.Ending; e != nil && e.Burst != nil && from <= e.Burst.Time && e.Burst.Time <= to && (first == nil || e.Burst.Time < first.Time) {
				first = e.Burst
			}
		}
	}
	return first
}

// generatesBytecode reports whether a method is of the JDK's libraries with which the recorder makes its event classes.
func generatesBytecode(m *jvm.Method) bool {
	return m != nil && slices.ContainsFunc([]string{"jdk.internal.org.objectweb.asm.", "jdk.internal.classfile.", "java.lang.classfile."},
		func(prefix string) bool { return strings.HasPrefix(m.Class, prefix) })
}

// isRecorders reports whether a case is about the recorder's own work, or can't be told from it. A program can
// generate bytecode too, which samples or a call from its own code then show.
func (s *scope) isRecorders(c candidate) bool {
	switch {
	case c.Kind == JVMCrash || c.Kind == DependencyStorm:
		return false
	case s.isRecorderMethod(c.Method) && !s.concernsProgram(c.Finding):
		return true
	case len(c.sites) > 0 && s.samples.areEnough() && c.Share != nil && c.Share.Samples == 0 && !s.concernsProgram(c.Finding):
		return true // its start-up is what makes the JDK's collections hot
	}
	inGenerator := generatesBytecode(c.Method) ||
		len(c.sites) > 0 && !slices.ContainsFunc(c.sites, func(site jit.Site) bool { return !generatesBytecode(site.Compilation.Method) })
	return inGenerator && !s.concernsProgram(c.Finding) && (c.Share == nil || !s.samples.isHot(c.Share.Samples))
}
