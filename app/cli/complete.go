package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// offer makes the shell complete a flag's value, or the last item of its list, from some choices.
func offer(cmd *cobra.Command, flag string, choices ...string) {
	// This fails only for a flag that doesn't exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		return listOf(choices, func(choice string) string { return earlier + choice }), cobra.ShellCompDirectiveNoFileComp
	})
}
