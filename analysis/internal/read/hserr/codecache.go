package hserr

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// codeCache is the state of the code cache as the report was written.
type codeCache struct {
	free int64
	at   source.Pos
	// counted is set if the report says how often the cache was full, which JDK 8 doesn't.
	counted           bool
	fullAt, stoppedAt source.Pos
}

var (
	heapLine  = regexp.MustCompile(`^Code(Cache|Heap '[^']*'): size=\d+Kb.* free=(\d{1,9})Kb`)
	fullCount = regexp.MustCompile(`^(?:total_blobs=.*)?full_count=(\d+)`)
)

func (c *codeCache) read(text string, at source.Pos) {
	if match := heapLine.FindStringSubmatch(text); match != nil {
		if match[1] == "Cache" {
			c.free = 0 // the sum of any heaps above it
		}
		c.free, c.at = c.free+int64(number(match[2]))<<10, cmp.Or(c.at, at)
	} else if match := fullCount.FindStringSubmatch(text); match != nil {
		if c.counted = true; match[1] != "0" {
			c.fullAt = at
		}
	} else if strings.HasPrefix(text, "compilation: disabled (not enough contiguous free space left)") {
		c.stoppedAt = at
	}
}

func (c *codeCache) samples(vm jvm.VM, now time.Duration) (samples []jit.CodeCacheSample) {
	if c.at.Valid() {
		samples = append(samples, jit.CodeCacheSample{Time: now, Free: c.free, At: c.at})
	}
	// The JVM blames a lack of space whatever has stopped the compilers.
	if used, _ := vm.Flag("UseCompiler"); !c.counted && used != "false" {
		c.fullAt = c.stoppedAt
	}
	if c.fullAt.Valid() {
		samples = append(samples, jit.CodeCacheSample{Time: jit.Unknown, Free: jit.Unknown, Full: true, At: c.fullAt})
	}
	return samples
}
