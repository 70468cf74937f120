package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/runpage"
)

func newReportCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:   "report FILE... -o NAME.html",
		Short: "Write one web page of the findings, to send to someone",
		Long: `Write one web page with the verdict, the JVM and its flags, and each finding with its
advice, figure and evidence. It needs no Hotlens to read, and loads nothing.`,
		Example: "  hotlens report hotspot_pid4711.log -o jit.html\n  hotlens report logs/ --own --from 30 -o steady.html",
	})
	path := c.Flags().StringP("output", "o", "", "write the page to `FILE`, which ends in .html")
	opts := c.choosesFindings()
	c.check(func() error {
		if *path == "" {
			return errors.New("name the page with -o NAME.html")
		}
		if extension := extensionOf(*path); extension != ".html" && extension != ".htm" {
			return fmt.Errorf("-o needs a name that ends in .html, not %q", *path)
		}
		return nil
	})
	return c.readsFiles(func() error {
		if len(c.runs) == 0 && c.workspace.Library.Empty() {
			return errors.New("the files hold nothing to report on, so no page was written")
		}
		return c.export(*path, func() (string, error) { return runpage.Export(c.Context(), *path, c.workspace, c.runs, *opts) })
	})
}
