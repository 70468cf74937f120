package cli

import (
	"errors"
	"time"

	"github.com/hotlens/hotlens/analysis/findings"
)

// choosesFindings gives the command the flags that choose which findings are listed, and lets it take class files with no log.
func (c *command) choosesFindings() *findings.Options {
	opts := new(findings.Options)
	c.Flags().BoolVar(&opts.All, "all", false, "list each case, with all its evidence")
	c.Flags().BoolVar(&opts.Own, "own", false, "leave out the cases that lie wholly in the JDK's code, or in the standard library of Kotlin, Scala or Clojure")
	c.takesClasses = true
	c.choosesTimes(&opts.From, &opts.To)
	return opts
}

// choosesTimes gives the command --from and --to.
func (c *command) choosesTimes(from, to *time.Duration) {
	c.Flags().Var((*seconds)(from), "from", "look only from `S` seconds after the JVM's start")
	c.Flags().Var((*seconds)(to), "to", "look only up to `S` seconds after the JVM's start")
	c.check(func() error {
		if c.has("to") && *to <= *from {
			return errors.New("--to must be later than --from, which is 0 by default")
		}
		return nil
	})
}
