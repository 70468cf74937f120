//go:build !cgo

package app

import "context"

func openWindow(context.Context, metadata, []string) error {
	return noWindow("this build has no window, because it was made without cgo")
}
