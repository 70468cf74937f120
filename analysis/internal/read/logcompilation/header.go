package logcompilation

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// headerFields says what to take from each element of a log's header that holds text.
var headerFields = map[string]func(vm *jvm.VM, text string){
	"name":    func(vm *jvm.VM, text string) { vm.Name = text },
	"release": readRelease,
	"info":    readInfo,
	"args":    func(vm *jvm.VM, text string) { vm.Args = jvm.SplitOptions(text) },
	"command": func(vm *jvm.VM, text string) { vm.Command = text },
	"properties": func(vm *jvm.VM, text string) {
		vm.Home, vm.ClassPath = property(text, "java.home"), property(text, "java.class.path")
	},
}

// nextProperty matches the start of a line of <properties>, whose lines have been joined by spaces.
var nextProperty = regexp.MustCompile(` [a-z]\w*(?:\.\w+)+=`)

func property(text, name string) string {
	_, value, _ := strings.Cut(" "+text, " "+name+"=")
	return strings.TrimSpace(nextProperty.Split(value, 2)[0])
}

var (
	// Up to JDK 8 a release such as "25.472-b08" is HotSpot's own, and only the JRE's names the JDK.
	hotSpotRelease = regexp.MustCompile(`^\d+\.\d+-b\d+`)
	oldJRE         = regexp.MustCompile(`JRE .*?\((1\.(\d)\.0[^()]*)\)`)
	featureRelease = regexp.MustCompile(`^\d+`)
)

func readRelease(vm *jvm.VM, text string) {
	vm.Release = text
	if feature, err := strconv.Atoi(featureRelease.FindString(text)); err == nil && !hotSpotRelease.MatchString(text) {
		vm.Version = jvm.StatedVersion(feature)
	}
}

// oldestJDK is the first release whose logs are supported.
const oldestJDK = 8

func tooOldNotice(v jvm.Version) []source.Notice {
	if !v.Stated || v.Min >= oldestJDK {
		return nil
	}
	return []source.Notice{{Severity: source.Warning, Text: fmt.Sprintf("This log is from %s, which is older than JDK %d, the oldest that "+
		"Hotlens supports. It can number OSR compilations apart from the others, and two with one id are shown as one. "+
		"Limits and advice are those of later JDKs.", v, oldestJDK)}}
}

func readInfo(vm *jvm.VM, text string) {
	if match := oldJRE.FindStringSubmatch(text); match != nil {
		vm.Release, vm.Version = match[1], jvm.StatedVersion(int(match[2][0]-'0'))
	}
}
