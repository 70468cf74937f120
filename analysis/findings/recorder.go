package findings

import (
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// hasRecorder reports whether the Flight Recorder ran in the JVM.
func (s *scope) hasRecorder() bool {
	return s.Profile != nil || slices.ContainsFunc(s.lives, func(life *jit.Life) bool { return s.isRecorderMethod(life.Method) })
}

// recorderStarted returns when a recorder that starts before main had done so, or 0. What was queued until then, the
// JDK's collections too, was queued for the recorder.
func (s *scope) recorderStarted() time.Duration {
	const latest = 30 * time.Second // a recording that begins later has lost its start
	shares := s.Shares()
	if shares == nil || shares.First > latest || !slices.ContainsFunc(s.VM.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-XX:StartFlightRecording") && !strings.Contains(arg, "delay=")
	}) {
		return 0
	}
	return max(shares.First, 0)
}

// isRecorderMethod reports whether a method is the Flight Recorder's, in a program other than the jfr tool.
func (s *scope) isRecorderMethod(m *jvm.Method) bool {
	return m != nil && strings.HasPrefix(m.Class, "jdk.jfr.") && !strings.Contains(s.VM.Command, "jdk.jfr.")
}

// generatesBytecode reports whether a method is of the JDK's libraries with which the recorder makes its event classes.
func generatesBytecode(m *jvm.Method) bool {
	return m != nil && lists.HasPrefix(m.Class, "jdk.internal.org.objectweb.asm.", "jdk.internal.classfile.", "java.lang.classfile.")
}

// isRecorders reports whether a case is about the recorder's own work, or can't be told from it. A program can
// generate bytecode too, which samples or a call from its own code then show.
func (s *scope) isRecorders(c candidate) bool {
	switch {
	case c.Kind == JVMCrash || c.Kind == DependencyStorm:
		return false
	case s.isRecorderMethod(c.Method) && !s.concernsProgram(c.Finding):
		return true
	case len(c.sites) > 0 && s.Profile != nil && len(s.Profile.CPU.Samples) > 0 && (c.Share == nil || c.Share.Samples == 0) && !s.concernsProgram(c.Finding):
		return true // its start-up is what makes the JDK's collections hot
	}
	inGenerator := generatesBytecode(c.Method) ||
		len(c.sites) > 0 && !slices.ContainsFunc(c.sites, func(site jit.Site) bool { return !generatesBytecode(site.Compilation.Method) })
	return inGenerator && !s.concernsProgram(c.Finding) && (c.Share == nil || !s.samples.isHot(c.Share.Samples))
}
