package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
)

func TestHarnessDoesNotLead(t *testing.T) {
	var log, code strings.Builder
	code.WriteString("<hotspot_log version='160 1' process='7'>\n<vm_arguments>\n<command>\norg.openjdk.jmh.runner.ForkedMain 127.0.0.1 1\n</command>\n</vm_arguments>\n<tty>\n")
	for i, call := range [][4]string{
		{"org.openjdk.jmh.util.SampleBuffer", "add", "org.openjdk.jmh.util.SampleBuffer", "grow"},
		{"java.io.ObjectOutputStream", "writeObject", "java.io.ObjectOutputStream", "writeObject0"},
		{"java.util.HashMap", "putVal", "java.util.HashMap", "resize"},
		{"b.B", "put", "java.util.HashMap", "putVal"},
		{"b.jmh_generated.B_put_jmhTest", "put_avgt_jmhStub", "b.B", "put"},
	} {
		fmt.Fprintf(&code, "<nmethod compile_id='%d' compiler='c2' level='4' method='%s %s ()V' stamp='1.000'/>\n", i+1, call[0], call[1])
		fmt.Fprintf(&log, "<task compile_id='%d' method='%s %s ()V' bytes='9' count='900000' iicount='900000' level='4' stamp='1.000'>\n"+
			"<type id='1' name='void'/>\n<klass id='2' name='%[2]s' flags='1'/>\n<method id='3' holder='2' name='%[3]s' return='1' flags='1' bytes='9' iicount='900000'/>\n"+
			"<parse method='3' uses='900000.000000' stamp='1.000'>\n<bc code='184' bci='1'/>\n<klass id='4' name='%s' flags='1'/>\n"+
			"<method id='5' holder='4' name='%s' return='1' flags='9' bytes='400' iicount='900000'/>\n<call method='5' count='%d' prof_factor='1.000000' inline='1'/>\n"+
			"<inline_fail reason='hot method too big'/>\n<parse_done stamp='1.000'/>\n</parse>\n<task_done success='1' stamp='1.000'/>\n</task>\n",
			i+1, call[0], call[1], call[2], call[3], 900000/(i+1))
	}
	var got []string
	for _, f := range findings.Find(load(t, text(code.String()+"</tty>\n"+log.String()+"</hotspot_log>\n"))) {
		got = append(got, fmt.Sprint(f.Method.Name, " ", strings.Contains(f.Title, "JMH")))
	}
	if len(got) == 4 {
		slices.Sort(got[:3])
	}
	if want := []string{"put false", "putVal false", "resize false", "writeObject0 true"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
