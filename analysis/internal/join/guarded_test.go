package join

import (
	"context"
	"strings"
	"testing"
)

func TestPanicInLazyLoadBecomesError(t *testing.T) {
	load := guarded(func(context.Context) (int, error) { panic("out of cheese") })
	if _, err := load(t.Context()); err == nil || !strings.Contains(err.Error(), "out of cheese") {
		t.Errorf("got %v", err)
	}
}
