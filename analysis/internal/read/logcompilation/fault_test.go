package logcompilation

import (
	"errors"
	"sync"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/fault"
)

func TestPanicInAPartBecomesError(t *testing.T) {
	text := openCase(t, "trap-storm.log")
	text.OnRead = func(int) { panic("broken") }
	var workers sync.WaitGroup
	defer workers.Wait()
	if p := <-readChunks(t.Context(), &workers, text, &methodTable{}, []int64{0, text.File.Size()})[0]; !errors.Is(p.err, fault.ErrBug) {
		t.Errorf("got %v", p.err)
	}
}
