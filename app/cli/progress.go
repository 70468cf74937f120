package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// progressDelay spares a quick load the flicker of a progress line.
const progressDelay = 300 * time.Millisecond

// progressBar rewrites one line of a terminal.
type progressBar struct {
	out   io.Writer
	start time.Time
	shown bool
}

func (b *progressBar) show(p analysis.Progress) {
	if time.Since(b.start) >= progressDelay {
		b.shown = true
		_, _ = fmt.Fprintf(b.out, "\r%3.0f%% %-50.50s", 100*p.Fraction, terminal.Printable(filepath.Base(words.Path(p.Path))))
	}
}

func (b *progressBar) clear() {
	if b.shown {
		_, _ = fmt.Fprintf(b.out, "\r%55s\r", "")
	}
}
