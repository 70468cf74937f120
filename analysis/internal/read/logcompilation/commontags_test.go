package logcompilation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

var commonTagStart = regexp.MustCompile(`(?m)^(<(?:bc|call|dependency|method|klass|inline_\w+|parse\w*)) `)

// checkCommonTags reads a log again with a tab after the name of each common tag, which only the general reader takes.
func checkCommonTags(t *testing.T, content string) {
	t.Helper()
	quick, general := spellCalls(t, content), spellCalls(t, commonTagStart.ReplaceAllString(content, "$1\t"))
	if !slices.Equal(quick, general) {
		check(t, "calls and notices", quick, general)
	}
}

// spellCalls returns all that the common tags contribute to a log's runs.
func spellCalls(t *testing.T, content string) []string {
	runs, err := Read(t.Context(), spool(t, content), noConsole)
	lines := []string{fmt.Sprint(err)}
	for _, run := range runs {
		for _, notice := range run.Notices {
			lines = append(lines, notice.Text)
		}
		for _, c := range run.JIT.Compilations {
			lines = append(append(lines, fmt.Sprint(c.ID, c.Method)), outline(c.Tree)...)
			for _, call := range c.Tree.All() {
				lines = append(lines, fmt.Sprint(*call.Callee, call.Size, call.Count, call.Weight, call.CodeID, len(call.Decisions), call.Final().At.Offset))
			}
		}
	}
	return lines
}

func TestCommonTagsReadAsAnyOther(t *testing.T) {
	checkCommonTags(t, contentOf(t, textOf(t, fixture.Open(t, fixture.Path("demo/JitDemo.log.gz")))))
	checkCommonTags(t, contentOf(t, openCase(t, "decimal-comma.log")))
}

// commonLines has each form that readCommon takes, in an order that makes a tree.
const commonLines = `<klass id='6' name='U' flags='1'/>
<method id='15' holder='6' name='a' return='1' arguments='6 1' flags='1' bytes='5' compile_id='7' compiler='c2' level='4' iicount='3'/>
<method id='16' holder='6' name='a' return='1' flags='1' bytes='6' iicount='3'/>
<bc code='182' bci='2'/>
<call method='15' count='10' prof_factor='0.500000' inline='1'/>
<inline_fail reason='too big'/>
<bc code='182' bci='3'/>
<call method='15' instr='invokevirtual'/>
<dependency type='leaf_type' ctxk='6'/>
<dependency type='unique_concrete_method_4' ctxk='6' x='16'/>
<inline_success reason='inline'/>
<parse method='16' uses='1.000000' stamp='1.0'>
<parse_done stamp='1.0'/>
</parse>
<parse method='16'  stamp='1.0'>
<parse method='16'>`

func TestCommonTagsAreTaken(t *testing.T) {
	text := spool(t, commonLines)
	r := newTaskReader(text, &methodTable{})
	lines := text.Lines(t.Context(), 0, text.File.Size())
	for lines.Scan() {
		r.line = lines.Line()
		if read, _ := r.readCommon(r.line.Text); !read {
			t.Errorf("left to the general reader: %s", r.line.Text)
		}
	}
}

func FuzzCommonTags(f *testing.F) {
	f.Add(commonLines)
	for _, damage := range [][2]string{{"='15'", "=''"}, {"='6'", "=' 6'"}, {"='3'", "='99999999999999999999'"}, {"'/>", "'"}, {">\n", ">"}, {"='a'", "='it's'"}} {
		f.Add(strings.ReplaceAll(commonLines, damage[0], damage[1]))
	}
	f.Fuzz(func(t *testing.T, steps string) {
		if strings.ContainsFunc(steps, func(c rune) bool { return c != '\n' && (c < ' ' || c > '~') }) || strings.Contains(steps, "<failure") {
			t.Skip("the file may be no text, or the tab become part of a reason")
		}
		checkCommonTags(t, task(steps))
	})
}
