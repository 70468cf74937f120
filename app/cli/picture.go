package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

var palettes = map[string]*diagram.Palette{"light": diagram.Light, "dark": diagram.Dark}

// drawsOrWritesData gives the command -o and --theme, besides --json and --csv.
func (c *command) drawsOrWritesData(moreExtensions ...string) {
	c.writesData()
	extensions := append([]string{".svg", ".png"}, moreExtensions...)
	choice := strings.Join(extensions[:len(extensions)-1], ", ") + " or " + extensions[len(extensions)-1]
	c.Flags().StringVarP(&c.picture, "output", "o", "", "draw a diagram in `FILE`, which ends in "+choice)
	c.Flags().StringVar(&c.theme, "theme", "light", "the diagram's `COLOURS`: light or dark")
	c.offer("theme", "light", "dark")
	c.check(func() error {
		if palettes[c.theme] == nil {
			return fmt.Errorf("--theme is light or dark, not %q", c.theme)
		}
		if c.has("output") && !slices.Contains(extensions, extensionOf(c.picture)) {
			return fmt.Errorf("-o needs a name that ends in %s, not %q", choice, c.picture)
		}
		return nil
	})
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func (c *command) asPicture() bool { return c.picture != "" }

// explainEmpty says why a list is empty, which is an error only if it was to be drawn.
func (c *command) explainEmpty(reason error) error {
	switch {
	case c.asPicture():
		return fmt.Errorf("nothing to draw: %w", reason)
	case len(c.runs) > 0:
		c.tell("%v", reason)
	}
	return nil
}

// drawFor writes a picture of something in one JVM.
func (c *command) drawFor(vm jvm.VM, scene *diagram.Scene) error {
	return c.draw(scene.WithNotes(words.JVMNotes(vm)))
}

func (c *command) draw(scene *diagram.Scene) error {
	return c.export(c.picture, func() (string, error) {
		return diagram.Export(c.Context(), c.picture, scene, palettes[c.theme])
	})
}

// export calls write, which writes a path, unless that would replace an input.
func (c *command) export(path string, write func() (notice string, err error)) error {
	if slices.ContainsFunc(c.loaded, func(ws *analysis.Workspace) bool { return ws.HasFile(path) }) {
		return fmt.Errorf("%s is one of the inputs; give -o another name", path)
	}
	notice, err := write()
	if err == nil && notice != "" {
		c.tell("%s: note: %s", path, notice)
	}
	return err
}
