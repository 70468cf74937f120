package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/runpage"
)

func newReportCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE... -o NAME.html",
		Short: "Write one web page of the findings, to send to someone",
		Long: `Write one web page with the verdict, the JVM and its flags, and each finding with its
advice, figure and evidence. It needs no Hotlens to read, and loads nothing.`,
		Example: "  hotlens report hotspot_pid4711.log -o jit.html\n  hotlens report logs/ --own --from 30 -o steady.html",
	}
	path := cmd.Flags().StringP("output", "o", "", "write the page to `FILE`, which ends in .html")
	opts := findingOptions(cmd)
	readsFiles(cmd, env, func(given input) error {
		if len(given.runs) == 0 && given.workspace.Library.Empty() {
			return errors.New("the files hold nothing to report on, so no page was written")
		}
		if err := checkNotInput(*path, given.workspace.Files); err != nil {
			return err
		}
		notice, err := runpage.Export(cmd.Context(), *path, given.workspace, given.runs, *opts)
		if err == nil && notice != "" {
			env.tell("%s: note: %s", *path, notice)
		}
		return err
	})
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if *path == "" {
			return errors.New("name the page with -o NAME.html")
		}
		if extension := strings.ToLower(filepath.Ext(*path)); extension != ".html" && extension != ".htm" {
			return fmt.Errorf("-o needs a name that ends in .html, not %q", *path)
		}
		return nil
	})
	return cmd
}
