package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

var palettes = map[string]*diagram.Palette{"light": diagram.Light, "dark": diagram.Dark}

// resultForm is the flags that choose the form of a command's result.
type resultForm struct {
	*dataForm
	env     Env
	picture *picture
}

func (o *resultForm) addFlags(cmd *cobra.Command, env Env, moreExtensions ...string) {
	o.dataForm, o.env, o.picture = writesData(cmd), env, drawsPicture(cmd, moreExtensions...)
}

// picture is a request for a diagram in place of text.
type picture struct{ path, theme string }

// drawsPicture gives cmd the -o and --theme flags, and checks them before any log is read.
func drawsPicture(cmd *cobra.Command, moreExtensions ...string) *picture {
	extensions := append([]string{".svg", ".png"}, moreExtensions...)
	choice := strings.Join(extensions[:len(extensions)-1], ", ") + " or " + extensions[len(extensions)-1]
	p := new(picture)
	cmd.Flags().StringVarP(&p.path, "output", "o", "", "draw a diagram in `FILE`, which ends in "+choice)
	cmd.Flags().StringVar(&p.theme, "theme", "light", "the diagram's `COLOURS`: light or dark")
	offer(cmd, "theme", "light", "dark")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if palettes[p.theme] == nil {
			return fmt.Errorf("--theme is light or dark, not %q", p.theme)
		}
		if cmd.Flags().Changed("output") && !slices.Contains(extensions, p.extension()) {
			return fmt.Errorf("-o needs a name that ends in %s, not %q", choice, p.path)
		}
		return nil
	}
	return p
}

func (p *picture) extension() string { return strings.ToLower(filepath.Ext(p.path)) }

func (p *picture) wanted() bool { return p.path != "" }

// draw writes a picture of something in one JVM.
func (p *picture) draw(ctx context.Context, env Env, given input, vm jvm.VM, scene *diagram.Scene) error {
	return p.drawUnlessInput(ctx, env, given.workspace.Files, scene.WithNotes(words.JVMNotes(vm)))
}

func (p *picture) drawUnlessInput(ctx context.Context, env Env, inputs []*analysis.File, scene *diagram.Scene) error {
	if err := checkNotInput(p.path, inputs); err != nil {
		return err
	}
	notice, err := diagram.Export(ctx, p.path, scene, palettes[p.theme])
	if notice != "" {
		env.tell("%s: note: %s", p.path, notice)
	}
	return err
}

// checkNotInput keeps -o from replacing an input, under any of its names.
func checkNotInput(path string, inputs []*analysis.File) error {
	if target, err := os.Stat(path); err == nil {
		for _, file := range inputs {
			if input, err := os.Stat(cmp.Or(file.Archive, file.Path)); err == nil && os.SameFile(input, target) {
				return fmt.Errorf("%s is one of the inputs; give -o another name", path)
			}
		}
	}
	return nil
}
