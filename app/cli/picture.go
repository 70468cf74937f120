package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/diagram"
)

var palettes = map[string]*diagram.Palette{"light": diagram.Light, "dark": diagram.Dark}

// picture is a request for a diagram in place of text.
type picture struct{ path, theme string }

// drawsPicture gives cmd the -o and --theme flags, and checks them before any log is read.
func drawsPicture(cmd *cobra.Command) *picture {
	p := new(picture)
	cmd.Flags().StringVarP(&p.path, "output", "o", "", "draw a diagram in `FILE`, which ends in .svg or .png")
	cmd.Flags().StringVar(&p.theme, "theme", "light", "the diagram's `COLOURS`: light or dark")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if palettes[p.theme] == nil {
			return fmt.Errorf("--theme is light or dark, not %q", p.theme)
		}
		if ext := strings.ToLower(filepath.Ext(p.path)); cmd.Flags().Changed("output") && ext != ".svg" && ext != ".png" {
			return fmt.Errorf("-o needs a name that ends in .svg or .png, not %q", p.path)
		}
		return nil
	}
	return p
}

func (p *picture) wanted() bool { return p.path != "" }

func (p *picture) draw(ctx context.Context, env Env, given logs, scene *diagram.Scene) error {
	if target, err := os.Stat(p.path); err == nil {
		for _, file := range given.workspace.Files {
			if input, err := os.Stat(file.Path); err == nil && os.SameFile(input, target) {
				return fmt.Errorf("%s is one of the inputs; give -o another name", p.path)
			}
		}
	}
	notice, err := diagram.Export(ctx, p.path, scene, diagram.ExportOptions{Palette: palettes[p.theme]})
	if notice != "" {
		env.tell("%s: note: %s", p.path, notice)
	}
	return err
}
