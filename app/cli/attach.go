package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

func newAttachCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:   "attach [PID]",
		Short: "Record a profile of a running JVM, or list your JVMs",
		Long: `Records a profile of one of your running JVMs, through the JDK's jcmd and with no restart.
Ctrl+C stops early, and keeps what was recorded. Without a PID it lists your JVMs.`,
		Example:           "  hotlens attach\n  hotlens attach 4711 --seconds 60 --open",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	})
	var opts record.Options
	c.writesData()
	flags := c.Flags()
	seconds := flags.Int("seconds", record.DefaultSeconds, "record for `N` seconds")
	flags.StringVar(&opts.Dir, "dir", "", "put the profile in `DIR`, or in a fresh folder in it if it holds anything")
	c.opensWindow("profile")
	return c.does(func(args []string) error {
		switch {
		case len(args) == 0 && (c.openWindow || c.has("seconds") || c.has("dir")):
			return errors.New(`give the process id of the JVM to record; "hotlens attach" lists them`)
		case len(args) == 0:
			return c.listJVMs()
		case c.asData():
			return errors.New("--json and --csv are for the list of JVMs; leave out the process id")
		}
		pid, err := strconv.Atoi(args[0])
		if err != nil || pid <= 0 {
			return fmt.Errorf(`%q is not a process id; "hotlens attach" lists your JVMs`, args[0])
		}
		attachment, err := record.NewAttachment(pid, *seconds, opts)
		if err != nil {
			return err
		}
		return c.runAttachment(attachment)
	})
}

func (c *command) runAttachment(a *record.Attachment) error {
	started := false
	result, err := a.Run(c.Context(), func(time.Duration) {
		if !started {
			started = true
			c.tell("recording JVM %d (JDK %s) for %s; Ctrl+C stops early", a.Target.PID, a.Target.Release, a.Length)
		}
	})
	if err != nil {
		return err
	}
	c.tellEach("", append(record.AttachLimits(a.Target), result.Notices...))
	c.tell("the profile is in %s; to see it: %s", a.Dir, words.CommandLine([]string{"hotlens", words.Path(a.Dir)}))
	return c.openIfAsked(analysis.Paths(a.Dir))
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

func (c *command) listJVMs() error {
	jvms := record.ListRunning()
	switch {
	case c.asData():
		return c.writeLists(newList("jvms", jvms, newRunningJSON))
	case len(jvms) == 0:
		c.tell("%s", record.NoneRunning)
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
	c.show(report.Table(rows...))
	return nil
}
