//go:build !cgo

package app

import (
	"context"

	"github.com/hotlens/hotlens/analysis"
)

func openWindow(context.Context, metadata, []analysis.Input) error {
	return noWindow("this build has no window, because it was made without cgo")
}
