package logcompilation

import (
	"regexp"
	"strconv"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// headerFields says what to take from each element of a log's header that holds text.
var headerFields = map[string]func(vm *jvm.VM, text string){
	"name":    func(vm *jvm.VM, text string) { vm.Name = text },
	"release": readRelease,
	"info":    readInfo,
	"args":    func(vm *jvm.VM, text string) { vm.Args = jvm.SplitOptions(text) },
	"command": func(vm *jvm.VM, text string) { vm.Command = text },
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

func readInfo(vm *jvm.VM, text string) {
	if match := oldJRE.FindStringSubmatch(text); match != nil {
		vm.Release, vm.Version = match[1], jvm.StatedVersion(int(match[2][0]-'0'))
	}
}
