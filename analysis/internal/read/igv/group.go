package igv

import (
	"regexp"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	// groupName matches "static jlong GraphDemo.sum(jobject, jint, jint)".
	groupName = regexp.MustCompile(`^(?:static |virtual )?\S+ ([^(]+)\.([^.(]+)\(`)
	// vmBuild matches the end of "OpenJDK Runtime Environment (26.0.2+1) (fastdebug build 26.0.2+1-Debian)".
	vmBuild = regexp.MustCompile(`build ((\d+)[^()\s]*)\)`)
	// utcTime takes no other zone, since an abbreviation doesn't tell the offset.
	utcTime = regexp.MustCompile(`Time: (.+) (?:UTC|GMT) elapsed time: ([\d.,]+) seconds`)
)

// describeCompilation fills in what a group's properties say.
func describeCompilation(c *ir.Compilation) {
	c.ID = number(property(c.Properties, "compilationId"))
	osr := property(c.Properties, "osr")
	c.OSR = osr != "" && osr != "false"
	c.Method = methodNamed(property(c.Properties, "name"))
}

// methodNamed returns the method of a group's or a method's name, or nil.
func methodNamed(name string) *jvm.Method {
	if match := groupName.FindStringSubmatch(name); match != nil {
		return &jvm.Method{Class: jvm.ClassName([]byte(match[1])), Name: jvm.DecodeName([]byte(match[2]))}
	}
	return nil
}

// describeVM fills in what a group's properties say of its JVM, unless an earlier group did.
func describeVM(vm *jvm.VM, properties []ir.Property) {
	if vm.PID != 0 || vm.Release != "" {
		return
	}
	vm.PID = max(0, number(property(properties, "processId")))
	vm.Args = jvm.SplitOptions(property(properties, "arguments"))
	if match := vmBuild.FindStringSubmatch(property(properties, "vm")); match != nil {
		vm.Release, vm.Version = match[1], jvm.StatedVersion(max(0, number(match[2])))
	}
	if match := utcTime.FindStringSubmatch(property(properties, "dateTime")); match != nil {
		if now, err := time.Parse(time.ANSIC, match[1]); err == nil {
			vm.Start = now.Add(-scan.Value(match[2]).Seconds(0))
		}
	}
}

// number returns the whole number in a text, or ir.Unknown.
func number(text string) int { return scan.Value(text).Int(ir.Unknown) }
