package words

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

func TestShareableFlagsLeaveOutWhatCanBeSecret(t *testing.T) {
	for given, want := range map[string]string{
		"-Xmx1g -XX:CompileCommand=dontinline,A::b -Dflag":     "-Xmx1g -XX:CompileCommand=dontinline,A::b -Dflag",
		"-Dpassword=a=b -Xbatch":                               "-Dpassword=<omitted> -Xbatch",
		"-Dargs=-u me -p secret --token=secret -XX:+UseG1GC":   "-Dargs=<omitted> -XX:+UseG1GC",
		"-javaagent:/a b.jar=key=secret -javaagent:c.jar -ea":  "-javaagent:/a b.jar=<omitted> -javaagent:c.jar -ea",
		"-Da=secret -Dflag --add-opens=java.base/java.io=ALL":  "-Da=<omitted> -Dflag --add-opens=java.base/java.io=ALL",
		"-agentlib:jdwp=secret -agentpath:/x.so=secret":        "-agentlib:jdwp=<omitted> -agentpath:/x.so=<omitted>",
		"-Xrunjdwp:secret -XX:OnError=curl -u secret -Xss512k": "-Xrunjdwp:<omitted> -XX:OnError=<omitted> -Xss512k",
	} {
		got, _, noted := strings.Cut(ShareableFlags(jvm.VM{Args: jvm.SplitOptions(given)}), " (values of")
		if got != want || noted != (given != want) {
			t.Errorf("%s gave %s, with a note: %v", given, got, noted)
		}
	}
}

func TestJVMNotesSayWhatIsUnknown(t *testing.T) {
	got := ComparedJVMNotes("Before", jvm.VM{}, "After", jvm.VM{Release: "25+1", Args: []string{"-Xint"}})
	if want := []string{"Before: JDK version not in the log", "Flags: not in the log", "After: JDK 25+1", "Flags: -Xint"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestJVMNotesLeaveOutFolders(t *testing.T) {
	vm := jvm.VM{Args: jvm.SplitOptions("-XX:LogFile=/home/al/My Work/jit.log -Dk=v -javaagent:/home/al/a.jar=key -Xbatch")}
	if got := JVMNotes(vm)[1]; !strings.HasPrefix(got, "Flags: -XX:LogFile=…/jit.log -Dk=<omitted> -javaagent:…/a.jar=<omitted> -Xbatch (values") {
		t.Errorf("got %q", got)
	}
}
