package aotmap

import (
	"errors"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestPanicInAPartBecomesError(t *testing.T) {
	text := &scan.Text{File: fixture.Open(t, fixture.Path("cases/two-maps.map")), OnRead: func(int) { panic("broken") }}
	if _, err := readInChunks(t.Context(), text, nil, 3); !errors.Is(err, fault.ErrBug) {
		t.Errorf("got %v", err)
	}
}
