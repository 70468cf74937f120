//go:build cgo

package app

import (
	"context"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/desktop"
	"github.com/hotlens/hotlens/assets"
)

// openWindow shows the window with the inputs, and returns when it has closed.
func openWindow(ctx context.Context, meta metadata, inputs []analysis.Input) error {
	if !hasDisplay() {
		return noWindow("there is no display for the window (neither DISPLAY nor WAYLAND_DISPLAY is set)")
	}
	// Fyne looks for FyneApp.toml only beside the executable, where an installed program doesn't have it.
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: meta.Details.ID, Name: meta.Details.Name, Version: meta.Details.Version, Build: meta.Details.Build,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: meta.Migrations,
	})
	desktop.Run(ctx, fyneapp.New(), inputs)
	return nil
}

func hasDisplay() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
