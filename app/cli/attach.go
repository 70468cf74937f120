package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

func newAttachCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attach [PID]",
		Short: "Record a profile of a running JVM, or list your JVMs",
		Long: `Records a profile of one of your running JVMs, through the JDK's jcmd and with no restart.
Ctrl+C stops early, and keeps what was recorded. Without a PID it lists your JVMs.`,
		Example:           "  hotlens attach\n  hotlens attach 4711 --seconds 60 --open",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var opts record.Options
	form, flags := writesData(cmd), cmd.Flags()
	seconds := flags.Int("seconds", record.DefaultSeconds, "record for `N` seconds")
	flags.StringVar(&opts.Dir, "dir", "", "put the profile in `DIR`, or in a fresh folder in it if it holds anything")
	open := flags.Bool("open", false, "open the window on the profile")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && (*open || flags.Changed("seconds") || flags.Changed("dir")):
			return errors.New(`give the process id of the JVM to record; "hotlens attach" lists them`)
		case len(args) == 0:
			return listJVMs(cmd.Context(), env, form)
		case form.asJSON || form.asCSV:
			return errors.New("--json and --csv are for the list of JVMs; leave out the process id")
		case *open && env.OpenWindow == nil:
			return errors.New("this build has no window; leave out --open")
		}
		pid, err := strconv.Atoi(args[0])
		if err != nil || pid <= 0 {
			return fmt.Errorf(`%q is not a process id; "hotlens attach" lists your JVMs`, args[0])
		}
		attachment, err := record.NewAttachment(pid, *seconds, opts)
		if err != nil {
			return err
		}
		return runAttachment(cmd.Context(), env, attachment, *open)
	}
	return cmd
}

func runAttachment(ctx context.Context, env Env, a *record.Attachment, open bool) error {
	started := false
	result, err := a.Run(ctx, func(time.Duration) {
		if !started {
			started = true
			env.tell("recording JVM %d (JDK %s) for %s; Ctrl+C stops early", a.Target.PID, a.Target.Release, a.Length)
		}
	})
	if err != nil {
		return err
	}
	for _, notice := range append(record.AttachLimits(a.Target), result.Notices...) {
		env.tell("%s", notice)
	}
	env.tell("the profile is in %s; to see it: %s", a.Dir, words.CommandLine([]string{"hotlens", words.Path(a.Dir)}))
	// After Ctrl+C the window would close as it opens.
	if open && ctx.Err() == nil {
		return env.OpenWindow(analysis.Paths(a.Dir))
	}
	return nil
}

type runningJSON struct {
	PID        int     `json:"pid"`
	Release    *string `json:"release"`
	Started    string  `json:"started"`
	Attachable bool    `json:"attachable"`
	Command    *string `json:"command"`
}

func newRunningJSON(r record.Running) runningJSON {
	return runningJSON{r.PID, textOrNull(r.Release), r.Started.Format(time.RFC3339), r.Attachable, textOrNull(r.Command)}
}

func listJVMs(ctx context.Context, env Env, form *dataForm) error {
	jvms := record.ListRunning()
	switch {
	case form.asJSON:
		return writeJSONLists(ctx, env.Stdout, newJSONList("jvms", jvms, newRunningJSON))
	case form.asCSV:
		return writeCSV(ctx, env.Stdout, rowEach(jvms, newRunningJSON))
	case len(jvms) == 0:
		env.tell("%s", record.NoneRunning)
		return nil
	}
	rows := []report.Row{{{Text: "PID", Right: true}, {Text: "JDK"}, {Text: "Started"}, {}, {Text: "Command"}}}
	for _, r := range jvms {
		remark := report.Cell{}
		if !r.Attachable {
			remark = report.Cell{Text: "attach disabled", Tone: diagram.Caution}
		}
		rows = append(rows, report.Row{report.NumberCell(r.PID), {Text: r.Release}, {Text: r.Started.Format(time.DateTime)}, remark, {Text: r.Command}})
	}
	return terminal.Print(env.Stdout, report.Table(rows...))
}
