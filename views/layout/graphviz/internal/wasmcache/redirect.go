// Package wasmcache gives go-graphviz a cache that can't stop the program.
//
// While it is initialised, go-graphviz compiles its WebAssembly, keeps the machine code under os.TempDir, and panics
// if that can't be read or written. This package points os.TempDir elsewhere for that moment: at a checked cache of
// this user's, at an empty folder that becomes one, or at nothing, which only makes the start slower.
//
// It has to be initialised first. Of the packages whose imports are ready, Go takes the one whose path sorts first.
// That puts this one before github.com/tetratelabs/wazero, which go-graphviz waits for, as long as it imports nothing
// that wazero doesn't.
package wasmcache

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

var release = redirect()

// Release puts the environment back and saves what was compiled. Call it once go-graphviz is initialised.
func Release() { release() }

func redirect() func() {
	variable := "TMPDIR"
	if runtime.GOOS == "windows" {
		variable = "TMP"
	}
	original, wasSet := os.LookupEnv(variable)
	dir, save := choose()
	// Changing the environment fails only for a malformed name or value.
	_ = os.Setenv(variable, dir)
	return func() {
		if wasSet {
			_ = os.Setenv(variable, original)
		} else {
			_ = os.Unsetenv(variable)
		}
		save()
	}
}

// choose returns the folder for go-graphviz, and what to do when it has finished with it.
func choose() (dir string, save func()) {
	for _, home := range homes() {
		if os.MkdirAll(home, 0o700) != nil || !isPrivate(home) {
			continue
		}
		s := store(filepath.Join(home, storeName()))
		if dir, ok := s.intact(); ok {
			return dir, func() {}
		}
		if dir, err := s.draft(); err == nil {
			return dir, func() { s.seal(dir) }
		}
	}
	// No folder can be made under the null device, and then go-graphviz does without a cache.
	return os.DevNull, func() {}
}

// homes lists the places for this user's cache, best first.
func homes() []string {
	inTemp := filepath.Join(os.TempDir(), "hotlens-cache-"+strconv.Itoa(os.Getuid()))
	if cache, err := os.UserCacheDir(); err == nil {
		return []string{filepath.Join(cache, "hotlens"), inTemp}
	}
	return []string{inTemp}
}

// storeName keeps apart the caches of builds that compile to different code.
func storeName() string {
	name := "graphviz-" + runtime.GOARCH
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if strings.HasSuffix(module.Path, "/go-graphviz") || strings.HasSuffix(module.Path, "/wazero") {
				name += "-" + module.Version
			}
		}
	}
	return name
}
